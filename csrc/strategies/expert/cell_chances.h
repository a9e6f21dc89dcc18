/* Each cell's chances, by what may lie on it, from those of the placements.
 *
 * A ship is free while it lies on no open hit, and damaged otherwise. */
#pragma once

#include "game/position.h"
#include "odds/convolution.h"
#include "odds/lattices.h"

/* Where ships are many and apart, the sea is soon too broken up for long lattices, and much of it
 * is cleared by the rings around sunk ships. A miss in a ring is wasted, while open water must be
 * shot anyway to find the ships of one cell. There, those ships are in no class. */
ALWAYS_INLINE bool rings_matter(const Rules *rules) {
    return rules->apart && is_large_fleet(rules);
}

/* The chances that come from damaged ships. */
typedef struct {
    FLOAT_ALIGNED float hit[BOARD_BITS];
    float by_length[BOARD_BITS];   /* the same, weighted by length */
    float first_class[BOARD_BITS]; /* the same, for that class alone */
    float sinks[CLASSES][BOARD_BITS];
    float ring[BOARD_BITS]; /* where rings matter */
} DamagedChances;

typedef struct {
    FLOAT_ALIGNED float hit[BOARD_BITS];
    float free[CLASSES][BOARD_BITS];
    float across[BOARD_BITS];                   /* of a free ship that lies that way */
    float single[BOARD_BITS], ring[BOARD_BITS]; /* where rings matter; the ring is a free ship's */
    DamagedChances damaged;
    bool has_damaged, has_class[CLASSES]; /* otherwise those chances are zeros */

    /* The chances of the free ships' placements, for each size that is in a class. */
    int size_count, sizes[MAX_SIZES]; /* shortest first */
    FloatGrid placements[MAX_SIZES][DIRECTIONS];

    /* 1 for each cell that has such a neighbour, and otherwise 0. */
    float has_left[BOARD_BITS], has_right[BOARD_BITS];
    FloatGrid lines[DIRECTIONS]; /* working space */
} CellChances;

/* `cells` must start as zeros. */
void cell_chances_init(CellChances *cells, const Rules *rules);

/* `chances` is indexed by placement. Those of damaged ships are set to zero. */
void cell_chances_find(CellChances *cells, const Position *position, float *chances);

/* For the vector of cells from `first` on, the sum of the values to their left and right. */
ALWAYS_INLINE Natives sum_beside(const CellChances *cells, const FloatGrid *values, Cell first) {
    const float *own = with_margins(values) + first;
    return NATIVES_AT(own - 1) * NATIVES_AT(cells->has_left + first) +
           NATIVES_AT(own + 1) * NATIVES_AT(cells->has_right + first);
}

ALWAYS_INLINE Natives sum_above_and_below(const Rules *rules, const FloatGrid *values, Cell first) {
    const float *own = with_margins(values) + first;
    return NATIVES_AT(own - rules->width) + NATIVES_AT(own + rules->width);
}
