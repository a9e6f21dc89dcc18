/* A quicker Markov chain than chain.h's, for large fleets. Every move keeps all layouts equally
 * likely.
 *
 * In a hop, one ship goes to any place that is free. Long ships rarely find one, so two ships may
 * also trade lengths: one shrinks and the other grows, where they lie. Now and then the slower
 * chain makes a move, which keeps every layout within reach. Each move waits for the last, so
 * several layouts drift side by side. */
#pragma once

#include "odds/sampling/cbmc.h"
#include "odds/sampling/pool.h"

typedef struct {
    uint8_t longer, shorter;
} Swap;

/* What the moves need to know of a position. Its ships not yet located are numbered longest first.
 */
typedef struct {
    const Position *position;
    int count, swap_count;
    uint8_t first_of[MAX_SIZES];
    Swap swaps[MAX_SHIPS * MAX_SHIPS / 4];
    int regrowing; /* how often, in REGROWING_ODDS steps */

    /* For each candidate, the place in `classes` of those that lie on the same hits; else zero. */
    uint16_t class_of[MAX_PLACEMENTS];
    PlacementSet classes[1 + MAX_SIZES + MAX_PLACEMENTS];
} Mcmc;

void mcmc_init(Mcmc *mcmc, const Position *position);

/* Fills `pool`, which must not be empty, up to `size`. Each new layout is a step on from an
 * earlier one, and all of those are followed equally far. */
void mcmc_extend(const Mcmc *mcmc, Pool *pool, int size, Rng *rng);

/* Moves every layout of `pool` on by `steps`. */
void mcmc_advance(const Mcmc *mcmc, Pool *pool, int steps, Rng *rng);
