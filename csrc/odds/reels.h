/* Draws many layouts at a time, as a slot machine would.
 *
 * Each ship has a reel: its candidates in shuffled order, joined in a loop. A spin stops every
 * reel at a random place and reads BATCH rows from there, each row one attempt at a layout. Every
 * row is exactly uniform over the ways to throw the ships down, and the rows of a spin form a
 * Latin hypercube, which is no noisier than independent draws. Since rows lie side by side in
 * memory, one vector instruction tests several, and a spin needs few random numbers. */
#pragma once

#include "base/rng.h"
#include "odds/pool.h"

/* A reel is a stretch of the strip. It repeats short lists to fill a spin, and copies its first
 * rows after its last so that a spin never wraps. */
typedef struct {
    int start, stops;
} Reel;

enum { MAX_COVERS = 1 << 15, MAX_GROUPS = 256, REEL_SLACK = 3 * BATCH };
enum { STRIP_ROWS = MAX_COVERS + MAX_PLACEMENTS + (MAX_GROUPS + MAX_SIZES) * REEL_SLACK };

typedef struct {
    int used;
    uint16_t items[STRIP_ROWS];
    uint64_t cells[BOARD_WORDS][STRIP_ROWS];
    uint64_t halo[BOARD_WORDS][STRIP_ROWS];
} Strip;

/* Adds a reel of `count` items, at least one. Item i lies on cells[i] and denies halo[i]. */
Reel strip_add_reel(Strip *strip, const uint16_t *items, int count, const Bitboard *cells,
                    const Bitboard *halo, Rng *rng);

/* What to spin: one reel of partial layouts, and one for each ship that they leave free. */
typedef struct {
    const Pool *covers;
    Reel cover_reel; /* of indices into `covers` */
    int ship_count;
    Reel ship_reels[MAX_SHIPS]; /* of placements */
    Bitboard must_cover;
} Spin;

/* Adds to `pool`, which must have room for every attempt, the layouts without a clash. */
void strip_spin(const Strip *strip, const Spin *spin, int attempts, Rng *rng, Pool *pool);
