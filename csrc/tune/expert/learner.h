/* A network with what it needs to learn: its gradient, and Adam's running moments. */
#pragma once

#include "base/rng.h"
#include "strategies/expert/network.h"

typedef struct {
    Network network, gradient, mean, square;
    int steps;
} Learner;

/* One use of a network on the cells of one position, kept until its errors are known. */
typedef struct {
    Context context;
    float position[WIDTH], gates[WIDTH];
    int count;
    float scores[BOARD_BITS];
    float cells[BOARD_BITS][WIDTH], hidden[BOARD_BITS][WIDTH];
} Pass;

/* Random hidden units and an output of zero. `learner` must start as zeros. */
void learner_init(Learner *learner, Rng *rng);

/* `cells` holds `count` rows of features. */
void learner_forward(const Learner *learner, const float *position, const float *gates,
                     const float *cells, int count, Pass *pass);

/* Adds to the gradient; `wishes` says how much each score should rise. */
void learner_backward(Learner *learner, const Pass *pass, const float *wishes);

/* Steps along the gradient, and clears it. */
void learner_step(Learner *learner, float rate);
