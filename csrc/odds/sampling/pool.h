/* A pool: a multiset of layouts, stored for fast filtering and counting. */
#pragma once

#include <string.h>

#include "game/position.h"

/* A layout's placements fill whole blocks, in any order, so that copying one is a few moves. */
enum { BLOCK_SHIPS = 8 };
typedef struct {
    Placement ships __attribute__((vector_size(BLOCK_SHIPS * sizeof(Placement)), may_alias));
} ShipBlock;

enum { MOST_BLOCKS = (MAX_SHIPS + BLOCK_SHIPS - 1) / BLOCK_SHIPS };

ALWAYS_INLINE void copy_blocks(ShipBlock *to, const ShipBlock *from, int count) {
    _Static_assert(MOST_BLOCKS <= 3, "three moves copy a layout");
    to[0] = from[0], to[count / 2] = from[count / 2], to[count - 1] = from[count - 1];
}

typedef struct {
    const Rules *rules;
    int size, capacity;
    int blocks; /* for each layout */
    Bitboard *cells;
    ShipBlock *ships;
    uint64_t *kept; /* working space */
} Pool;

enum { POOL_PLANES = 24, MAX_POOL = (1 << POOL_PLANES) - 1 };

/* So many layouts past the capacity may be written. */
enum { POOL_SLACK = 8 };

/* False when out of memory. Either way, pool_free releases it. */
bool pool_init(Pool *pool, const Rules *rules, int capacity);
void pool_free(Pool *pool);

/* Adds the ships placed in `partial`, with zeros after them. False when the pool is full. */
bool pool_add(Pool *pool, const Partial *partial);

/* Replaces the pool with all possible layouts. Part of a list is no fair sample, so if they do not
 * fit the pool or the search's budget, this leaves it empty and returns false. */
bool pool_list_all(Pool *pool, const Position *position, int64_t budget);

/* Counts the layouts that cover each cell into POOL_PLANES bit planes. */
void pool_count(const Pool *pool, Bitboard *planes);

/* The same, where `planes` already counts the layouts before `first`. */
void pool_count_from(const Pool *pool, int first, Bitboard *planes);

/* The share of the layouts that hold each placement. There must be some. */
void pool_chances(const Pool *pool, float *chances);

ALWAYS_INLINE Placement *pool_ships(const Pool *pool, int index) {
    return (Placement *)(pool->ships + (size_t)index * (size_t)pool->blocks);
}

/* Loops over layouts test a batch at a time, mark those to keep in one word, and move them
 * afterwards: a branch on each test would be mispredicted. */
enum { BATCH = 64 };
