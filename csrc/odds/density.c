#include "odds/density.h"

#include "base/planes.h"

/* A cell lies under at most two candidates for each ship cell. Few planes stay in registers. */
enum { FEW_PLANES = 6, MANY_PLANES = 10 };
_Static_assert(DIRECTIONS *BOARD_BITS < 1 << MANY_PLANES, "every density must fit");

ALWAYS_INLINE void add_up(const Position *position, const Bows *by_size, Bitboard *planes,
                          int depth) {
    const Rules *rules = position->rules;
    for (int size = 0; size < rules->size_count; size++)
        for (int twin = 0; twin < position->afloat[size]; twin++) {
            Bows marks = by_size[size];
            for (int i = 0; i < rules->length[size]; i++) {
                Bitboard carry = plane_add_two(planes, marks.along[ACROSS], marks.along[DOWN]);
                planes_add(planes + 1, depth - 1, carry);
                marks = bows_forward(rules, marks);
            }
        }
}

ALWAYS_INLINE Bitboard most_covered(const Position *position, const Bows *by_size, Bitboard cells,
                                    int depth) {
    Bitboard planes[MANY_PLANES] = {NO_CELLS};
    add_up(position, by_size, planes, depth);
    return planes_highest(planes, depth, cells);
}

static Bitboard narrow(const Position *position, const Bows *by_size, Bitboard cells) {
    if (DIRECTIONS * position->rules->ship_cells < 1 << FEW_PLANES)
        return most_covered(position, by_size, cells, FEW_PLANES);
    return most_covered(position, by_size, cells, MANY_PLANES);
}

/* Sets covering[n] to the candidates that cover more than n open hits; returns the ranks used. */
static int rank_candidates(const Position *position, Bows (*covering)[MAX_SIZES]) {
    const Rules *rules = position->rules;
    int ranks = 0;
    for (Bitboard hits = position_open_hits(position); bb_any(hits);) {
        const Bows *through = bows_through(rules, bb_pop(&hits));
        const Bows *candidates = position->known.candidates;
        Bows promoted = NO_BOWS;
        for (int size = 0; size < rules->size_count; size++) {
            const Bows *below = ranks ? covering[ranks - 1] : candidates;
            covering[ranks][size] = bows_and(below[size], through[size]);
            promoted = bows_or(promoted, covering[ranks][size]);
        }
        for (int rank = ranks - 1; rank >= 0; rank--) {
            const Bows *below = rank ? covering[rank - 1] : candidates;
            for (int size = 0; size < rules->size_count; size++)
                covering[rank][size] =
                    bows_or(covering[rank][size], bows_and(below[size], through[size]));
        }
        ranks += bows_any(promoted);
    }
    return ranks;
}

Bitboard densest_cells(const Position *position) {
    Bows covering[MAX_SIDE + 1][MAX_SIZES];
    Bitboard cells = position->unshot;
    for (int rank = rank_candidates(position, covering) - 1; rank >= 0; rank--) {
        cells = narrow(position, covering[rank], cells);
        if (bb_count(cells) == 1)
            return cells;
    }
    return narrow(position, position->known.candidates, cells);
}

void cell_densities(const Position *position, double *densities) {
    const Rules *rules = position->rules;
    Bows covering[MAX_SIDE + 1][MAX_SIZES];
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        densities[cell] = 0;
    /* The ranks are the digits of a number, in a base that no count reaches. */
    for (int rank = rank_candidates(position, covering); rank >= 0; rank--) {
        Bitboard planes[MANY_PLANES] = {NO_CELLS};
        add_up(position, rank ? covering[rank - 1] : position->known.candidates, planes,
               MANY_PLANES);
        for (Bitboard cells = position->unshot; bb_any(cells);) {
            Cell cell = bb_pop(&cells);
            densities[cell] = densities[cell] * (DIRECTIONS * rules->ship_cells + 1) +
                              (double)planes_count(planes, MANY_PLANES, cell);
        }
    }
}
