#include "odds/sampling/pool.h"

#include "base/memory.h"
#include "base/planes.h"
#include "odds/search.h"

bool pool_init(Pool *pool, const Rules *rules, int capacity) {
    assert(0 < capacity && capacity <= MAX_POOL);
    int blocks = (rules->ship_count + BLOCK_SHIPS - 1) / BLOCK_SHIPS;
    size_t batches = (size_t)capacity / BATCH + 1; /* which are read whole, and a little past */
    *pool = (Pool){.rules = rules,
                   .capacity = capacity,
                   .blocks = blocks,
                   .cells = allocate_zeros((batches * BATCH + POOL_SLACK) * sizeof(Bitboard)),
                   .ships = allocate_zeros((batches * BATCH + POOL_SLACK) * (size_t)blocks *
                                           sizeof(ShipBlock)),
                   .kept = allocate(batches * sizeof(uint64_t))};
    return pool->cells && pool->ships && pool->kept;
}

void pool_free(Pool *pool) {
    release(pool->cells);
    release(pool->ships);
    release(pool->kept);
}

bool pool_add(Pool *pool, const Partial *partial) {
    if (pool->size == pool->capacity)
        return false;
    Placement *ships = pool_ships(pool, pool->size);
    copy_blocks((ShipBlock *)ships, (const ShipBlock[MOST_BLOCKS]){{{0}}}, pool->blocks);
    for (int i = 0; i < partial->placed; i++)
        ships[i] = partial->ships[i];
    pool->cells[pool->size++] = partial->cells;
    return true;
}

/* Adds `partial` with each way to place its last ship, if one is left. */
static bool add_layouts(Search *search, const Partial *partial) {
    Pool *pool = search->context;
    const Rules *rules = pool->rules;
    if (partial->placed == rules->ship_count)
        return pool_add(pool, partial);
    int size = 0;
    while (!partial->left[size])
        size++;
    Placement ships[MAX_PER_SIZE];
    int count = pset_list(partial->candidates[size], size, ships);
    if ((search->budget -= count) < 0 || count > pool->capacity - pool->size)
        return false;
    ShipBlock others[MOST_BLOCKS] = {{{0}}}, *blocks = pool->ships + pool->size * pool->blocks;
    memcpy(others, partial->ships, sizeof partial->ships);
    Bitboard *cells = pool->cells + pool->size, other_cells = partial->cells;
    int slot = partial->placed, each = pool->blocks;
    for (int i = 0; i < count; i++, blocks += each) {
        copy_blocks(blocks, others, each);
        ((Placement *)blocks)[slot] = ships[i];
        cells[i] = other_cells | rules->cells[ships[i]];
    }
    pool->size += count;
    return true;
}

bool pool_list_all(Pool *pool, const Position *position, int64_t budget) {
    Search search = {position->rules, budget, add_layouts, pool};
    pool->size = 0;
    if (search_layouts(&search, position, 1))
        return true;
    pool->size = 0;
    return false;
}

/* As many layouts' cells as fit in a vector, side by side. */
enum { PER_VECTOR = VECTOR_BYTES > sizeof(Bitboard) ? VECTOR_BYTES / sizeof(Bitboard) : 1 };
typedef uint64_t CellVector
    __attribute__((vector_size(PER_VECTOR * sizeof(Bitboard)), aligned(16), may_alias));

/* Carry-save trees (Harley-Seal): each level adds twice as many sets and carries out of one more
 * plane, so the long carry chain runs once for 32 vectors. */
ALWAYS_INLINE CellVector add_4(CellVector *planes, const CellVector *cells) {
    CellVector first = PLANE_ADD_TWO(planes[0], cells[0], cells[1]);
    CellVector second = PLANE_ADD_TWO(planes[0], cells[2], cells[3]);
    return PLANE_ADD_TWO(planes[1], first, second);
}

ALWAYS_INLINE CellVector add_8(CellVector *planes, const CellVector *cells) {
    CellVector first = add_4(planes, cells), second = add_4(planes, cells + 4);
    return PLANE_ADD_TWO(planes[2], first, second);
}

ALWAYS_INLINE CellVector add_16(CellVector *planes, const CellVector *cells) {
    CellVector first = add_8(planes, cells), second = add_8(planes, cells + 8);
    return PLANE_ADD_TWO(planes[3], first, second);
}

ALWAYS_INLINE CellVector add_32(CellVector *planes, const CellVector *cells) {
    CellVector first = add_16(planes, cells), second = add_16(planes, cells + 16);
    return PLANE_ADD_TWO(planes[4], first, second);
}

void pool_count_from(const Pool *pool, int first, Bitboard *planes) {
    enum { TREE_PLANES = 5, TREE_LAYOUTS = PER_VECTOR << TREE_PLANES };
    int depth = TREE_PLANES;
    while (pool->size >> depth)
        depth++;
    CellVector sums[POOL_PLANES] = {{0}}, low[TREE_PLANES] = {{0}};
    Bitboard rest[TREE_LAYOUTS];
    for (; first < pool->size; first += TREE_LAYOUTS) {
        const Bitboard *cells = pool->cells + first;
        if (pool->size - first < TREE_LAYOUTS) {
            memset(rest, 0, sizeof rest);
            cells = memcpy(rest, cells, (size_t)(pool->size - first) * sizeof *cells);
        }
        CellVector carry = add_32(low, (const CellVector *)cells);
        for (int plane = TREE_PLANES; plane < depth; plane++)
            carry &= ~(sums[plane] ^= carry);
    }
    for (int plane = 0; plane < TREE_PLANES; plane++)
        sums[plane] = low[plane];
    for (int part = 0; part < PER_VECTOR; part++) {
        Bitboard carry = NO_CELLS, sum;
        for (int plane = 0; plane < depth; plane++) {
            memcpy(&sum, (const char *)&sums[plane] + (size_t)part * sizeof sum, sizeof sum);
            carry = PLANE_ADD_TWO(planes[plane], sum, carry);
        }
    }
}

void pool_count(const Pool *pool, Bitboard *planes) {
    memset(planes, 0, POOL_PLANES * sizeof *planes);
    pool_count_from(pool, 0, planes);
}

void pool_chances(const Pool *pool, float *chances) {
    int placements = pool->rules->size_count * MAX_PER_SIZE, ships = pool->rules->ship_count;
    memset(chances, 0, (size_t)placements * sizeof *chances);
    /* A float counts exactly as far as MAX_POOL. */
    for (int layout = 0; layout < pool->size; layout++)
        for (int i = 0; i < ships; i++)
            chances[pool_ships(pool, layout)[i]]++;
    for (int ship = 0; ship < placements; ship++)
        chances[ship] /= (float)pool->size;
}
