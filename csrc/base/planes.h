/* Counters for all cells at once. Plane i holds bit i of every cell's count, so adding one to a
 * set of cells is a chain of carries from plane to plane. Counts must fit in `depth` planes. */
#pragma once

#include "base/bitboard.h"

ALWAYS_INLINE void planes_add(Bitboard *planes, int depth, Bitboard cells) {
    for (int i = 0; i < depth; i++) {
        Bitboard carry = planes[i] & cells;
        planes[i] ^= cells;
        cells = carry;
    }
}

/* A carry-save adder: adds two sets to one plane and returns the carry for the next. */
ALWAYS_INLINE Bitboard plane_add_two(Bitboard *plane, Bitboard a, Bitboard b) {
    Bitboard odd = a ^ b;
    Bitboard carry = (a & b) | (odd & *plane);
    *plane ^= odd;
    return carry;
}

/* Those of `cells` whose count is highest. */
ALWAYS_INLINE Bitboard planes_highest(const Bitboard *planes, int depth, Bitboard cells) {
    /* Each step waits for the last, and plain words answer sooner than vectors. */
    uint64_t words[BOARD_WORDS];
    for (int word = 0; word < BOARD_WORDS; word++)
        words[word] = cells[word];
    for (int i = depth - 1; i >= 0; i--) {
        uint64_t higher = 0;
        for (int word = 0; word < BOARD_WORDS; word++)
            higher |= words[word] & planes[i][word];
        uint64_t keep_all = -(uint64_t)(higher == 0);
        for (int word = 0; word < BOARD_WORDS; word++)
            words[word] &= planes[i][word] | keep_all;
    }
    return bb_gather(words, 1);
}

ALWAYS_INLINE uint64_t planes_count(const Bitboard *planes, int depth, Cell cell) {
    uint64_t count = 0;
    for (int i = 0; i < depth; i++)
        count |= (uint64_t)bb_has(planes[i], cell) << i;
    return count;
}
