/* The mean occupancy of the board, and from it the chance that one more ship fits (its insertion
 * probability). The method is the fundamental measure theory of lattice gases.
 *
 * Take ships as boxes, as odds/counting/clashes.h does. No two share a piece of the board, so each
 * piece is left free with a known chance. A box fits with about the product of those chances over
 * its cells and squares, divided by their product over its pairs of cells. Along one line that is
 * exact. */
#pragma once

#include "base/natives.h"
#include "game/rules.h"

/* A value for each cell of the board grown by a column and a row, between margins of zeros. */
enum { WIDE_CELLS = BOARD_BITS + 64, WIDE_MARGIN = BOARD_BITS + 32 };
typedef struct {
    FLOAT_ALIGNED float before[WIDE_MARGIN], at[WIDE_CELLS], after[WIDE_MARGIN];
} WideGrid;

ALWAYS_INLINE int wide_step(const Rules *rules, Direction direction) {
    return direction == ACROSS ? 1 : rules->width + 1;
}
ALWAYS_INLINE int wide_lanes(const Rules *rules) {
    return whole_floats((rules->width + 1) * (rules->height + 1));
}
ALWAYS_INLINE int wide_cell(const Rules *rules, Cell cell) { return cell + cell / rules->width; }

/* Within this loop, WIDE_AT is a vector of the values that lie `offset` cells on. */
#define EACH_WIDE_VECTOR(rules)                                                                    \
    for (int first = 0, lanes = wide_lanes(rules); first < lanes; first += NATIVE_LANES)
#define WIDE_AT(grid, offset) (*(Natives *)((float *)&(grid) + WIDE_MARGIN + first + (offset)))

/* The chance that a ship lies on a cell, and on that cell and the one before it. */
typedef struct {
    WideGrid cells, pairs[DIRECTIONS];
} Occupancy;

void occupancy_clear(const Rules *rules, Occupancy *occupancy);
void occupancy_add(const Rules *rules, Occupancy *sum, const Occupancy *part, float weight);
void occupancy_add_ship(const Rules *rules, Occupancy *sum, Placement ship, float chance);

/* Sets `own` to the occupancy of one ship whose placements have these chances, stored at their
 * bows. `sum` holds `weight` times `own`, and changes with it. */
void occupancy_update(const Rules *rules, const WideGrid chances[DIRECTIONS], int size,
                      Occupancy *own, Occupancy *sum, float weight);

/* Working space, which must start as zeros. */
typedef struct {
    WideGrid cells, corners;       /* the chances that they are free */
    WideGrid per_side[DIRECTIONS]; /* one over that chance */
    WideGrid bow[DIRECTIONS],
        further[DIRECTIONS]; /* the factors of a fit: once, and for each cell */
} Vacancies;

/* Writes each placement's chance of fitting among `all`, for one size. `share` times `own` is the
 * part of `all` that is the ship itself. */
void find_fits(const Rules *rules, const Occupancy *all, const Occupancy *own, float share,
               int size, Vacancies *vacant, WideGrid fits[DIRECTIONS]);
