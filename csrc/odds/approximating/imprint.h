/* The chance that a box fits among others, from where those are likely to lie.
 *
 * Take ships as boxes, as clashes.h does. No two share a piece of the board, so each piece is left
 * free with a known chance. A box fits with about the product of those chances over its cells and
 * squares, divided by their product over its pairs of cells. That is the fundamental measure theory
 * of lattice gases, and along one line it is exact. */
#pragma once

#include "base/floats.h"
#include "game/rules.h"

/* A value for each cell of the board grown by a column and a row, between margins of zeros. */
enum { PLOT_CELLS = BOARD_BITS + 64, PLOT_MARGIN = BOARD_BITS + 32 };
typedef struct {
    float before[PLOT_MARGIN], at[PLOT_CELLS], after[PLOT_MARGIN];
} Plot;

ALWAYS_INLINE int plot_step(const Rules *rules, Direction direction) {
    return direction == ACROSS ? 1 : rules->width + 1;
}
ALWAYS_INLINE int plot_lanes(const Rules *rules) {
    return whole_floats((rules->width + 1) * (rules->height + 1));
}
ALWAYS_INLINE int plot_cell(const Rules *rules, Cell cell) { return cell + cell / rules->width; }

/* Within this loop, PLOT is a vector of the values that lie `offset` cells on. */
#define EACH_PLOT_VECTOR(rules)                                                                    \
    for (int first = 0, lanes = plot_lanes(rules); first < lanes; first += FLOAT_LANES)
#define PLOT(plot, offset) (*(Floats *)((float *)&(plot) + PLOT_MARGIN + first + (offset)))

/* The chance that a ship lies on a cell, and on that cell and the one before it. */
typedef struct {
    Plot cells, pairs[DIRECTIONS];
} Imprint;

void imprint_clear(const Rules *rules, Imprint *imprint);
void imprint_add(const Rules *rules, Imprint *sum, const Imprint *part, float weight);
void imprint_add_ship(const Rules *rules, Imprint *sum, Placement ship, float chance);

/* Of a ship whose placements have these chances, at their bows. */
void imprint_of(const Rules *rules, const Plot chances[DIRECTIONS], int size, Imprint *imprint);

/* Working space, which must start as zeros. */
typedef struct {
    Plot cells, corners, sides[DIRECTIONS];    /* the chances that they are free */
    Plot bow[DIRECTIONS], further[DIRECTIONS]; /* the factors of a fit: once, and for each cell */
} Vacancies;

/* For each placement of `size`, its chance of fitting among `all`. Of those, `share` times `own`
 * is the ship itself. */
void find_fits(const Rules *rules, const Imprint *all, const Imprint *own, float share, int size,
               Vacancies *vacant, Plot fits[DIRECTIONS]);
