#include "odds/density.h"

#include "base/planes.h"

/* A cell lies under at most two candidates for each ship cell. Few planes stay in registers. */
enum { FEW_PLANES = 6, MANY_PLANES = 10 };
_Static_assert(DIRECTIONS *BOARD_BITS < 1 << MANY_PLANES, "every density must fit");

ALWAYS_INLINE Bitboard most_covered(const Position *position, const Bows *by_size, Bitboard cells,
                                    int depth) {
    const Rules *rules = position->rules;
    Bitboard planes[MANY_PLANES] = {NO_CELLS};
    for (int size = 0; size < rules->size_count; size++)
        for (int twin = 0; twin < position->afloat[size]; twin++) {
            Bows marks = by_size[size];
            for (int i = 0; i < rules->length[size]; i++) {
                Bitboard carry = plane_add_two(planes, marks.along[ACROSS], marks.along[DOWN]);
                planes_add(planes + 1, depth - 1, carry);
                marks = bows_forward(rules, marks);
            }
        }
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
