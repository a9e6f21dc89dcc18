#include "odds/sampling/reels.h"

#include "base/memory.h"
#include "base/shorts.h"

static Reel add_reel(Strip *strip, const uint16_t *items, int count, Rng *stream) {
    Reel reel = {strip->used, (size_t)((BATCH + count - 1) / count * count)};
    strip->used += reel.stops + BATCH;
    assert(strip->used <= STRIP_ROWS);

    Rng rng = *stream;
    uint16_t *order = strip->items + reel.start;
    for (int row = 0, i = 0; row < (int)reel.stops; row++, i = i + 1 < count ? i + 1 : 0) {
        int other = rng_below(&rng, row + 1);
        order[row] = order[other];
        order[other] = items[i];
    }
    memcpy(order + reel.stops, order, BATCH * sizeof *order);
    *stream = rng;
    return reel;
}

ALWAYS_INLINE void cast_shadow(Strip *strip, const Rules *rules, int slot, size_t row,
                               Placement ship) {
    for (int word = 0; word < SHADOW_WORDS; word++)
        strip->shadows[slot][word][row] = rules->shadow[ship].words[word];
}

/* In any other sea, a shadow may reach the top bit of a word. */
static bool is_long_sea(const Rules *rules) { return rules->width > 15 || rules->height > 15; }

static bool has_parts(const Rules *rules) { return !is_large_fleet(rules) && !is_long_sea(rules); }

Reel strip_add_ships(Strip *strip, const Rules *rules, const Placement *ships, int count,
                     Rng *rng) {
    Reel reel = add_reel(strip, ships, count, rng);
    size_t rows = reel.stops + BATCH;
    const uint16_t *items = strip->items + reel.start;
    const Bitboard *cells = rules->cells;
    bool with_parts = has_parts(rules);
    for (size_t row = 0; row < rows; row++)
        cast_shadow(strip, rules, 0, reel.start + row, items[row]);
    Part *parts = with_parts ? strip->parts + reel.start : NULL;
    for (size_t row = 0; row < rows && with_parts; row++) {
        parts[row].cells = cells[items[row]];
        parts[row].block.ships = (ShipBlock){{0}}.ships + items[row];
    }
    return reel;
}

ALWAYS_INLINE int first_free(const Spin *spin) {
    return spin->covers->rules->ship_count - spin->ship_count;
}

Reel strip_add_covers(Strip *strip, const Spin *spin, const uint16_t *covers, int count, Rng *rng) {
    Reel reel = add_reel(strip, covers, count, rng);
    for (int i = 0; spin->ship_count > 0 && i < spin->covering_count; i++)
        for (size_t row = reel.start, end = strip->used; row < end; row++)
            cast_shadow(strip, spin->covers->rules, i, row,
                        pool_ships(spin->covers, strip->items[row])[first_free(spin) - 1 - i]);
    return reel;
}

typedef struct {
    Shorts words[SHADOW_WORDS];
} Shadows;

ALWAYS_INLINE Shadows shadows_at(const Strip *strip, int slot, size_t row, bool long_sea) {
    Shadows shadows = {{{0}}};
    for (int word = 0; word < (long_sea ? SHADOW_WORDS : LONG_SIDE_REST); word++)
        shadows.words[word] = *(const Shorts *)&strip->shadows[slot][word][row];
    return shadows;
}

/* Not zero in the rows where `ship` clashes with one of `others`. Those that share a line with it
 * along the long side are gathered, and then tested together. */
ALWAYS_INLINE Shorts shadows_meet(const Shadows *ship, const Shadows *others, int count,
                                  bool long_sea) {
    Shorts met = {0}, rest = {0};
#pragma GCC unroll 5
    for (const Shadows *other = others; other < others + count; other++) {
        Shorts shared = ship->words[SHORT_SIDE] & other->words[SHORT_SIDE];
        met |= long_sea ? shorts_where(shared, other->words[LONG_SIDE])
                        : shorts_where_positive(shared, other->words[LONG_SIDE]);
        rest |= shorts_where(shared, other->words[LONG_SIDE_REST]);
    }
    return (met & ship->words[LONG_SIDE]) | (rest & ship->words[LONG_SIDE_REST]);
}

