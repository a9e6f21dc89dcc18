#include "odds/approximating/density.h"

#include "base/planes.h"

/* Along one direction, a cell lies under at most one candidate for each ship cell. Few planes stay
 * in registers, and only if the loops over them are unrolled early. */
enum { MANY_PLANES = 10 };
_Static_assert(DIRECTIONS *BOARD_BITS < 1 << MANY_PLANES, "every density must fit");

ALWAYS_INLINE void carry_into(PlacementSet *sums, int first, int depth, PlacementSet carry) {
#pragma GCC unroll 10
    for (int plane = first; plane < depth; plane++) {
        PlacementSet next = pset_and(sums[plane], carry);
        sums[plane] = pset_xor(sums[plane], carry);
        carry = next;
    }
}

/* Each direction is counted in `depth` planes, and their sum in one more. */
ALWAYS_INLINE void add_up(const Position *position, const PlacementSet *by_size, Bitboard *planes,
                          int depth) {
    int width = position->rules->width;
    const int *lengths = position->rules->length;
    PlacementSet sums[MANY_PLANES];
#pragma GCC unroll 10
    for (int plane = 0; plane < depth; plane++)
        sums[plane] = EMPTY_SET;
    for (uint32_t ships = position->ships_afloat; ships; ships &= ships - 1) {
        int size = position->rules->size_of_ship[__builtin_ctz(ships)], parts = lengths[size];
        PlacementSet marks = by_size[size];
        if (parts % 2) {
            carry_into(sums, 0, depth, marks);
            marks = pset_shifted(marks, width, true);
        }
        for (; parts >= 2; parts -= 2) {
            PlacementSet next = pset_shifted(marks, width, true), odd = pset_xor(marks, next);
            carry_into(sums, 1, depth, pset_or(pset_and(marks, next), pset_and(odd, sums[0])));
            sums[0] = pset_xor(sums[0], odd);
            marks = pset_shifted(next, width, true);
        }
    }
    Bitboard carry = NO_CELLS;
#pragma GCC unroll 10
    for (int plane = 0; plane < depth; plane++) {
        Bitboard across = pset_along(sums[plane], ACROSS), down = pset_along(sums[plane], DOWN);
        planes[plane] = carry;
        carry = PLANE_ADD_TWO(planes[plane], across, down);
    }
    planes[depth] = carry;
}

ALWAYS_INLINE Bitboard most_covered(const Position *position, const PlacementSet *by_size,
                                    Bitboard cells, int depth) {
    Bitboard planes[MANY_PLANES];
    add_up(position, by_size, planes, depth);
    return planes_highest(planes, depth + 1, cells);
}

static Ties narrow(const Position *position, const PlacementSet *by_size, Bitboard cells) {
    int most = position->afloat_cells;
    cells = most < 4    ? most_covered(position, by_size, cells, 2)
            : most < 8  ? most_covered(position, by_size, cells, 3)
            : most < 16 ? most_covered(position, by_size, cells, 4)
            : most < 32 ? most_covered(position, by_size, cells, 5)
                        : most_covered(position, by_size, cells, MANY_PLANES - 1);
    Ties ties;
    for (int word = 0; word < BOARD_WORDS; word++)
        ties.words[word] = cells[word];
    return ties;
}

/* Sets covering[n] to the candidates that cover more than n open hits; returns the ranks used. */
ALWAYS_INLINE int rank_candidates(const Position *position, PlacementSet (*covering)[MAX_SIZES]) {
    const Rules *rules = position->rules;
    const PlacementSet *candidates = position->known.candidates;
    int ranks = 0, sizes = rules->size_count;
    for (Bitboard hits = position_open_hits(position); bb_any(hits);) {
        const PlacementSet *through = placements_through(rules, bb_pop(&hits));
        PlacementSet any_promoted = EMPTY_SET;
        for (int size = 0; size < sizes; size++) {
            PlacementSet promoted = pset_and(candidates[size], through[size]);
            for (int rank = 0; rank < ranks; rank++) {
                PlacementSet before = covering[rank][size];
                covering[rank][size] = pset_or(before, promoted);
                promoted = pset_and(before, promoted);
            }
            covering[ranks][size] = promoted;
            any_promoted = pset_or(any_promoted, promoted);
        }
        ranks += pset_any(any_promoted);
    }
    return ranks;
}

Ties densest_ties(const Position *position) {
    PlacementSet covering[MAX_SIDE + 1][MAX_SIZES];
    Bitboard cells = position->unshot;
    if (!bb_any(position_open_hits(position)))
        return narrow(position, position->known.candidates, cells);
    for (int rank = rank_candidates(position, covering) - 1; rank >= 0; rank--) {
        Ties ties = narrow(position, covering[rank], cells);
        cells = bb_gather(ties.words, 1);
        if (bb_count(cells) == 1)
            return ties;
    }
    return narrow(position, position->known.candidates, cells);
}

void cell_densities(const Position *position, double *densities) {
    const Rules *rules = position->rules;
    PlacementSet covering[MAX_SIDE + 1][MAX_SIZES];
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        densities[cell] = 0;
    /* The ranks are the digits of a number, in a base that no count reaches. */
    for (int rank = rank_candidates(position, covering); rank >= 0; rank--) {
        Bitboard planes[MANY_PLANES];
        add_up(position, rank ? covering[rank - 1] : position->known.candidates, planes,
               MANY_PLANES - 1);
        for (Bitboard cells = position->unshot; bb_any(cells);) {
            Cell cell = bb_pop(&cells);
            densities[cell] = densities[cell] * (DIRECTIONS * rules->ship_cells + 1) +
                              (double)planes_count(planes, MANY_PLANES, cell);
        }
    }
}
