#include "odds/reels.h"

Reel strip_add_reel(Strip *strip, const uint16_t *items, int count, const Bitboard *cells,
                    const Bitboard *halo, Rng *rng) {
    Reel reel = {strip->used, (BATCH + count - 1) / count * count};
    strip->used += reel.stops + BATCH;
    assert(strip->used <= STRIP_ROWS);

    uint16_t *order = strip->items + reel.start;
    for (int row = 0; row < reel.stops;)
        for (int i = 0; i < count; i++, row++) {
            int other = rng_below(rng, row + 1);
            order[row] = order[other];
            order[other] = items[i];
        }
    memcpy(order + reel.stops, order, BATCH * sizeof *order);
    for (int row = reel.start; row < strip->used; row++)
        for (int word = 0; word < BOARD_WORDS; word++) {
            strip->cells[word][row] = cells[strip->items[row]][word];
            strip->halo[word][row] = halo[strip->items[row]][word];
        }
    return reel;
}

/* The same word of the bitboards of neighbouring rows. */
enum { ROWS_AT_ONCE = VECTOR_BYTES / sizeof(uint64_t) };
typedef uint64_t Words __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));

/* One bit for each row whose word is zero. */
ALWAYS_INLINE uint64_t zero_rows(Words words) {
#ifdef __AVX2__
    typedef double Doubles __attribute__((vector_size(VECTOR_BYTES)));
    return (uint64_t)__builtin_ia32_movmskpd256((Doubles)(words == 0));
#else
    return (uint64_t)(words[0] == 0) | (uint64_t)(words[1] == 0) << 1;
#endif
}

/* Rows rarely all clash before this many ships are down, so they are not looked at sooner. */
enum { PATIENCE = 5 };

/* Tests the rows from `row` on. Writes their cells and returns a bit for each without a clash. */
ALWAYS_INLINE uint64_t test_rows(const Strip *strip, size_t cover_stop, const size_t *stops,
                                 int ships, size_t row, uint64_t (*cells)[BATCH]) {
    Words taken[BOARD_WORDS], clashes = {0};
    for (int word = 0; word < BOARD_WORDS; word++)
        taken[word] = *(const Words *)&strip->cells[word][cover_stop + row];
    for (int ship = 0; ship < ships; ship++) {
        if (ship >= PATIENCE && !zero_rows(clashes))
            return 0;
        for (int word = 0; word < BOARD_WORDS; word++) {
            clashes |= taken[word] & *(const Words *)&strip->halo[word][stops[ship] + row];
            taken[word] |= *(const Words *)&strip->cells[word][stops[ship] + row];
        }
    }
    for (int word = 0; word < BOARD_WORDS; word++)
        *(Words *)&cells[word][row] = taken[word];
    return zero_rows(clashes);
}

ALWAYS_INLINE size_t random_stop(Reel reel, Rng *rng) {
    return (size_t)(reel.start + rng_below(rng, reel.stops));
}

ALWAYS_INLINE void spin_once(const Strip *strip, const Spin *spin, size_t rows, Rng *rng,
                             Pool *pool, int ships, size_t blocks) {
    size_t cover_stop = random_stop(spin->cover_reel, rng), stops[MAX_SHIPS];
    for (int ship = 0; ship < ships; ship++)
        stops[ship] = random_stop(spin->ship_reels[ship], rng);

    uint64_t words[BOARD_WORDS][BATCH], clear = 0;
    for (size_t row = 0; row < rows; row += ROWS_AT_ONCE)
        clear |= test_rows(strip, cover_stop, stops, ships, row, words) << row;
    clear &= UINT64_MAX >> (BATCH - rows);
    if (bb_any(spin->must_cover))
        for (size_t row = 0; row < rows; row++)
            if (clear >> row & 1 && bb_any(spin->must_cover & ~bb_gather(&words[0][row], BATCH)))
                clear ^= UINT64_C(1) << row;

    const ShipBlock *cover_ships = spin->covers->ships;
    int first_free = pool->rules->ship_count - ships;
    Bitboard *to_cells = pool->cells + pool->size;
    ShipBlock *to_ships = pool->ships + (size_t)pool->size * blocks;
    pool->size += __builtin_popcountll(clear);
    for (; clear; clear &= clear - 1, to_ships += blocks) {
        size_t row = (size_t)__builtin_ctzll(clear);
        *to_cells++ = bb_gather(&words[0][row], BATCH);
        for (size_t block = 0; first_free && block < blocks; block++)
            to_ships[block] = cover_ships[strip->items[cover_stop + row] * blocks + block];
        for (int ship = 0; ship < ships; ship++)
            ((Placement *)to_ships)[first_free + ship] = strip->items[stops[ship] + row];
    }
}

void strip_spin(const Strip *strip, const Spin *spin, int attempts, Rng *rng, Pool *pool) {
    assert(attempts <= pool->capacity - pool->size);
    for (; attempts > 0; attempts -= BATCH) {
        size_t rows = attempts < BATCH ? (size_t)attempts : BATCH;
        /* Small fleets get loops of constant length, which the compiler unrolls. */
        switch (pool->blocks == 1 ? spin->ship_count : 0) {
        case 1: spin_once(strip, spin, rows, rng, pool, 1, 1); break;
        case 2: spin_once(strip, spin, rows, rng, pool, 2, 1); break;
        case 3: spin_once(strip, spin, rows, rng, pool, 3, 1); break;
        case 4: spin_once(strip, spin, rows, rng, pool, 4, 1); break;
        case 5: spin_once(strip, spin, rows, rng, pool, 5, 1); break;
        default: spin_once(strip, spin, rows, rng, pool, spin->ship_count, (size_t)pool->blocks);
        }
    }
}
