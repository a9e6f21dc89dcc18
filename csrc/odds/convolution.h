/* One-dimensional convolutions over the board: sums and products along a ship, for all its
 * placements at once. */
#pragma once

#include "base/floats.h"
#include "game/rules.h"

/* A value for each cell between margins of zeros, so that it can be read shifted by up to a whole
 * board. A placement's value lies at its bow. */
typedef struct {
    float before[BOARD_BITS], at[BOARD_BITS], after[BOARD_BITS];
} FloatGrid;

/* Adds to each cell the values of the placements that cover it. */
void add_covering(const Rules *rules, const FloatGrid *placements, int size, Direction direction,
                  float *cells);

/* Each of these gives each placement its weight, times the sum or product of its cells' values. */
void weigh_by_sum(const Rules *rules, const float *weights, const FloatGrid *cells, int size,
                  Direction direction, FloatGrid *placements);
void weigh_by_product(const Rules *rules, const float *weights, const FloatGrid *cells, int size,
                      Direction direction, FloatGrid *placements);
