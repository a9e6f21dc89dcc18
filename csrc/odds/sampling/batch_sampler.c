#include "odds/sampling/batch_sampler.h"

#include "base/memory.h"
#include "base/shorts.h"

static ShuffledList add_shuffled(BatchTable *table, const uint16_t *items, int count, Rng *stream) {
    ShuffledList list = {table->used, (size_t)((BATCH + count - 1) / count * count)};
    table->used += list.length + BATCH;
    assert(table->used <= TABLE_ROWS);

    Rng rng = *stream;
    uint16_t *order = table->items + list.start;
    for (int row = 0, i = 0; row < (int)list.length; row++, i = i + 1 < count ? i + 1 : 0) {
        int other = rng_below(&rng, row + 1);
        order[row] = order[other];
        order[other] = items[i];
    }
    memcpy(order + list.length, order, BATCH * sizeof *order);
    *stream = rng;
    return list;
}

/* Only in a long sea can a projection reach the top bit of a word. */
static bool is_long_sea(const Rules *rules) { return rules->width > 15 || rules->height > 15; }

static bool has_parts(const Rules *rules) { return !is_large_fleet(rules) && !is_long_sea(rules); }

/* Stores the projections of a list's ships in a slot of the table. Those of the first rows, which
 * are repeated after the last, are copied. */
static void store_projections(BatchTable *table, const Rules *rules, int slot, ShuffledList list,
                              const Placement *ships) {
    const Projection *projections = rules->projection;
    for (int word = 0; word < (is_long_sea(rules) ? PROJECTION_WORDS : LONG_SIDE_REST); word++) {
        uint16_t *words = table->projections[slot][word] + list.start;
#pragma GCC unroll 4
        for (size_t row = 0; row < list.length; row++)
            words[row] = projections[ships[row]].words[word];
        memcpy(words + list.length, words, BATCH * sizeof *words);
    }
}

ShuffledList batch_add_ships(BatchTable *table, const Rules *rules, const Placement *ships,
                             int count, Rng *rng) {
    ShuffledList list = add_shuffled(table, ships, count, rng);
    const uint16_t *items = table->items + list.start;
    store_projections(table, rules, 0, list, items);
    if (has_parts(rules)) {
        const Bitboard *cells = rules->cells;
        Part *parts = table->parts + list.start;
        for (size_t row = 0; row < list.length + BATCH; row++) {
            parts[row].cells = cells[items[row]];
            parts[row].block.ships = (ShipBlock){{0}}.ships + items[row];
        }
    }
    return list;
}

ALWAYS_INLINE int first_free(const BatchSpec *spec) {
    return spec->covers->rules->ship_count - spec->ship_count;
}

ShuffledList batch_add_covers(BatchTable *table, const BatchSpec *spec, const uint16_t *covers,
                              int count, Rng *rng) {
    ShuffledList list = add_shuffled(table, covers, count, rng);
    const uint16_t *items = table->items + list.start;
    for (int i = 0; spec->ship_count > 0 && i < spec->covering_count; i++) {
        const Placement *of_first = pool_ships(spec->covers, 0) + first_free(spec) - 1 - i;
        size_t stride = (size_t)spec->covers->blocks * BLOCK_SHIPS;
        for (size_t row = 0; row < list.length; row++)
            table->ships[row] = of_first[items[row] * stride];
        store_projections(table, spec->covers->rules, i, list, table->ships);
    }
    return list;
}

typedef struct {
    Shorts words[PROJECTION_WORDS];
} Projections;

ALWAYS_INLINE Projections projections_at(const BatchTable *table, int slot, size_t row,
                                         bool long_sea) {
    Projections projections = {{{0}}};
    for (int word = 0; word < (long_sea ? PROJECTION_WORDS : LONG_SIDE_REST); word++)
        projections.words[word] = *(const Shorts *)&table->projections[slot][word][row];
    return projections;
}

/* Not zero in the rows where `ship` clashes with one of `others`. Those that share a line with it
 * along the long side are gathered, and then tested together. */
ALWAYS_INLINE Shorts projections_meet(const Projections *ship, const Projections *others, int count,
                                      bool long_sea) {
    Shorts met = {0}, rest = {0};
#pragma GCC unroll 5
    for (const Projections *other = others; other < others + count; other++) {
        Shorts shared = ship->words[SHORT_SIDE] & other->words[SHORT_SIDE];
        met |= long_sea ? shorts_where(shared, other->words[LONG_SIDE])
                        : shorts_where_positive(shared, other->words[LONG_SIDE]);
        rest |= shorts_where(shared, other->words[LONG_SIDE_REST]);
    }
    return (met & ship->words[LONG_SIDE]) | (rest & ship->words[LONG_SIDE_REST]);
}

