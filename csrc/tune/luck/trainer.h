/* Trains luck's value network from games, by TD(lambda) and Adam.
 *
 * Each shot's values learn to explain the misses in the rest of the game, less those that the
 * network expected before the shot. The later shots' own luck is subtracted first. */
#pragma once

#include "luck/luck.h"

typedef struct {
    ValueNetwork network, gradient, mean, square;
    int steps;
    struct {
        Activations activations;
        float residuals[KINDS]; /* what happened, less its chance */
        float water;            /* still unshot */
        bool missed;
    } shots[BOARD_BITS];
} Trainer;

void trainer_init(Trainer *trainer, Rng *rng);

/* Adds a whole game to the gradient, and returns its luck by the weights as they are. */
double trainer_add_game(Trainer *trainer, Assessor *assessor, uint64_t game, const Layout *layout,
                        const uint8_t *cells, int count);

void trainer_step(Trainer *trainer, float rate);
