/* Makes up a pool's shortfall by a Markov chain: mcmc.h's for a large fleet, and otherwise
 * cbmc.h's. */
#pragma once

#include "odds/sampling/mcmc.h"

/* Fills `pool` up to `size`, unless it is empty and no layout can be found. For a large fleet,
 * `mcmc` must have been set to `position`. */
void refill_by_chain(Pool *pool, const Mcmc *mcmc, const Position *position, int size, Rng *rng);