/* Rows rarely all clash before this many ships are down, so they are not looked at sooner. */
enum { FIRST_EARLY_EXIT = 5 };

/* The row of the table at which each list is read for one batch. */
typedef struct {
    size_t cover, ships[MAX_SHIPS];
    uint64_t clear; /* a bit for each row without a clash */
} Offsets;

/* Not zero for each of the rows from `row` on that has a clash. */
ALWAYS_INLINE Shorts test_rows(const BatchTable *table, const Offsets *offsets, int covering,
                               int ships, size_t row, bool long_sea) {
    Projections free[MAX_SHIPS];
    Shorts clashes = {0};
#pragma GCC unroll 5
    for (int ship = 0; ship < ships; ship++) {
        if (ship >= FIRST_EARLY_EXIT && !shorts_zeros(clashes))
            return clashes;
        free[ship] = projections_at(table, 0, offsets->ships[ship] + row, long_sea);
        clashes = shorts_barrier(clashes | projections_meet(&free[ship], free, ship, long_sea));
    }
    for (int slot = 0; slot < covering; slot++) {
        Projections covered = projections_at(table, slot, offsets->cover + row, long_sea);
        clashes |= projections_meet(&covered, free, ships, long_sea);
    }
    return clashes;
}

ALWAYS_INLINE size_t random_offset(ShuffledList list, Rng *rng) {
    return list.start + (unsigned)rng_below(rng, (int)list.length);
}

ALWAYS_INLINE void draw_offsets(const BatchSpec *spec, Rng *rng, Offsets *offsets, int covering,
                                int ships) {
    /* With no hit to cover there is one cover, repeated in a list of BATCH rows. */
    offsets->cover =
        covering ? random_offset(spec->cover_list, rng) : (rng_next(rng), spec->cover_list.start);
#pragma GCC unroll 5
    for (int ship = 0; ship < ships; ship++)
        offsets->ships[ship] = random_offset(spec->ship_lists[ship], rng);
}

/* Only the first `attempts` rows of the batch count. */
ALWAYS_INLINE void find_clear_rows(const BatchTable *table, int attempts, Offsets *offsets,
                                   int covering, int ships, bool long_sea) {
    uint64_t clear = 0;
#pragma GCC unroll 2
    for (size_t row = 0; row < BATCH; row += 2 * SHORT_LANES) {
        Shorts first = test_rows(table, offsets, covering, ships, row, long_sea);
        Shorts second = test_rows(table, offsets, covering, ships, row + SHORT_LANES, long_sea);
        clear |= (uint64_t)shorts_zeros_of_two(first, second) << row;
        if (row + 2 * SHORT_LANES >= (size_t)attempts)
            break;
    }
    offsets->clear = attempts < BATCH ? clear & ~(UINT64_MAX << attempts) : clear;
}

/* Rows are joined so many at a time. Those past the last clear one are written over. */
enum { JOINED_AT_ONCE = 4 };
_Static_assert((int)JOINED_AT_ONCE <= POOL_SLACK, "the pool has room for them");

ALWAYS_INLINE void join_parts(const BatchTable *table, const BatchSpec *spec,
                              const Offsets *batches, int count, Pool *pool, int ships) {
    const Bitboard *cover_cells = spec->covers->cells;
    const ShipBlock *cover_ships = spec->covers->ships;
    Bitboard *to_cells = pool->cells;
    ShipBlock *to_ships = pool->ships;
    const Part empty = {.cells = cover_cells[0], .block = cover_ships[0]};
    Part masks[SMALL_FLEET];
    for (int ship = 0; ship < ships; ship++) {
        const ShipBlock slots = {{0, 1, 2, 3, 4, 5, 6, 7}};
        masks[ship].cells = ~NO_CELLS;
        masks[ship].block.ships =
            (__typeof__(slots.ships))(slots.ships == (Placement)(first_free(spec) + ship));
    }
    size_t size = (size_t)pool->size;
    for (const Offsets *offsets = batches; offsets < batches + count; offsets++) {
        const Part *parts[SMALL_FLEET];
        for (int ship = 0; ship < ships; ship++)
            parts[ship] = opaque_pointer(table->parts + offsets->ships[ship]);
        const uint16_t *covers = opaque_pointer(table->items + offsets->cover);
        uint64_t clear = offsets->clear;
        size_t to = size;
        size += (size_t)__builtin_popcountll(clear);
        /* A loop over just the clear rows would have its end mispredicted in every batch. */
        do {
#pragma GCC unroll 4
            for (int i = 0; i < JOINED_AT_ONCE; i++, to++, clear &= clear - 1) {
                size_t row = word_first(clear);
                Part sum = {.pieces = {{0}}};
                for (int ship = 0; ship < ships; ship++)
                    for (int piece = 0; piece < PART_BYTES / PIECE_BYTES; piece++)
                        sum.pieces[piece] |=
                            parts[ship][row].pieces[piece] & masks[ship].pieces[piece];
                /* With every ship free, the one cover is empty. */
                size_t cover = ships < SMALL_FLEET ? covers[row] : 0;
                to_cells[to] = sum.cells | (ships < SMALL_FLEET ? cover_cells[cover] : empty.cells);
                to_ships[to].ships = sum.block.ships |
                                     (ships < SMALL_FLEET ? cover_ships[cover] : empty.block).ships;
            }
        } while (clear);
    }
    pool->size = (int)size;
}

