/* Draws layouts by stirring the fleet with the Markov chain, where nothing exact is quick enough.
 *
 * Each draw starts again from one layout, seen through a random symmetry. How long to stir is
 * measured once, in tours. A tour ends when the fleet has, at some time, been as like each mirror
 * image of its start as like the start itself, which a chain that remembers its start is not. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"
#include "game/position.h"
#include "game/symmetry.h"

typedef struct {
    Position empty;
    Layout start;
    int moves; /* for one draw */
    int symmetry_count;
    Symmetry symmetries[MAX_SYMMETRIES];
} McmcPlacer;

/* `start` is any legal layout. False if the fleet is so jammed that tours take too long. */
bool mcmc_placer_init(McmcPlacer *mcmc, const Rules *rules, const Layout *start);

Layout mcmc_placer_draw(const McmcPlacer *mcmc, Rng *rng);
