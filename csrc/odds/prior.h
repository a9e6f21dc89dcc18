/* A prior over layouts in product form: a layout is as likely as the product of its ships'
 * weights. */
#pragma once

#include "base/floats.h"
#include "game/rules.h"

/* Every placement on the board must weigh more than zero, so that no layout is ruled out. */
typedef struct {
    float of[MAX_PLACEMENTS];
} Prior;

typedef struct {
    uint64_t layouts;                      /* all that are possible, or the effective sample size */
    double total, holding[MAX_PLACEMENTS]; /* weights: of them all, and of those with each ship */
} WeightedCounts;

/* The total weight of `set`, which are of `size`. With no prior each weighs 1. */
static inline float prior_sum(const Prior *prior, PlacementSet set, int size) {
    if (!prior)
        return (float)pset_count(set);
    Floats parts[DIRECTIONS] = {{0}};
    for (Cell bow = 0; bow < BOARD_BITS; bow += FLOAT_LANES)
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
            parts[direction] +=
                floats_where(bb_byte(&set.along[direction], bow),
                             FLOATS_AT(prior->of + placement_at(size, direction, bow)));
    return floats_total(parts[ACROSS] + parts[DOWN]);
}
