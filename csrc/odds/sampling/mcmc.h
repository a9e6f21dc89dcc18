/* The MCMC sampler for large fleets, which is quicker than cbmc.h alone. Every move leaves the
 * uniform distribution unchanged.
 *
 * A Gibbs move redraws one ship among the places that are free. Long ships rarely find one, so a
 * Metropolis move swaps the lengths of two ships: one shrinks and the other grows, where they lie.
 * An occasional CBMC move keeps every layout reachable. Each move depends on the last, so several
 * walkers run interleaved. */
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
    uint8_t first_of[MAX_SIZES], size_of[MAX_SHIPS];
    Swap swaps[MAX_SHIPS * MAX_SHIPS / 4];
    int regrowing; /* the CBMC moves in REGROWING_ODDS steps */

    /* For each candidate, the index in `classes` of those that lie on the same hits; otherwise
     * zero. */
    uint16_t class_of[MAX_PLACEMENTS];
    PlacementSet classes[1 + MAX_SIZES + MAX_PLACEMENTS];
} Mcmc;

/* The open hits that may belong to several ships, which the chain is slow to share out anew. */
ALWAYS_INLINE int shared_hits(const Position *position) {
    const Rules *rules = position->rules;
    return rules->apart && rules->sunk != SUNK_SILENT ? 0 : bb_count(position_open_hits(position));
}

ALWAYS_INLINE bool is_tangled(const Position *position) {
    return is_large_fleet(position->rules) && shared_hits(position) >= 6;
}

void mcmc_init(Mcmc *mcmc, const Position *position);

/* Fills `pool`, which must not be empty, up to `size`. Each new layout is a step on from an
 * earlier one, and all of those are followed equally far. */
void mcmc_extend(const Mcmc *mcmc, Pool *pool, int size, Rng *rng);

/* Advances every layout of `pool` by `steps`. */
void mcmc_advance(const Mcmc *mcmc, Pool *pool, int steps, Rng *rng);
