/* Trains one network by backpropagation and Adam. */
#pragma once

#include "base/rng.h"
#include "strategies/expert/network.h"

typedef struct {
    Network network, gradient, mean, square;
    int steps;
} Trainer;

/* A forward pass over the cells of one position, kept for the backward pass. */
typedef struct {
    Context context;
    float position[WIDTH], gates[WIDTH];
    int count;
    float scores[BOARD_BITS];
    float cells[BOARD_BITS][WIDTH], hidden[BOARD_BITS][WIDTH];
} Pass;

/* Random hidden units and an output of zero. `trainer` must start as zeros. */
void trainer_init(Trainer *trainer, Rng *rng);

/* `cells` holds `count` rows of features. */
void trainer_forward(const Trainer *trainer, const float *position, const float *gates,
                     const float *cells, int count, Pass *pass);

/* Adds to the gradient; `deltas` says how much each score should rise. */
void trainer_backward(Trainer *trainer, const Pass *pass, const float *deltas);

/* Steps along the gradient, and clears it. */
void trainer_step(Trainer *trainer, float rate);
