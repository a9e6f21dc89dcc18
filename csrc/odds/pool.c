#include "odds/pool.h"

#include <stdlib.h>

#include "base/planes.h"
#include "odds/search.h"

bool pool_init(Pool *pool, const Rules *rules, int capacity) {
    assert(0 < capacity && capacity <= MAX_POOL);
    int blocks = (rules->ship_count + BLOCK_SHIPS - 1) / BLOCK_SHIPS;
    *pool = (Pool){.rules = rules,
                   .capacity = capacity,
                   .blocks = blocks,
                   .cells = malloc((size_t)capacity * sizeof(Bitboard)),
                   .ships = malloc((size_t)capacity * (size_t)blocks * sizeof(ShipBlock))};
    return pool->cells && pool->ships;
}

void pool_free(Pool *pool) {
    free(pool->cells);
    free(pool->ships);
}

bool pool_add(Pool *pool, const Partial *partial) {
    if (pool->size == pool->capacity)
        return false;
    Placement *ships = pool_ships(pool, pool->size);
    for (int i = 0; i < partial->placed; i++)
        ships[i] = partial->ships[i];
    pool->cells[pool->size++] = partial->cells;
    return true;
}

static bool add_layout(Search *search, const Partial *layout) {
    return pool_add(search->context, layout);
}

bool pool_list_all(Pool *pool, const Position *position, int64_t budget) {
    Search search = {position->rules, budget, add_layout, pool};
    pool->size = 0;
    if (search_layouts(&search, position))
        return true;
    pool->size = 0;
    return false;
}

static void mark_allowed(const Position *position, bool *allowed) {
    const Partial *known = &position->known;
    memset(allowed, 0, (size_t)position->rules->size_count * MAX_BOWS);
    for (int size = 0; size < position->rules->size_count; size++) {
        Placement ships[MAX_BOWS];
        for (int i = bows_list(known->candidates[size], size, ships); i-- > 0;)
            allowed[ships[i]] = true;
    }
    for (int i = 0; i < known->placed; i++)
        allowed[known->ships[i]] = true;
}

ALWAYS_INLINE uint64_t with_right_cells(const Pool *pool, int first, const Position *position) {
    int count = pool->size - first < BATCH ? pool->size - first : BATCH;
    Bitboard shot = ~position->unshot, hits = position->hits;
    uint64_t kept = 0;
    for (int i = count; i-- > 0;)
        kept = 2 * kept + !bb_any((pool->cells[first + i] & shot) ^ hits);
    return kept;
}

ALWAYS_INLINE uint64_t with_right_ships(const Pool *pool, int first, uint64_t kept,
                                        const bool *allowed) {
    for (uint64_t pending = kept; pending; pending &= pending - 1) {
        int i = __builtin_ctzll(pending);
        const Placement *ships = pool_ships(pool, first + i);
        bool right = true;
        for (int ship = 0; ship < pool->rules->ship_count; ship++)
            right &= allowed[ships[ship]];
        kept ^= (uint64_t)!right << i;
    }
    return kept;
}

/* Appends layout `first + i` of `from` to `pool` for each bit i of `kept`. */
ALWAYS_INLINE void keep(Pool *pool, const Pool *from, int first, uint64_t kept, int blocks) {
    const Bitboard *cells = from->cells + first;
    const ShipBlock *ships = from->ships + first * blocks;
    Bitboard *to_cells = pool->cells + pool->size;
    ShipBlock *to_ships = pool->ships + pool->size * blocks;
    pool->size += __builtin_popcountll(kept);
    for (; kept; kept &= kept - 1) {
        int i = __builtin_ctzll(kept);
        *to_cells++ = cells[i];
        for (int block = 0; block < blocks; block++)
            *to_ships++ = ships[i * blocks + block];
    }
}

void pool_filter(Pool *pool, const Position *position, int shots_seen) {
    /* The right cells can still be the wrong ships, but only a hit can tell. */
    bool new_hit = false;
    for (int i = shots_seen; i < position->shot_count; i++)
        new_hit |= position->shots[i].answer != MISS;
    bool allowed[MAX_PLACEMENTS];
    if (new_hit)
        mark_allowed(position, allowed);

    Pool before = *pool;
    pool->size = 0;
    for (int first = 0; first < before.size; first += BATCH) {
        uint64_t kept = with_right_cells(&before, first, position);
        if (new_hit)
            kept = with_right_ships(&before, first, kept, allowed);
        if (before.blocks == 1)
            keep(pool, &before, first, kept, 1);
        else
            keep(pool, &before, first, kept, before.blocks);
    }
}

/* Carry-save trees (Harley-Seal): each level adds twice as many sets and carries out of one more
 * plane, so the long carry chain runs once for 32 layouts. */
ALWAYS_INLINE Bitboard add_4(Bitboard *planes, const Bitboard *cells) {
    Bitboard first = plane_add_two(planes, cells[0], cells[1]);
    return plane_add_two(planes + 1, first, plane_add_two(planes, cells[2], cells[3]));
}

ALWAYS_INLINE Bitboard add_8(Bitboard *planes, const Bitboard *cells) {
    Bitboard first = add_4(planes, cells);
    return plane_add_two(planes + 2, first, add_4(planes, cells + 4));
}

ALWAYS_INLINE Bitboard add_16(Bitboard *planes, const Bitboard *cells) {
    Bitboard first = add_8(planes, cells);
    return plane_add_two(planes + 3, first, add_8(planes, cells + 8));
}

ALWAYS_INLINE Bitboard add_32(Bitboard *planes, const Bitboard *cells) {
    Bitboard first = add_16(planes, cells);
    return plane_add_two(planes + 4, first, add_16(planes, cells + 16));
}

void pool_count(const Pool *pool, Bitboard *planes) {
    enum { TREE_PLANES = 5, TREE_LAYOUTS = 1 << TREE_PLANES };
    int depth = TREE_PLANES;
    while (pool->size >> depth)
        depth++;
    memset(planes, 0, POOL_PLANES * sizeof *planes);

    Bitboard low[TREE_PLANES] = {NO_CELLS};
    int i = 0;
    for (; i + TREE_LAYOUTS <= pool->size; i += TREE_LAYOUTS)
        planes_add(planes + TREE_PLANES, depth - TREE_PLANES, add_32(low, pool->cells + i));
    for (int plane = 0; plane < TREE_PLANES; plane++)
        planes[plane] = low[plane];
    for (; i < pool->size; i++)
        planes_add(planes, depth, pool->cells[i]);
}
