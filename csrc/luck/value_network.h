/* The value network of luck: a multilayer perceptron that predicts how many more misses each kind
 * of answer would lead to.
 *
 * A wrong value leaves noise in a game, but no bias. */
#pragma once

#include "luck/features.h"

/* The last output is the misses still to come, which only tuning uses. */
enum { FIRST_LAYER = 64, SECOND_LAYER = 32, OUTPUTS = KINDS + 1, MISSES_TO_COME = KINDS };
_Static_assert(OUTPUTS % FLOAT_LANES == 0, "layers are whole vectors");

typedef struct {
    float first[INPUTS][FIRST_LAYER], second[FIRST_LAYER][SECOND_LAYER];
    float last[SECOND_LAYER][OUTPUTS];
} ValueNetwork;

enum { VALUE_WEIGHTS = sizeof(ValueNetwork) / sizeof(float), VALUE_WEIGHT_SCALE = 4096 };

/* In units of 1 / VALUE_WEIGHT_SCALE. `make tune-luck` writes them. SUNK_NAMED has its own, as its
 * kinds mean other things. */
extern const int16_t WEIGHTS_OF_LUCK[VALUE_WEIGHTS], WEIGHTS_OF_NAMED_LUCK[VALUE_WEIGHTS];

/* The values of every layer, for one shot. */
typedef struct {
    float inputs[INPUTS], first[FIRST_LAYER], second[SECOND_LAYER], outputs[OUTPUTS];
} Activations;

ALWAYS_INLINE void apply_layer(const float *inputs, int input_count, const float *weights,
                               int count, float lowest, float *outputs) {
    Floats sums[FIRST_LAYER / FLOAT_LANES] = {{0}};
    for (int input = 0; input < input_count; input++)
        for (int v = 0; v < count / FLOAT_LANES; v++)
            sums[v] += inputs[input] * ((const Floats *)(weights + input * count))[v];
    for (int v = 0; v < count / FLOAT_LANES; v++)
        ((Floats *)outputs)[v] = floats_larger(sums[v], (Floats){0} + lowest);
}

/* The forward pass: computes the other layers from the inputs. */
ALWAYS_INLINE void value_forward(const ValueNetwork *network, Activations *it) {
    apply_layer(it->inputs, INPUTS, (const float *)network->first, FIRST_LAYER, 0, it->first);
    apply_layer(it->first, FIRST_LAYER, (const float *)network->second, SECOND_LAYER, 0,
                it->second);
    apply_layer(it->second, SECOND_LAYER, (const float *)network->last, OUTPUTS, -1e6f,
                it->outputs);
}

/* The shots that an output of 1 stands for. */
ALWAYS_INLINE float value_unit(const Rules *rules) { return (float)(water_cells(rules) + 8) / 16; }