/* The usual case, with loops of constant length. The number of clear rows is unpredictable, so
 * several batches are tested before any is read. Each random number depends on the last, so they
 * are drawn some batches ahead. */
ALWAYS_INLINE void draw_from_parts(const BatchTable *table, const BatchSpec *spec, int attempts,
                                   Rng *stream, Pool *pool, int ships) {
    enum { AT_ONCE = 32, AHEAD = 2 };
    Offsets batches[AT_ONCE];
    int covering = ships < SMALL_FLEET ? spec->covering_count : 0;
    for (; attempts > 0; attempts -= AT_ONCE * BATCH) {
        Rng rng = *stream;
        int count = attempts < AT_ONCE * BATCH ? (attempts + BATCH - 1) / BATCH : AT_ONCE;
        int drawn = 0, tested = 0;
        for (; drawn < AHEAD && drawn < count; drawn++)
            draw_offsets(spec, &rng, &batches[drawn], covering, ships);
        for (; drawn < count; drawn++, tested++) {
            draw_offsets(spec, &rng, &batches[drawn], covering, ships);
            find_clear_rows(table, BATCH, &batches[tested], covering, ships, false);
        }
        for (; tested < count; tested++)
            find_clear_rows(table, attempts - tested * BATCH, &batches[tested], covering, ships,
                            false);
        *stream = rng;
        join_parts(table, spec, batches, count, pool, ships);
    }
}

ALWAYS_INLINE void draw_any(const BatchTable *table, const BatchSpec *spec, int attempts, Rng *rng,
                            Pool *pool, bool long_sea) {
    for (; attempts > 0; attempts -= BATCH) {
        Offsets offsets;
        draw_offsets(spec, rng, &offsets, spec->covering_count, spec->ship_count);
        find_clear_rows(table, attempts, &offsets, spec->covering_count, spec->ship_count,
                        long_sea);
        for (uint64_t clear = offsets.clear; clear; clear &= clear - 1) {
            const uint16_t *items = table->items + __builtin_ctzll(clear);
            int cover = items[offsets.cover];
            Bitboard cells = spec->covers->cells[cover];
            Placement *ships = pool_ships(pool, pool->size);
            copy_blocks((ShipBlock *)ships, spec->covers->ships + cover * pool->blocks,
                        pool->blocks);
            for (int ship = 0; ship < spec->ship_count; ship++) {
                Placement drawn = items[offsets.ships[ship]];
                ships[first_free(spec) + ship] = drawn;
                cells |= pool->rules->cells[drawn];
            }
            pool->cells[pool->size] = cells;
            pool->size += !bb_any(spec->must_cover & ~cells);
        }
    }
}

void batch_draw(const BatchTable *table, const BatchSpec *spec, int attempts, Rng *rng,
                Pool *pool) {
    assert(attempts <= pool->capacity - pool->size);
    switch (has_parts(pool->rules) && !bb_any(spec->must_cover) ? spec->ship_count : 0) {
    case 1: draw_from_parts(table, spec, attempts, rng, pool, 1); break;
    case 2: draw_from_parts(table, spec, attempts, rng, pool, 2); break;
    case 3: draw_from_parts(table, spec, attempts, rng, pool, 3); break;
    case 4: draw_from_parts(table, spec, attempts, rng, pool, 4); break;
    case 5: draw_from_parts(table, spec, attempts, rng, pool, 5); break;
    default: draw_any(table, spec, attempts, rng, pool, is_long_sea(pool->rules));
    }
}
