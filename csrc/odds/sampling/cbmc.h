/* Configurational-bias Monte Carlo (CBMC): a Markov chain over the possible layouts, for seas too
 * crowded to draw them independently.
 *
 * A move lifts a random few of the ships and grows them back one by one: first onto the hits that
 * they left bare, then anywhere that is free. The move is accepted by the Metropolis rule on its
 * Rosenbluth weight, the product of the choices at each step, so the stationary distribution is
 * uniform. Any number of ships may be lifted, all of them too, so every layout can be reached. */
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

/* Starts from a layout grown at random, which is possible but not uniform. False if each of
 * `attempts` comes to a dead end. */
bool cbmc_start_anew(Cbmc *chain, const Position *position, int attempts, Rng *rng);

/* Each move lifts at least `fewest` ships, or all that there are. */
void cbmc_run(Cbmc *chain, int moves, int fewest, Rng *rng);

/* Writes every ship of the current layout, and returns their cells. */
Bitboard cbmc_layout(const Cbmc *chain, Placement *layout);
