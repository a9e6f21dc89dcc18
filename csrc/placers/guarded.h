/* The trained weights of the placer `guarded`, for the classic game with ships that may touch.
 *
 * Each ship has one for its place, and each two have one for their bearing. Mirror images share
 * them. They were trained against a shooter that knew them and kept learning its best reply. */
#pragma once

#include "placers/spaced.h"

enum { CLASSIC_SIZES = 4, CLASSIC_SIDE = 10, HALF_SIDE = CLASSIC_SIDE / 2, SIZE_PAIRS = 7 };

/* All the weights are in one table, and the places come first. */
enum {
    GUARDED_PLACES = CLASSIC_SIZES * HALF_SIDE * HALF_SIDE,
    GUARDED_WEIGHTS = GUARDED_PLACES + SIZE_PAIRS * DIRECTIONS * CLASSIC_SIDE * CLASSIC_SIDE,
    GUARDED_WEIGHT_SCALE = 1024
};

/* `make tune-guarded` writes them. */
extern const int16_t TRAINED_GUARDED[GUARDED_WEIGHTS];

/* False if none were trained for these rules. */
bool load_guarded_weights(float *weights, const Rules *rules);

/* A place is a size, the lines from the ship's side to the border, and those from its end. */
int place_index(const Rules *rules, Placement ship);

/* A bearing is two sizes, whether the ships are parallel, and how far their middles are apart:
 * along the longer ship, and sideways. */
PairIndex bearing_index;

/* `spaced` goes on using `weights`. */
void apply_guarded_weights(const float *weights, const Rules *rules, Prior *prior, Spaced *spaced);
