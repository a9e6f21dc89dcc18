/* A bag of layouts, stored for fast filtering and counting. */
#pragma once

#include <string.h>

#include "game/position.h"

/* A layout's placements fill whole blocks, in any order, so that copying one is a few moves. */
enum { BLOCK_SHIPS = 8 };
typedef struct {
    Placement ships[BLOCK_SHIPS];
} ShipBlock;

typedef struct {
    const Rules *rules;
    int size, capacity;
    int blocks; /* for each layout */
    Bitboard *cells;
    ShipBlock *ships;
} Pool;

enum { POOL_PLANES = 24, MAX_POOL = (1 << POOL_PLANES) - 1 };

/* False when out of memory. Either way, pool_free releases it. */
bool pool_init(Pool *pool, const Rules *rules, int capacity);
void pool_free(Pool *pool);

/* Adds the ships placed in `partial`. False when the pool is full. */
bool pool_add(Pool *pool, const Partial *partial);

/* Replaces the pool with all possible layouts. Part of a list is no fair sample, so if they do not
 * fit the pool or the search's budget, this leaves it empty and returns false. */
bool pool_list_all(Pool *pool, const Position *position, int64_t budget);

/* Drops the layouts that are no longer possible. All were possible after `shots_seen` shots. */
void pool_filter(Pool *pool, const Position *position, int shots_seen);

/* Counts the layouts that cover each cell into POOL_PLANES bit planes. */
void pool_count(const Pool *pool, Bitboard *planes);

ALWAYS_INLINE Placement *pool_ships(const Pool *pool, int index) {
    return (Placement *)(pool->ships + (size_t)index * (size_t)pool->blocks);
}

/* Loops over layouts judge a batch at a time, marking those to keep in one word, and move them
 * afterwards: a branch on each verdict would be mispredicted. */
enum { BATCH = 64 };
