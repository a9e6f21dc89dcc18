#include "strategies/wary/accumulator.h"

#include <stdlib.h>
#include <string.h>

static const int OFFSETS[COUNTS][2] = {
    {1, 1}, {2, 0}, {2, 1}, {2, 2}, {3, 0}, [HITS_BESIDE] = {1, 0}, [HITS_AT_CORNERS] = {1, 1}};

/* Steps of a quarter are exact, so marks that are taken back leave nothing behind. */
#define MARK 0.25f

/* Fills `indices`, of which there are `length`, for the counts from `first` up to `end`. */
static void list_marks(const Rules *rules, Cell cell, int first, int end, uint16_t *indices,
                       int length) {
    int listed = 0;
    for (int count = first; count < end; count++)
        for (Cell other = 0; other < rules->cell_count; other++) {
            int across = abs(other % rules->width - cell % rules->width);
            int down = abs(other / rules->width - cell / rules->width);
            const int *offset = OFFSETS[count];
            if ((across == offset[0] && down == offset[1]) ||
                (across == offset[1] && down == offset[0]))
                indices[listed++] = (uint16_t)(count * BOARD_BITS + other);
        }
    for (; listed < length; listed++)
        indices[listed] = (uint16_t)(COUNTS * BOARD_BITS + listed);
}

void accumulator_init(Accumulator *accumulator, const Rules *rules) {
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        list_marks(rules, cell, 0, RINGS, accumulator->when_spent[cell], RING_CELLS);
        list_marks(rules, cell, RINGS, COUNTS, accumulator->when_hit[cell], TOUCHING_CELLS);
    }
}

void accumulator_clear(Accumulator *accumulator) {
    memset(accumulator->counts, 0, sizeof accumulator->counts);
    accumulator->spent = accumulator->hits = NO_CELLS;
}

ALWAYS_INLINE void add_marks(Accumulator *accumulator, const uint16_t *indices, int length,
                             float mark) {
    float *counts = (float *)accumulator->counts;
#pragma GCC unroll 24
    for (int i = 0; i < length; i++)
        counts[indices[i]] += mark;
}

void accumulator_update(Accumulator *accumulator, Bitboard spent, Bitboard hits) {
    for (Bitboard changed = spent ^ accumulator->spent; bb_any(changed);) {
        Cell cell = bb_pop(&changed);
        add_marks(accumulator, accumulator->when_spent[cell], RING_CELLS,
                  bb_has(spent, cell) ? MARK : -MARK);
    }
    for (Bitboard fresh = hits & ~accumulator->hits; bb_any(fresh);)
        add_marks(accumulator, accumulator->when_hit[bb_pop(&fresh)], TOUCHING_CELLS, 2 * MARK);
    accumulator->spent = spent, accumulator->hits = hits;
}
