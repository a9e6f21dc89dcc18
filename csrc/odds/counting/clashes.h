/* Counts clashes between sets of placements, for every placement at once.
 *
 * Take a ship as a box of cells; under `apart`, grow it by one column and one row. Ships then clash
 * exactly when their boxes meet. Boxes that meet in pairs all share one box, and a box has Euler
 * characteristic 1: its cells, less its pairs of neighbouring cells, plus its 2x2 squares. So the
 * clashing pairs or triples among sets of placements are a signed sum, over those pieces of the
 * board, of products of how many placements from each set hold the piece. */
#pragma once

#include "game/rules.h"
#include "odds/counting/lanes.h"

/* A weight for each placement of one size, at its bow. */
typedef struct {
    PaddedGrid along[DIRECTIONS];
} Marks;

/* Each piece is filed under its last cell. Boxes hold squares only under `apart`. */
enum { CELLS, PAIRS_ACROSS, PAIRS_DOWN, SQUARES, PIECE_KINDS };

/* For each piece of the board, the weight of the placements that hold it. */
typedef struct {
    Grid of[PIECE_KINDS];
} Footprint;

/* A footprint with its signs applied: what a box meets at its bow, and at each further step. */
typedef struct {
    Grid bow[DIRECTIONS];
    PaddedGrid further[DIRECTIONS];
} Obstacles;

/* Scratch space. Like Marks and Obstacles, it must start as zeros. */
typedef struct {
    const Rules *rules;
    PaddedGrid past_first_column;
    PaddedGrid scratch[PIECE_KINDS];
} Clashes;

void clashes_init(Clashes *clashes, const Rules *rules);

/* Weight 1 for each of `set`. */
void marks_from_set(Marks *marks, const PlacementSet *set);

void footprint_of(Clashes *clashes, const Marks *marks, int size, Footprint *footprint);
void obstacles_of(Clashes *clashes, const Footprint *footprint, Obstacles *obstacles);

/* For each placement of `size`, the weight of the obstacles that it clashes with. Values at bows
 * that are off the board mean nothing. */
void count_clashes(const Clashes *clashes, const Obstacles *obstacles, int size,
                   Grid counts[DIRECTIONS]);

ALWAYS_INLINE int piece_kinds(const Rules *rules) { return rules->apart ? PIECE_KINDS : SQUARES; }