/* Rows rarely all clash before this many ships are down, so they are not looked at sooner. */
enum { PATIENCE = 5 };

/* The row of the strip at which each reel stopped. */
typedef struct {
    size_t cover, ships[MAX_SHIPS];
    uint64_t clear; /* a bit for each row without a clash */
} Stops;

/* Not zero for each of the rows from `row` on that has a clash. */
ALWAYS_INLINE Shorts test_rows(const Strip *strip, const Stops *stops, int covering, int ships,
                               size_t row, bool long_sea) {
    Shadows free[MAX_SHIPS];
    Shorts clashes = {0};
#pragma GCC unroll 5
    for (int ship = 0; ship < ships; ship++) {
        if (ship >= PATIENCE && !shorts_zeros(clashes))
            return clashes;
        free[ship] = shadows_at(strip, 0, stops->ships[ship] + row, long_sea);
        clashes = shorts_settled(clashes | shadows_meet(&free[ship], free, ship, long_sea));
    }
    for (int slot = 0; slot < covering; slot++) {
        Shadows covered = shadows_at(strip, slot, stops->cover + row, long_sea);
        clashes |= shadows_meet(&covered, free, ships, long_sea);
    }
    return clashes;
}

ALWAYS_INLINE size_t random_stop(Reel reel, Rng *rng) {
    return reel.start + (unsigned)rng_below(rng, (int)reel.stops);
}

ALWAYS_INLINE void stop_reels(const Spin *spin, Rng *rng, Stops *stops, int covering, int ships) {
    /* With nothing to cover, there is one cover, on a reel of BATCH stops. */
    stops->cover =
        covering ? random_stop(spin->cover_reel, rng) : (rng_next(rng), spin->cover_reel.start);
#pragma GCC unroll 5
    for (int ship = 0; ship < ships; ship++)
        stops->ships[ship] = random_stop(spin->ship_reels[ship], rng);
}

/* Of a spin's rows, only the first `attempts` count. */
ALWAYS_INLINE void find_clear_rows(const Strip *strip, int attempts, Stops *stops, int covering,
                                   int ships, bool long_sea) {
    uint64_t clear = 0;
#pragma GCC unroll 2
    for (size_t row = 0; row < BATCH; row += 2 * SHORT_LANES) {
        Shorts first = test_rows(strip, stops, covering, ships, row, long_sea);
        Shorts second = test_rows(strip, stops, covering, ships, row + SHORT_LANES, long_sea);
        clear |= (uint64_t)shorts_zeros_of_two(first, second) << row;
        if (row + 2 * SHORT_LANES >= (size_t)attempts)
            break;
    }
    stops->clear = attempts < BATCH ? clear & ~(UINT64_MAX << attempts) : clear;
}

/* Rows are joined so many at a time. Those past the last clear one are written over. */
enum { JOINED_AT_ONCE = 4 };
_Static_assert((int)JOINED_AT_ONCE <= POOL_SLACK, "the pool has room for them");

