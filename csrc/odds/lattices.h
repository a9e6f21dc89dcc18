/* Scores the lattices (parity patterns) that a search can follow.
 *
 * Every nth diagonal, rising or falling, crosses each placement of length n exactly once, so all
 * such lattices find the ship. The best has few cells left, and its chances concentrated on some of
 * them. */
#pragma once

#include "base/natives.h"
#include "game/rules.h"

enum { MAX_SPACING = 5, SLOPES = 2 };

/* Ships fall into classes by length: up to 2, 3, 4, and longer. Each is sought on the lattices
 * whose spacing is its number plus 2. */
enum { CLASSES = MAX_SPACING - 1 };

ALWAYS_INLINE int class_of_length(int length) {
    return length <= 2 ? 0 : length - 2 < CLASSES ? length - 2 : CLASSES - 1;
}

typedef struct {
    int lanes;
    Bitboard cells[MAX_SPACING + 1][SLOPES][MAX_SPACING];
    FLOAT_ALIGNED float member[MAX_SPACING + 1][SLOPES][MAX_SPACING][BOARD_BITS];
} Lattices;

/* How far each lattice of one spacing falls short of the best, in both ways. */
typedef struct {
    int fewest_cells;
    float more_cells[SLOPES][MAX_SPACING], less_concentrated[SLOPES][MAX_SPACING];
} LatticeScores;

/* `lattices` must start as zeros. */
void lattices_init(Lattices *lattices, const Rules *rules);

/* Returns the fewest of the `live` cells that a lattice has. For each lattice, `more_cells` gets a
 * number from 0 to 1 that grows with the cells that it has beyond those. */
int count_lattices(const Lattices *lattices, int spacing, Bitboard live,
                   float more_cells[SLOPES][MAX_SPACING]);

/* `chances` are those of hitting the ship, and `live` the cells where they are not zero. */
LatticeScores score_lattices(const Lattices *lattices, int spacing, const float *chances,
                             Bitboard live);

/* For the vector of cells from `first` on, the value of the lattice that each lies on. */
ALWAYS_INLINE Natives lattice_values(const Lattices *lattices, int spacing, int slope,
                                     const float by_phase[MAX_SPACING], Cell first) {
    Natives values = by_phase[0] * NATIVES_AT(lattices->member[spacing][slope][0] + first);
    for (int phase = 1; phase < spacing; phase++)
        values += by_phase[phase] * NATIVES_AT(lattices->member[spacing][slope][phase] + first);
    return values;
}

/* The cells that share a lattice with `cell`. */
ALWAYS_INLINE Bitboard lattices_through(const Lattices *lattices, int spacing, Cell cell) {
    Bitboard cells = NO_CELLS;
    for (int slope = 0; slope < SLOPES; slope++)
        for (int phase = 0; phase < spacing; phase++) {
            Bitboard lattice = lattices->cells[spacing][slope][phase];
            cells |= lattice & -(uint64_t)bb_has(lattice, cell);
        }
    return cells;
}
