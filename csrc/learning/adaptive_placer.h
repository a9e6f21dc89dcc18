/* The placer `adaptive`, which hides where one opponent is slowest to search.
 *
 * For each cell it estimates how often a search shot fell there while the cell was open, and it
 * draws layouts that avoid the high rates. A shooter that follows the odds gets the one of them
 * that `hard` is slowest on. A simple one gets the most open water around the ships, and one that
 * hedges, as `wary` does, the ships furthest from each other. All that can be exploited in turn, so
 * it is done only as often as a bankroll allows (bankroll.h). Otherwise it deals the fallback's
 * layouts. */
#pragma once

#include "game/duel.h"
#include "learning/bankroll.h"
#include "learning/places.h"
#include "placers/placer.h"

/* The search shots of one opponent, with exponential forgetting. */
typedef struct {
    float shots[BOARD_BITS],
        openings[BOARD_BITS];                 /* search shots at each cell, and while it was open */
    float beside_wrecks, usual_beside_wrecks; /* such shots, and as many as chance would give */
    bool has_shots;
} ShotHistory;

typedef struct {
    const Placer *fallback;
    Firing firing;
    Benchmark benchmark; /* of games on the fallback's layouts */
    Bankroll bankroll;
    PlacementIndex index;
    ShotHistory history;
    Layout layout;
    bool bold; /* whether that layout is its own, and not the fallback's */
    Prior prior;
    Spaced spaced;
} AdaptivePlacer;

/* `fallback` must be a weighted placer. NULL when out of memory; free it with `release`. */
AdaptivePlacer *adaptive_create(const Placer *fallback, Firing firing);

Layout adaptive_deal(AdaptivePlacer *adaptive, uint64_t seed, uint64_t game);

/* Records the opponent's shots at the last layout, in order. No cell may come twice. */
void adaptive_observe(AdaptivePlacer *adaptive, const uint16_t *cells, int count);
