#include "base/planes.h"
#include "tests/check.h"

static Bitboard random_cells(Rng *rng) {
    uint64_t words[BOARD_WORDS];
    for (int word = 0; word < BOARD_WORDS; word++)
        words[word] = rng_below(rng, 4) ? rng_next(rng) : 0;
    return bb_gather(words, 1);
}

void test_bitboards(void) {
    Rng rng = rng_for(1, STREAM_LAYOUT, 0);
    for (int round = 0; round < 200; round++) {
        Bitboard cells = random_cells(&rng), rest = cells;
        int step = 1 + rng_below(&rng, MAX_SIDE), rank = 0;
        uint16_t list[BOARD_BITS];
        CHECK(bb_list(cells, 0, list) == bb_count(cells));
        for (Cell cell = 0; cell < BOARD_BITS; cell++) {
            CHECK(bb_has(bb_forward(cells, step), cell) ==
                  (cell >= step && bb_has(cells, cell - step)));
            CHECK(bb_has(bb_back(cells, step), cell) ==
                  (cell + step < BOARD_BITS && bb_has(cells, cell + step)));
            if (bb_has(cells, cell)) {
                CHECK(list[rank] == cell && bb_nth(cells, rank) == cell && bb_pop(&rest) == cell);
                rank++;
            }
        }
        CHECK(rank == bb_count(cells) && !bb_any(rest));
    }
}

void test_planes(void) {
    enum { DEPTH = 6 };
    Rng rng = rng_for(2, STREAM_LAYOUT, 0);
    Bitboard planes[DEPTH] = {NO_CELLS};
    uint64_t counts[BOARD_BITS] = {0}, highest = 0;
    for (int i = 0; i < (1 << DEPTH) - 1; i++) {
        Bitboard cells = random_cells(&rng);
        Bitboard carry = cells;
        for (int plane = 0; plane < DEPTH; plane++)
            carry = PLANE_ADD_TWO(planes[plane], carry, NO_CELLS);
        for (Cell cell = 0; cell < BOARD_BITS; cell++)
            if ((counts[cell] += bb_has(cells, cell)) > highest)
                highest = counts[cell];
    }
    Bitboard best = planes_highest(planes, DEPTH, ~NO_CELLS);
    for (Cell cell = 0; cell < BOARD_BITS; cell++) {
        CHECK(planes_count(planes, DEPTH, cell) == counts[cell]);
        CHECK(bb_has(best, cell) == (counts[cell] == highest));
    }
}

/* The expected values were worked out from the two algorithms' definitions, in Python. */
void test_random_stream(void) {
    CHECK(rng_mix(0) == 0xE220A8397B1DCDAFu);
    Rng rng = rng_for(7, STREAM_STRATEGY, 3);
    CHECK(rng_next(&rng) == 0x43C3245A2D744FDBu);
    CHECK(rng_next(&rng) == 0x55F91CE6CADF0237u);
}
