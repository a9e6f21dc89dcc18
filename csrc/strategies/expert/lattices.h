/* Judges the lattices that a search can follow. Every nth diagonal, rising or falling, crosses each
 * placement of length n exactly once, so all such lattices find the ship. The best has few cells
 * left, and its chances heaped on some of them. */
#pragma once

#include "game/rules.h"

enum { MAX_SPACING = 5, SLOPES = 2 };

typedef struct {
    int lanes;
    uint8_t phase[MAX_SPACING + 1][SLOPES][BOARD_BITS];
    Bitboard cells[MAX_SPACING + 1][SLOPES][MAX_SPACING];
    float member[MAX_SPACING + 1][SLOPES][MAX_SPACING][BOARD_BITS];
} Lattices;

/* How far each lattice of one spacing falls short of the best, in both ways. */
typedef struct {
    int fewest_cells;
    float more_cells[SLOPES][MAX_SPACING], less_heaped[SLOPES][MAX_SPACING];
} LatticeMerits;

/* `lattices` must start as zeros. */
void lattices_init(Lattices *lattices, const Rules *rules);

/* `chances` are those of hitting the ship, and `live` the cells where they are not zero. */
LatticeMerits judge_lattices(const Lattices *lattices, int spacing, const float *chances,
                             Bitboard live);
