/* Trains `wary`'s policy by actor-critic policy gradient.
 *
 * Most of a game's length is the luck of the draws. The trainer knows the layout, and so the exact
 * chance that a draw finds each ship. A find less its chance has mean zero, so it is subtracted
 * from the result as a control variate, weighted by the critic's value of such a find. That holds
 * against any hider. */
#pragma once

#include "game/layout.h"
#include "strategies/wary/sampler.h"
#include "tune/wary/conditioning.h"
#include "tune/wary/soap.h"

/* The critic is linear in a few features of the position, for each set of ships afloat. It gives
 * the misses to come, the value of finding a ship of each class, and that of hitting a damaged
 * one. */
enum {
    STAGES = 2 << (CLASSES + 1),
    CRITIC_INPUTS = 8,
    MORE_DAMAGE = CLASSES,
    TO_COME,
    CRITIC_OUTPUTS
};

/* The shot that was fired, in lane 0, with other draws from the same odds as its baseline. */
typedef struct {
    bool finishing;
    int stage, misses;
    float gates[GATES], inputs[CRITIC_INPUTS], values[CRITIC_OUTPUTS], residuals[TO_COME];
    GatedWeights gated;
    Floats maps[MAPS], found_value, scores;
    float luck;
} Draws;

typedef struct {
    WarySampler sampler;
    WaryPolicy gradient;
    Soap of_units[2], of_gates[2];
    float critic[STAGES][CRITIC_OUTPUTS][CRITIC_INPUTS];
    Floats unit_gradient[2][MAPS][UNITS]; /* by lane, until the next step */
    Conditioning conditioning;            /* with no weights, unless it replies to `guarded` */
    Position position;
    Draws moves[BOARD_BITS];
    int move_count;
} Trainer;

/* The first policy keeps to its lattices. NULL when out of memory. */
Trainer *trainer_create(const Rules *rules, Rng *rng);

/* From now on the shooter knows these weights of `guarded`, as they are at the call. */
void trainer_tell(Trainer *trainer, const Rules *rules, const Weights *weights);

/* Returns the shots less their luck: the same mean, with far less noise. */
float trainer_play(Trainer *trainer, const Rules *rules, const Layout *layout, Rng *rng);

/* Learns from the game just played. The scores are drawn towards the shots saved over
 * `temperature`, so a higher one spreads the shots more. */
void trainer_backward(Trainer *trainer, float temperature);

/* Steps along the gradient that trainer_backward has gathered since the last step. */
void trainer_step(Trainer *trainer, float rate);
