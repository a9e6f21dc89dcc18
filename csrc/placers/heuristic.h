/* Heuristic placers, which hide a fleet as people and programs do: one ship after another, longest
 * first, each uniformly among the free placements that the heuristic prefers.
 *
 * A dead end starts the fleet again. After many, the strictness is lowered, so a heuristic is
 * followed as far as the sea allows. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"

typedef struct {
    const char *name, *summary;
    /* Returns the preferred placements of `size` when the earlier ships lie on `taken`.
     * `strictness` runs from 1 to `strictest`. */
    PlacementSet (*preferred)(const Rules *rules, int size, Bitboard taken, int strictness);
    int strictest;
    bool both_directions; /* are wanted in every layout */
} Heuristic;

/* Ends with one that has no name. Layouts depend on the order, so new ones go last. */
extern const Heuristic HEURISTICS[];

/* Whether dead ends are rare enough for `heuristic_draw`, which might otherwise never return. */
bool heuristics_fit(const Rules *rules);

Layout heuristic_draw(const Heuristic *heuristic, const Rules *rules, Rng *rng);
