/* The features of `wary` that are updated incrementally: what lies around each cell.
 *
 * A shot changes little, so an update only applies the difference from the last position. Hits are
 * never taken back, so each game must start with accumulator_clear. */
#pragma once

#include "base/floats.h"
#include "game/rules.h"

/* The cells that lie (1,1), (2,0), (2,1), (2,2) and (3,0) from a cell, in any direction, are its
 * rings. Spent cells are counted in each of them, and hits beside it and at its corners. */
enum {
    RINGS = 5,
    RING_CELLS = 24,
    HITS_BESIDE = RINGS,
    HITS_AT_CORNERS,
    COUNTS,
    TOUCHING_CELLS = 8
};

typedef struct {
    /* The last row takes the marks for cells that are off the board. */
    FLOAT_ALIGNED float counts[COUNTS + 1][BOARD_BITS];
    Bitboard spent, hits; /* spent cells are those that no free placement covers */
    /* For each cell, the indices in `counts` that it adds to. */
    uint16_t when_spent[BOARD_BITS][RING_CELLS], when_hit[BOARD_BITS][TOUCHING_CELLS];
} Accumulator;

void accumulator_init(Accumulator *accumulator, const Rules *rules);
void accumulator_clear(Accumulator *accumulator);
void accumulator_update(Accumulator *accumulator, Bitboard spent, Bitboard hits);
