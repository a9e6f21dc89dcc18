/* Estimates which cells the rest of the search will need: a mean-field relaxation of the
 * hitting-set problem.
 *
 * Each cell gets a chance of being spared. A cell is needed when many of its placements escape all
 * their other cells, and spared when the others catch them. A few rounds of this converge on the
 * local lattice, wherever the misses allow one. */
#pragma once

#include "odds/convolution.h"

enum { PLAN_FEATURES = 5 };

/* The plan follows the ships that are slowest to find, which are the shortest. */
enum { PLANNED_SIZES = 2 };

typedef struct {
    /* The caller sets these: how much it matters to catch each placement. */
    int size_count, sizes[PLANNED_SIZES]; /* shortest first */
    FLOAT_ALIGNED float weights[PLANNED_SIZES][DIRECTIONS][BOARD_BITS];

    float features[PLAN_FEATURES][BOARD_BITS];

    float scale[BOARD_BITS], spared[BOARD_BITS]; /* the latter is before the first round */
} Plan;

/* `urgent` is the weight that covers each cell; the highest is 1. */
void plan_search(Plan *plan, const Rules *rules, const float *urgent);
