/* The ways that people and programs hide a fleet: one ship after another, longest first, each
 * anywhere that the habit likes best among the placements still free.
 *
 * A dead end starts the fleet again. After many, the habit lowers its demands, so it is followed
 * as far as the sea allows. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"

typedef struct {
    const char *name, *summary;
    /* The placements of `size` that meet a demand, from 1 up to the highest, when the ships before
     * lie on `taken`. */
    PlacementSet (*preferred)(const Rules *rules, int size, Bitboard taken, int strictness);
    int strictest;
    bool both_directions; /* are wanted in every layout */
} Heuristic;

/* Ends with one that has no name. Layouts depend on the order, so new ones go last. */
extern const Heuristic HEURISTICS[];

/* Whether dead ends are rare enough for `heuristic_draw`, which might otherwise never return. */
bool heuristics_fit(const Rules *rules);

Layout heuristic_draw(const Heuristic *heuristic, const Rules *rules, Rng *rng);
