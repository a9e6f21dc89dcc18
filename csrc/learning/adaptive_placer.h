/* The placer `adaptive`, which hides where one opponent is slowest to search.
 *
 * For each cell it estimates how often a search shot fell there while the cell was open, and it
 * draws layouts that avoid the high rates. A CUSUM compares how long its fleets last with how long
 * the fallback placer's do. While it is behind it rests, and deals the fallback's layouts. */
#pragma once

#include "game/duel.h"
#include "learning/places.h"
#include "placers/placer.h"

/* The search shots of one opponent, with exponential forgetting. */
typedef struct {
    float shots[BOARD_BITS],
        openings[BOARD_BITS]; /* search shots at each cell, and while it was open */
    float cusum;
    bool has_shots, resting;
} ShotHistory;

typedef struct {
    const Placer *fallback;
    Firing firing;
    float usual_shots; /* the mean length of a game on the fallback's layouts */
    PlacementIndex index;
    ShotHistory history;
    Layout layout;
    Prior prior;
} AdaptivePlacer;

/* `fallback` must be a weighted placer. NULL when out of memory; free it with `release`. */
AdaptivePlacer *adaptive_create(const Placer *fallback, Firing firing);

Layout adaptive_deal(AdaptivePlacer *adaptive, uint64_t seed, uint64_t game);

/* Records the opponent's shots at the last layout, in order. No cell may come twice. */
void adaptive_observe(AdaptivePlacer *adaptive, const uint16_t *cells, int count);
