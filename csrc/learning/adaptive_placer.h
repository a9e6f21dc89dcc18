/* The placer `adaptive`: it hides where one opponent has looked last.
 *
 * It keeps, for each cell, how often a search shot fell there while one could. It also keeps a
 * ledger of how long its fleets lasted, against those of the placer that it falls back on, and
 * deals that one's layouts while it is behind. */
#pragma once

#include "game/duel.h"
#include "learning/places.h"
#include "placers/placer.h"

/* What it has seen of one opponent. */
typedef struct {
    float shots[BOARD_BITS], openings[BOARD_BITS]; /* search shots: there, and while it was open */
    float cusum;
    bool has_shots, resting;
} ShotHistory;

typedef struct {
    const Placer *fallback;
    Firing firing;
    float usual_shots; /* that the fallback's layouts last */
    PlacementIndex index;
    ShotHistory history;
    Layout layout;
    Prior prior;
} AdaptivePlacer;

/* `fallback` must be a leaning. NULL when out of memory; release it with free. */
AdaptivePlacer *adaptive_create(const Placer *fallback, Firing firing);

Layout adaptive_deal(AdaptivePlacer *adaptive, uint64_t seed, uint64_t game);

/* The opponent's shots at the last layout, in order. No cell may come twice. */
void adaptive_observe(AdaptivePlacer *adaptive, const uint16_t *cells, int count);
