/* Draws nearly uniform layouts by MCMC (odds/sampling/cbmc.h), where no exact method is quick
 * enough.
 *
 * Each draw starts again from one layout, seen through a random symmetry. A pilot run measures the
 * mixing time once, in tours. A tour ends when the fleet has, at some time, overlapped each mirror
 * image of its start as much as the start itself, which a chain that has not mixed does not. */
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
