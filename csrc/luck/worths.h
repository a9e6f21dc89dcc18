/* A small neural network that says how many more misses each kind of answer would lead to.
 *
 * A wrong worth leaves noise in a game, but favours nobody. */
#pragma once

#include "luck/portrait.h"

/* The last output is the misses still to come, which only tuning uses. */
enum { FIRST_LAYER = 64, SECOND_LAYER = 32, OUTPUTS = KINDS + 1, MISSES_TO_COME = KINDS };
_Static_assert(OUTPUTS % FLOAT_LANES == 0, "layers are whole vectors");

typedef struct {
    float first[TRAITS][FIRST_LAYER], second[FIRST_LAYER][SECOND_LAYER];
    float last[SECOND_LAYER][OUTPUTS];
} Worths;

enum { WORTH_WEIGHTS = sizeof(Worths) / sizeof(float), WORTH_WEIGHT_SCALE = 4096 };

/* In units of 1 / WORTH_WEIGHT_SCALE. `make tune-luck` writes them. SUNK_NAMED has its own, as its
 * kinds mean other things. */
extern const int16_t WEIGHTS_OF_LUCK[WORTH_WEIGHTS], WEIGHTS_OF_NAMED_LUCK[WORTH_WEIGHTS];

/* The values of every layer, for one shot. */
typedef struct {
    float traits[TRAITS], first[FIRST_LAYER], second[SECOND_LAYER], outputs[OUTPUTS];
} Appraisal;

ALWAYS_INLINE void apply_layer(const float *inputs, int input_count, const float *weights,
                               int count, float lowest, float *outputs) {
    Floats sums[FIRST_LAYER / FLOAT_LANES] = {{0}};
    for (int input = 0; input < input_count; input++)
        for (int v = 0; v < count / FLOAT_LANES; v++)
            sums[v] += inputs[input] * ((const Floats *)(weights + input * count))[v];
    for (int v = 0; v < count / FLOAT_LANES; v++)
        ((Floats *)outputs)[v] = floats_larger(sums[v], (Floats){0} + lowest);
}

/* Fills in the rest from the traits. */
ALWAYS_INLINE void worths_appraise(const Worths *worths, Appraisal *it) {
    apply_layer(it->traits, TRAITS, (const float *)worths->first, FIRST_LAYER, 0, it->first);
    apply_layer(it->first, FIRST_LAYER, (const float *)worths->second, SECOND_LAYER, 0, it->second);
    apply_layer(it->second, SECOND_LAYER, (const float *)worths->last, OUTPUTS, -1e6f, it->outputs);
}

/* The shots that an output of 1 stands for. */
ALWAYS_INLINE float worth_unit(const Rules *rules) { return (float)(water_cells(rules) + 8) / 16; }
