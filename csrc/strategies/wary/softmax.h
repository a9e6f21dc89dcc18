/* Draws a cell with odds of two to the power of its score. */
#pragma once

#include "base/floats.h"
#include "base/rng.h"

typedef struct {
    FLOAT_ALIGNED float odds[BOARD_BITS];    /* zero for a cell that is no choice */
    float running[BOARD_BITS / FLOAT_LANES]; /* the total so far, after each vector */
    float total;
    int lanes;
} Softmax;

/* The scores are multiplied by `sharpness`. Only those of `choices` are read, and there must be
 * some. */
void softmax_init(Softmax *softmax, const float *scores, float sharpness, Bitboard choices,
                  int lanes);

Cell softmax_draw(const Softmax *softmax, Rng *rng);

/* Sets `rest` to the chances that `now` has beyond those that `earlier` gave to the cells `kept`.
 * False if there are none. */
bool softmax_residual(Softmax *rest, const Softmax *now, const Softmax *earlier, Bitboard kept);
