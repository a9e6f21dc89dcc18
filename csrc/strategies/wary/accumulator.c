#include "strategies/wary/accumulator.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static const int RING_OFFSETS[RINGS][2] = {{1, 1}, {2, 0}, {2, 1}, {2, 2}, {3, 0}};

/* Steps of a quarter are exact, so marks that are taken back leave nothing behind. */
#define MARK 0.25f

static void list_ring(const Rules *rules, Cell cell, const int *offset, uint16_t *ring) {
    int count = 0;
    for (Cell other = 0; other < rules->cell_count; other++) {
        int across = abs(other % rules->width - cell % rules->width);
        int down = abs(other / rules->width - cell / rules->width);
        if ((across == offset[0] && down == offset[1]) ||
            (across == offset[1] && down == offset[0]))
            ring[count++] = (uint16_t)other;
    }
    if (count < MOST_IN_A_RING)
        ring[count] = (uint16_t)cell;
}

void accumulator_init(Accumulator *accumulator, const Rules *rules) {
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        for (int ring = 0; ring < RINGS; ring++)
            list_ring(rules, cell, RING_OFFSETS[ring], accumulator->rings[cell][ring]);
    Position empty;
    position_start(&empty, rules);
    accumulator_update(accumulator, &empty);
    accumulator->blank = accumulator->now;
}

void accumulator_clear(Accumulator *accumulator, const Rules *rules) {
    memcpy(&accumulator->now, &accumulator->blank,
           offsetof(Marked, of) + (size_t)rules->size_count * sizeof(Placements));
}

static void mark_placements(Placements *placements, const Rules *rules, int size, PlacementSet set,
                            float sign) {
    int length = rules->length[size];
    float share = sign / (float)length;
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        uint16_t list[BOARD_BITS];
        for (int i = bb_list(set.along[direction], 0, list); i-- > 0;) {
            placements->present[direction][list[i]] += sign;
            for (int part = 0; part < length; part++)
                placements->covering[direction][list[i] + part * rules->step[direction]] += share;
        }
    }
}

static Bitboard update_size(Placements *placements, const Position *position, int size) {
    const Rules *rules = position->rules;
    PlacementSet free =
        position->afloat[size] ? position_free_candidates(position, size) : EMPTY_SET;
    PlacementSet gained = pset_without(free, placements->free);
    mark_placements(placements, rules, size, pset_without(placements->free, free), -1);
    if (pset_any(gained))
        mark_placements(placements, rules, size, gained, 1);
    placements->free = free;
    Bitboard live = NO_CELLS;
    for (int part = 0; part < rules->length[size]; part++, free = pset_forward(rules, free))
        live |= free.along[ACROSS] | free.along[DOWN];
    return live;
}

static void mark_spent(Accumulator *accumulator, Bitboard cells, float mark) {
    while (bb_any(cells)) {
        Cell cell = bb_pop(&cells);
        for (int ring = 0; ring < RINGS; ring++) {
            const uint16_t *others = accumulator->rings[cell][ring];
            for (int i = 0; i < MOST_IN_A_RING && others[i] != cell; i++)
                accumulator->now.spent_in_ring[ring][others[i]] += mark;
        }
    }
}

static void mark_hit(Marked *marked, const Rules *rules, Cell hit) {
    Bitboard sides = neighbours(rules, bb_of(hit));
    for (Bitboard around = with_ring(rules, bb_of(hit)) & ~bb_of(hit); bb_any(around);) {
        Cell cell = bb_pop(&around);
        (bb_has(sides, cell) ? marked->hits_beside : marked->hits_at_corners)[cell] += 2 * MARK;
    }
}

void accumulator_update(Accumulator *accumulator, const Position *position) {
    const Rules *rules = position->rules;
    Marked *now = &accumulator->now;
    Bitboard spent = rules->board;
    for (int size = 0; size < rules->size_count; size++)
        spent &= ~(accumulator->live[size] = update_size(&now->of[size], position, size));
    mark_spent(accumulator, spent & ~now->spent, MARK);
    mark_spent(accumulator, now->spent & ~spent, -MARK);
    now->spent = spent;
    for (Bitboard hits = position->hits & ~now->hits; bb_any(hits);)
        mark_hit(now, rules, bb_pop(&hits));
    now->hits = position->hits;
}
