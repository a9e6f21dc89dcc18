/* Sketches which cells the rest of the search will need, to find what only this shot can do.
 *
 * Each cell gets a chance of being spared. A cell is needed when many of its placements escape all
 * their other cells, and spared when the others catch them. A few rounds of this (a mean-field
 * approach to the covering problem) settle on the local lattice, wherever the misses allow one. */
#pragma once

#include "game/rules.h"

enum { PLAN_FEATURES = 5 };

/* A value for each cell between margins, so that it can be read shifted by up to a whole board. */
typedef struct {
    float before[BOARD_BITS], at[BOARD_BITS], after[BOARD_BITS];
} Sheet;

typedef struct {
    /* The caller sets these: how much it matters to catch each placement. */
    int size_count, sizes[MAX_SIZES]; /* shortest first */
    Sheet weights[MAX_SIZES][DIRECTIONS];

    float features[PLAN_FEATURES][BOARD_BITS];

    Sheet spared, escaping[MAX_SIZES][DIRECTIONS];
} Plan;

/* Adds to each cell the values of the placements that cover it. */
void add_covering(const Rules *rules, const Sheet *placements, int size, Direction direction,
                  float *cells);

/* `urgent` is the weight that covers each cell; the highest is 1. */
void plan_search(Plan *plan, const Rules *rules, const float *urgent);
