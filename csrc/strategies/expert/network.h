/* A small neural network that scores a cell.
 *
 * One hidden layer reads the cell's features and the position's. The output weighs that layer and
 * the cell's features themselves, with weights that are linear in the gates. When the gates are
 * the position's features, each stage of the game can value a cell in its own way. */
#pragma once

#include "base/natives.h"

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

/* A layer in vectors. They stay in registers only if the loops over them are unrolled early. */
enum { LAYER_VECTORS = WIDTH / NATIVE_LANES };
#define EACH_LAYER_VECTOR(v) _Pragma("GCC unroll 4") for (int v = 0; v < LAYER_VECTORS; v++)
#define LAYER_AT(layer, v) NATIVES_AT((layer) + (v) * NATIVE_LANES)

/* A bit for each value that is not zero. Leaving the others out of a sum changes nothing. */
ALWAYS_INLINE uint32_t nonzero_rows(const float *vector) {
    uint32_t rows = 0;
    EACH_LAYER_VECTOR (v)
        rows |= natives_from(natives_size(LAYER_AT(vector, v)), __FLT_DENORM_MIN__)
                << v * NATIVE_LANES;
    return rows;
}

ALWAYS_INLINE void multiply(const float *vector, const Matrix *matrix, float *product) {
    Natives sums[LAYER_VECTORS];
    EACH_LAYER_VECTOR (v)
        sums[v] = (Natives){0};
    for (uint32_t rows = nonzero_rows(vector); rows; rows &= rows - 1) {
        int row = __builtin_ctz(rows);
        EACH_LAYER_VECTOR (v)
            sums[v] += vector[row] * LAYER_AT(matrix->rows[row], v);
    }
    EACH_LAYER_VECTOR (v)
        LAYER_AT(product, v) = sums[v];
}

ALWAYS_INLINE void network_context(const Network *network, const float *position,
                                   const float *gates, Context *context) {
    Natives bias[LAYER_VECTORS], hidden[LAYER_VECTORS], cell[LAYER_VECTORS];
    EACH_LAYER_VECTOR (v)
        bias[v] = hidden[v] = cell[v] = (Natives){0};
    for (uint32_t rows = nonzero_rows(position) | nonzero_rows(gates); rows; rows &= rows - 1) {
        int row = __builtin_ctz(rows);
        EACH_LAYER_VECTOR (v) {
            bias[v] += position[row] * LAYER_AT(network->position_to_hidden.rows[row], v);
            hidden[v] += gates[row] * LAYER_AT(network->gate_to_hidden_weight.rows[row], v);
            cell[v] += gates[row] * LAYER_AT(network->gate_to_cell_weight.rows[row], v);
        }
    }
    EACH_LAYER_VECTOR (v) {
        LAYER_AT(context->hidden_bias, v) = bias[v];
        LAYER_AT(context->hidden_weight, v) = hidden[v];
        LAYER_AT(context->cell_weight, v) = cell[v];
    }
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
