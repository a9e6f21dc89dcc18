/* What the shots so far say of the hidden layout. This is all that a strategy sees.
 *
 * A layout is possible exactly when it completes `known` with candidates that do not clash and
 * that cover every open hit. A candidate avoids every miss and clashes with no hit outside it.
 * Unless sinkings are silent, it is hit all over only if its last hit announced it. */
#pragma once

#include "game/partial.h"
#include "game/shot.h"

typedef struct {
    const Rules *rules;
    Partial known; /* the sunk ships whose cells are certain, and candidates for the rest */
    Bitboard unshot;
    Bitboard hits;
    Bitboard unlocated;        /* cells answered SUNK whose ship could lie in several ways */
    uint8_t afloat[MAX_SIZES]; /* ships not announced as sunk */
    int shot_count;
    Shot shots[BOARD_BITS];
} Position;

void position_start(Position *position, const Rules *rules);

/* The cell must be unshot. Answers that contradict each other leave no possible layout. */
void position_record(Position *position, Shot shot);

/* The unshot cells that some candidate covers. The other unshot cells are known to be water. */
Bitboard position_live_cells(const Position *position);

/* For each size, the placements that are hit all over, candidates or not. */
void position_all_hit(const Position *position, Bows *by_size);

/* The size of the shortest ship afloat; there must be one. */
int position_shortest_afloat(const Position *position);

/* 128 bits that tell positions apart by what is still to find, however they were reached. */
void position_hash(const Position *position, uint64_t hash[2]);

/* The hits that belong to no located ship. */
ALWAYS_INLINE Bitboard position_open_hits(const Position *position) {
    return position->hits & ~position->known.cells;
}

/* The candidates that lie on no open hit. */
ALWAYS_INLINE Bows position_free_candidates(const Position *position, int size) {
    Bows bows = position->known.candidates[size];
    for (Bitboard hits = position_open_hits(position); bb_any(hits);)
        bows = bows_without(bows, bows_through(position->rules, bb_pop(&hits))[size]);
    return bows;
}
