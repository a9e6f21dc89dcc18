/* Remembers the choices of a strategy that draws no random numbers, so that the openings which
 * recur from game to game are worked out once.
 *
 * It is a tree: a node is a whole sequence of shots and answers, and its children are the answers
 * to its choice. Nothing is hashed, so no two positions can be confused, and a full memo only stops
 * growing. Players see each game through a symmetry, so mirrored openings share their nodes. */
#pragma once

#include <stddef.h>

#include "game/position.h"

typedef struct {
    uint32_t after_miss, after_hit, sibling; /* 0 for none; the hits are a list */
    uint16_t answer;                         /* that leads here */
    int16_t choice;                          /* NO_CELL until it is known */
} MemoNode;

typedef struct {
    MemoNode *nodes;
    uint32_t size, capacity;
    MemoNode *here; /* NULL once the game has left the tree */
    bool grew;      /* in this game */
} Memo;

/* A capacity of zero turns the memo off. False when out of memory. */
bool memo_init(Memo *memo, uint32_t capacity);
void memo_free(Memo *memo);

void memo_start(Memo *memo);

/* Part of memo_follow. */
void memo_branch(Memo *memo, const Position *position);

/* Follows `shot`, which is the last of `position`. */
ALWAYS_INLINE void memo_follow(Memo *memo, const Position *position, Shot shot) {
    const MemoNode *here = memo->here;
    if (here && shot.answer == MISS && here->after_miss && here->choice == shot.cell)
        memo->here = &memo->nodes[here->after_miss];
    else if (here)
        memo_branch(memo, position);
}

ALWAYS_INLINE Cell memo_recall(const Memo *memo) {
    return memo->here ? memo->here->choice : NO_CELL;
}

ALWAYS_INLINE void memo_store(Memo *memo, Cell choice) {
    if (memo->here)
        memo->here->choice = (int16_t)choice;
}
