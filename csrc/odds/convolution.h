/* One-dimensional convolutions over the board: sums and products along a ship, for all its
 * placements at once. */
#pragma once

#include "base/natives.h"
#include "game/rules.h"

/* A value for each cell between margins of zeros, so that it can be read shifted by up to a whole
 * board. A placement's value lies at its bow. */
typedef struct {
    FLOAT_ALIGNED float before[BOARD_BITS], at[BOARD_BITS], after[BOARD_BITS];
} FloatGrid;

/* As `at`, but it may be indexed into the margins. */
ALWAYS_INLINE const float *with_margins(const FloatGrid *grid) {
    return (const float *)grid + BOARD_BITS;
}

/* `sum` plus `count` vectors that lie `step` apart. */
ALWAYS_INLINE Natives plus_shifts(Natives sum, const float *values, int step, int count) {
    for (int i = 0; i < count; i++)
        sum += natives_ahead(values, i * step);
    return sum;
}

/* Adds to each cell the values of the placements that cover it. */
void add_covering(const Rules *rules, const FloatGrid *placements, int size, Direction direction,
                  float *cells);

/* The same for both directions, across first. Without `add`, the cells start from zero. */
void cover_both_ways(const Rules *rules, const FloatGrid placements[DIRECTIONS], int size, bool add,
                     float *cells);

/* Gives each placement its weight, times the sum of its cells' values. */
void weigh_by_sum(const Rules *rules, const float *weights, const FloatGrid *cells, int size,
                  Direction direction, FloatGrid *placements);
