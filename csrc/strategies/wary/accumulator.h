/* The features of `wary` that are updated incrementally: the placements still free, and the water
 * ruled out.
 *
 * A shot changes little, so an update only applies the difference from the last position. Hits are
 * never taken back, so each game must start with accumulator_clear. */
#pragma once

#include "game/position.h"
#include "odds/convolution.h"

/* The cells that lie (1,1), (2,0), (2,1), (2,2) and (3,0) from a cell, in any direction. */
enum { RINGS = 5, MOST_IN_A_RING = 8 };

typedef struct {
    PlacementSet free; /* the candidates on no open hit; none when no such ship is afloat */
    float present[DIRECTIONS][BOARD_BITS];  /* 1 at their bows */
    float covering[DIRECTIONS][BOARD_BITS]; /* those through each cell, over their length */
} Placements;

typedef struct {
    Bitboard spent, hits; /* spent cells are those that no free placement covers */
    float spent_in_ring[RINGS][BOARD_BITS];
    float hits_beside[BOARD_BITS], hits_at_corners[BOARD_BITS];
    Placements of[MAX_SIZES];
} Marked;

typedef struct {
    Marked now, blank;
    Bitboard live[MAX_SIZES]; /* the cells under each size's free placements */
    uint16_t rings[BOARD_BITS][RINGS][MOST_IN_A_RING]; /* each ends early with the cell itself */
} Accumulator;

/* `accumulator` must start as zeros. */
void accumulator_init(Accumulator *accumulator, const Rules *rules);

void accumulator_clear(Accumulator *accumulator, const Rules *rules);
void accumulator_update(Accumulator *accumulator, const Position *position);
