/* Layouts that are as likely as the product of their ships' weights and of a weight for each two
 * ships: a pairwise Markov random field. They are drawn by the Metropolis-Hastings method. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"
#include "odds/prior.h"

/* Returns the place in a table of the weight for how two ships lie, whichever comes first. */
typedef int PairIndex(const Rules *rules, Placement one, Placement other);

typedef struct {
    const float *pairs;
    PairIndex *index_of;
    float running[MAX_SIZES][MAX_PER_SIZE]; /* the total of the weights up to each placement */
} Spaced;

/* Takes the ships' weights from `prior`, and leaves those of the pairs as they are. */
void spaced_weigh(Spaced *spaced, const Rules *rules, const Prior *prior);

/* Turns any layout into such a one, by offering each ship `sweeps` new places. */
void spaced_resample(const Spaced *spaced, const Rules *rules, int sweeps, Layout *layout,
                     Rng *rng);
