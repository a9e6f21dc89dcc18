/* A small neural network that scores a cell.
 *
 * One hidden layer reads the cell's features and the position's. The output weighs that layer and
 * the cell's features themselves, with weights that are linear in the gates. When the gates are
 * the position's features, each stage of the game can value a cell in its own way. */
#pragma once

#include "base/floats.h"

enum { WIDTH = 32 }; /* of every vector: features, gates and the hidden layer */

typedef struct {
    FLOAT_ALIGNED float rows[WIDTH][WIDTH];
} Matrix;

typedef struct {
    Matrix cell_to_hidden, position_to_hidden, gate_to_hidden_weight, gate_to_cell_weight;
} Network;

enum { NETWORK_WEIGHTS = sizeof(Network) / sizeof(float) };

/* The part that all the cells of a position share. */
typedef struct {
    FLOAT_ALIGNED float hidden_bias[WIDTH], hidden_weight[WIDTH], cell_weight[WIDTH];
} Context;

ALWAYS_INLINE void multiply(const float *vector, const Matrix *matrix, float *product) {
    Floats sums[WIDTH / FLOAT_LANES] = {{0}};
    for (int row = 0; row < WIDTH; row++)
        for (int v = 0; v < WIDTH / FLOAT_LANES; v++)
            sums[v] += vector[row] * ((const Floats *)matrix->rows[row])[v];
    for (int v = 0; v < WIDTH / FLOAT_LANES; v++)
        ((Floats *)product)[v] = sums[v];
}

ALWAYS_INLINE void network_context(const Network *network, const float *position,
                                   const float *gates, Context *context) {
    multiply(position, &network->position_to_hidden, context->hidden_bias);
    multiply(gates, &network->gate_to_hidden_weight, context->hidden_weight);
    multiply(gates, &network->gate_to_cell_weight, context->cell_weight);
}

/* Also writes the hidden layer, which tuning needs. */
ALWAYS_INLINE float network_score(const Network *network, const Context *context, const float *cell,
                                  float *restrict hidden) {
    multiply(cell, &network->cell_to_hidden, hidden);
    for (int i = 0; i < WIDTH; i++)
        hidden[i] = larger(hidden[i] + context->hidden_bias[i], 0);
    return floats_dot(hidden, context->hidden_weight, WIDTH) +
           floats_dot(cell, context->cell_weight, WIDTH);
}

/* The tuned networks, for ships that may touch, for ships apart and for large fleets of those, in
 * units of 1 / WEIGHT_SCALE. `make tune` writes them. */
enum { WEIGHT_SCALE = 2048 };
extern const int16_t WEIGHTS_ALLOWED[NETWORK_WEIGHTS], WEIGHTS_APART[NETWORK_WEIGHTS],
    WEIGHTS_LARGE[NETWORK_WEIGHTS];
