/* Exhaustive playouts (the rollout algorithm). Once the possible layouts are few enough to list,
 * each shot is followed by the policy on every layout to the end of the game, and the one with the
 * fewest misses in all is best. Nothing is sampled, so this can only improve on the policy.
 *
 * Layouts that have given the same answers are played together, and a transposition table holds the
 * positions that other orders of shots have reached already. */
#pragma once

#include "odds/sampling/pool.h"
#include "strategies/expert/policy.h"

enum { MAX_PLAYOUT_LAYOUTS = 8192, PLAYOUT_TABLE_SIZE = 1 << 18 };

/* A position is known by its hash, which covers all that the policy reads. */
typedef struct {
    uint64_t key[2];
    int misses;
} PlayedOut;

typedef struct {
    ExpertPolicy *policy;
    Pool layouts;
    PlayedOut table[PLAYOUT_TABLE_SIZE];
} Playout;

/* NULL when out of memory. */
Playout *playout_create(const Rules *rules, ExpertPolicy *policy);
void playout_destroy(Playout *playout);

/* The best of `count` cells; the first, if they tie or the layouts are too many to list. */
Cell playout_best(Playout *playout, const Position *position, const Cell *cells, int count);
