/* Hides fleets. Every legal layout is exactly as likely as any other. */
#pragma once

#include "base/rng.h"
#include "game/rules.h"

typedef struct {
    Placement ships[MAX_SHIPS]; /* longest first */
} Layout;

typedef struct {
    const Rules *rules;
    int choices[MAX_SIZES];
    Placement placements[MAX_SIZES][MAX_BOWS];
} Placer;

void placer_init(Placer *placer, const Rules *rules);

/* One attempt: throws down every ship at random, and fails on the first clash. Redrawing only
 * the clashing ship would favour some layouts. */
bool placer_try(const Placer *placer, Rng *rng, Layout *layout);

/* The layout of game number `game`. Never returns if the fleet does not fit: callers first ask
 * placer_successes. */
Layout placer_deal(const Placer *placer, uint64_t seed, uint64_t game);

/* Makes up to `attempts` attempts, stopping at `enough` layouts, and returns how many it got. */
int64_t placer_successes(const Placer *placer, int64_t attempts, int64_t enough);
