/* How far apart two ships lie. */
#pragma once

#include "game/rules.h"

typedef enum { SIDE_BY_SIDE, CORNER_TO_CORNER, ONE_BETWEEN, FAR_APART, GAPS } Gap;

/* A number for each gap: a count of pairs of ships, a ratio of such counts, or a weight. */
typedef struct {
    float at[GAPS];
} Gaps;

/* For each gap but the last, the cells that a ship at that gap, or a nearer one, lies on. */
ALWAYS_INLINE void find_reach(const Rules *rules, Placement ship, Bitboard *reach) {
    reach[SIDE_BY_SIDE] = neighbours(rules, rules->cells[ship]);
    reach[CORNER_TO_CORNER] = with_ring(rules, rules->cells[ship]);
    reach[ONE_BETWEEN] = with_ring(rules, reach[CORNER_TO_CORNER]);
}

ALWAYS_INLINE Gap gap_of(const Bitboard *reach, Bitboard cells) {
    return (Gap)(!bb_any(reach[0] & cells) + !bb_any(reach[1] & cells) + !bb_any(reach[2] & cells));
}

/* The column and the row of a ship's middle, each doubled so that it is whole. */
typedef struct {
    int along[DIRECTIONS];
} Middle;

/* `width` is the board's. A constant one saves a division. */
ALWAYS_INLINE Middle middle_of(const Rules *rules, int width, Placement ship) {
    Cell bow = placement_bow(ship);
    int rest = rules->length[placement_size(ship)] - 1;
    int down = placement_direction(ship) == DOWN ? rest : 0;
    return (Middle){{2 * (bow % width) + rest - down, 2 * (bow / width) + down}};
}