ALWAYS_INLINE void join_parts(const Strip *strip, const Spin *spin, const Stops *spins, int count,
                              Pool *pool, int ships) {
    const Bitboard *cover_cells = spin->covers->cells;
    const ShipBlock *cover_ships = spin->covers->ships;
    Bitboard *to_cells = pool->cells;
    ShipBlock *to_ships = pool->ships;
    const Part empty = {.cells = cover_cells[0], .block = cover_ships[0]};
    Part masks[SMALL_FLEET];
    for (int ship = 0; ship < ships; ship++) {
        const ShipBlock slots = {{0, 1, 2, 3, 4, 5, 6, 7}};
        masks[ship].cells = ~NO_CELLS;
        masks[ship].block.ships =
            (__typeof__(slots.ships))(slots.ships == (Placement)(first_free(spin) + ship));
    }
    size_t size = (size_t)pool->size;
    for (const Stops *stops = spins; stops < spins + count; stops++) {
        const Part *parts[SMALL_FLEET];
        for (int ship = 0; ship < ships; ship++)
            parts[ship] = held(strip->parts + stops->ships[ship]);
        const uint16_t *covers = held(strip->items + stops->cover);
        uint64_t clear = stops->clear;
        size_t to = size;
        size += (size_t)__builtin_popcountll(clear);
        /* The end of a loop over just the clear rows would be mispredicted in every spin. */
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

/* The usual case, with loops of constant length. How many rows are clear cannot be foreseen, so
 * several spins are made before any is looked at. The random numbers wait on each other, so they
 * are drawn some spins ahead. */
ALWAYS_INLINE void spin_parts(const Strip *strip, const Spin *spin, int attempts, Rng *stream,
                              Pool *pool, int ships) {
    enum { AT_ONCE = 32, AHEAD = 2 };
    Stops spins[AT_ONCE];
    int covering = ships < SMALL_FLEET ? spin->covering_count : 0;
    for (; attempts > 0; attempts -= AT_ONCE * BATCH) {
        Rng rng = *stream;
        int count = attempts < AT_ONCE * BATCH ? (attempts + BATCH - 1) / BATCH : AT_ONCE;
        int drawn = 0, tested = 0;
        for (; drawn < AHEAD && drawn < count; drawn++)
            stop_reels(spin, &rng, &spins[drawn], covering, ships);
        for (; drawn < count; drawn++, tested++) {
            stop_reels(spin, &rng, &spins[drawn], covering, ships);
            find_clear_rows(strip, BATCH, &spins[tested], covering, ships, false);
        }
        for (; tested < count; tested++)
            find_clear_rows(strip, attempts - tested * BATCH, &spins[tested], covering, ships,
                            false);
        *stream = rng;
        join_parts(strip, spin, spins, count, pool, ships);
    }
}

ALWAYS_INLINE void spin_any(const Strip *strip, const Spin *spin, int attempts, Rng *rng,
                            Pool *pool, bool long_sea) {
    for (; attempts > 0; attempts -= BATCH) {
        Stops stops;
        stop_reels(spin, rng, &stops, spin->covering_count, spin->ship_count);
        find_clear_rows(strip, attempts, &stops, spin->covering_count, spin->ship_count, long_sea);
        for (uint64_t clear = stops.clear; clear; clear &= clear - 1) {
            const uint16_t *items = strip->items + __builtin_ctzll(clear);
            int cover = items[stops.cover];
            Bitboard cells = spin->covers->cells[cover];
            Placement *ships = pool_ships(pool, pool->size);
            copy_blocks((ShipBlock *)ships, spin->covers->ships + cover * pool->blocks,
                        pool->blocks);
            for (int ship = 0; ship < spin->ship_count; ship++) {
                Placement drawn = items[stops.ships[ship]];
                ships[first_free(spin) + ship] = drawn;
                cells |= pool->rules->cells[drawn];
            }
            pool->cells[pool->size] = cells;
            pool->size += !bb_any(spin->must_cover & ~cells);
        }
    }
}

void strip_spin(const Strip *strip, const Spin *spin, int attempts, Rng *rng, Pool *pool) {
    assert(attempts <= pool->capacity - pool->size);
    switch (has_parts(pool->rules) && !bb_any(spin->must_cover) ? spin->ship_count : 0) {
    case 1: spin_parts(strip, spin, attempts, rng, pool, 1); break;
    case 2: spin_parts(strip, spin, attempts, rng, pool, 2); break;
    case 3: spin_parts(strip, spin, attempts, rng, pool, 3); break;
    case 4: spin_parts(strip, spin, attempts, rng, pool, 4); break;
    case 5: spin_parts(strip, spin, attempts, rng, pool, 5); break;
    default: spin_any(strip, spin, attempts, rng, pool, is_long_sea(pool->rules));
    }
}
