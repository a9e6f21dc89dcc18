#include "odds/lattices.h"

void lattices_init(Lattices *lattices, const Rules *rules) {
    lattices->lanes = whole_floats(rules->cell_count);
    for (int spacing = 2; spacing <= MAX_SPACING; spacing++)
        for (int slope = 0; slope < SLOPES; slope++)
            for (Cell cell = 0; cell < rules->cell_count; cell++) {
                int row = cell / rules->width;
                int phase = (cell % rules->width + (slope ? rules->height - row : row)) % spacing;
                lattices->cells[spacing][slope][phase] |= bb_of(cell);
                lattices->member[spacing][slope][phase][cell] = 1;
            }
}

int count_lattices(const Lattices *lattices, int spacing, Bitboard live,
                   float more_cells[SLOPES][MAX_SPACING]) {
    int cells[SLOPES][MAX_SPACING], fewest = BOARD_BITS;
    for (int slope = 0; slope < SLOPES; slope++)
        for (int phase = 0; phase < spacing; phase++) {
            int count = cells[slope][phase] =
                bb_count(live & lattices->cells[spacing][slope][phase]);
            fewest = count < fewest ? count : fewest;
        }
    for (int slope = 0; slope < SLOPES; slope++)
        for (int phase = 0; phase < spacing; phase++) {
            float more = (float)(cells[slope][phase] - fewest);
            more_cells[slope][phase] = more / (more + 3);
        }
    return fewest;
}

ALWAYS_INLINE LatticeScores score_spacing(const Lattices *lattices, int spacing,
                                          const float *chances, Bitboard live) {
    LatticeScores scores = {0};
    scores.fewest_cells = count_lattices(lattices, spacing, live, scores.more_cells);
    Floats parts[SLOPES][MAX_SPACING] = {{{0}}};
    EACH_FLOAT_VECTOR (first, lattices->lanes) {
        Floats squares = FLOATS_AT(chances + first) * FLOATS_AT(chances + first);
        for (int slope = 0; slope < SLOPES; slope++)
            for (int phase = 0; phase < spacing; phase++)
                parts[slope][phase] +=
                    squares * FLOATS_AT(lattices->member[spacing][slope][phase] + first);
    }
    float concentration[SLOPES][MAX_SPACING], most_concentrated = 0;
    for (int slope = 0; slope < SLOPES; slope++)
        for (int phase = 0; phase < spacing; phase++) {
            concentration[slope][phase] = floats_total(parts[slope][phase]);
            most_concentrated = larger(most_concentrated, concentration[slope][phase]);
        }
    for (int slope = 0; slope < SLOPES; slope++)
        for (int phase = 0; phase < spacing; phase++) {
            float less = 1 - concentration[slope][phase] * inverse(most_concentrated);
            scores.less_concentrated[slope][phase] = less / (less + 0.15f);
        }
    return scores;
}

/* With a constant spacing, the sums stay in registers. */
LatticeScores score_lattices(const Lattices *lattices, int spacing, const float *chances,
                             Bitboard live) {
    return spacing == 2   ? score_spacing(lattices, 2, chances, live)
           : spacing == 3 ? score_spacing(lattices, 3, chances, live)
                          : score_spacing(lattices, spacing, chances, live);
}
