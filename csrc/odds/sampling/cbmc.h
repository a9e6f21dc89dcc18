/* A Markov chain over the possible layouts, for seas too crowded to draw them independently.
 *
 * A move lifts a random few of the ships and grows them back one by one: first onto the hits that
 * they left bare, then anywhere that is free. A way of growing is weighted by the choices that it
 * had, and replaces the old one by Metropolis's rule (configurational-bias Monte Carlo), so in the
 * long run every layout is equally likely. Any number of ships may be lifted, all of them too, so
 * no layout is out of reach. */
#pragma once

#include "base/rng.h"
#include "game/position.h"

typedef struct {
    const Position *position;
    int count; /* of the ships not yet located */
    Placement ships[MAX_SHIPS];
} Cbmc;

/* `layout` holds every ship of a possible layout, in any order. */
void cbmc_start(Cbmc *chain, const Position *position, const Placement *layout);

/* Starts from a layout grown at random, which is possible but no fair draw. False if each of
 * `attempts` comes to a dead end. */
bool cbmc_start_anew(Cbmc *chain, const Position *position, int attempts, Rng *rng);

/* Each move lifts at least `fewest` ships, or all that there are. */
void cbmc_run(Cbmc *chain, int moves, int fewest, Rng *rng);

/* Writes every ship of the current layout, and returns their cells. */
Bitboard cbmc_layout(const Cbmc *chain, Placement *layout);
