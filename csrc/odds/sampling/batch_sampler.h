/* Vectorised rejection sampling, which makes BATCH attempts at a layout at a time.
 *
 * Each ship has a circular list of its candidates in shuffled order. A batch reads BATCH rows from
 * a random offset in every list, and each row is one attempt. Every row is exactly uniform over the
 * ways to place the ships, clashes allowed. The rows of a batch form a Latin hypercube, which is no
 * noisier than independent draws.
 *
 * The table keeps the ships' projections side by side, so that one AND tests sixteen rows. Only the
 * rows without a clash are put together as layouts. */
#pragma once

#include "base/rng.h"
#include "odds/sampling/pool.h"

/* A range of the table's rows. A short list is repeated to fill a batch, and its first rows are
 * copied after its last so that a batch never wraps. */
typedef struct {
    size_t start, length;
} ShuffledList;

enum { MAX_COVERS = 1 << 15, MAX_GROUPS = 256, LIST_SLACK = 3 * BATCH };
enum { TABLE_ROWS = MAX_COVERS + MAX_PLACEMENTS + (MAX_GROUPS + MAX_SIZES) * LIST_SLACK };

/* One ship's part of a layout: its cells, and a block with its placement in every slot. Masked to
 * their own slots, the parts OR together as the layout. */
enum { PART_BYTES = sizeof(Bitboard) + sizeof(ShipBlock) };
enum { PIECE_BYTES = PART_BYTES % VECTOR_BYTES ? 16 : VECTOR_BYTES };
typedef uint64_t Piece __attribute__((vector_size(PIECE_BYTES)));
typedef union {
    struct {
        Bitboard cells;
        ShipBlock block;
    };
    Piece pieces[PART_BYTES / PIECE_BYTES];
} Part;

typedef struct {
    size_t used;
    uint16_t items[TABLE_ROWS];
    Placement ships[MAX_COVERS];                                   /* working space */
    uint16_t projections[MAX_SHIPS][PROJECTION_WORDS][TABLE_ROWS]; /* a cover has several ships */
    Part parts[SMALL_FLEET * (MAX_PER_SIZE + LIST_SLACK)]; /* by row; the ships' lists come first */
} BatchTable;

/* Adds a list of `count` placements of one size, at least one. */
ShuffledList batch_add_ships(BatchTable *table, const Rules *rules, const Placement *ships,
                             int count, Rng *rng);

/* What a batch draws from: a list of partial layouts, and one for each ship that they leave
 * free. */
typedef struct {
    const Pool *covers;
    ShuffledList cover_list; /* of indices into `covers` */
    int covering_count;      /* a cover's last ships; no candidate clashes with those before */
    int ship_count;
    ShuffledList ship_lists[MAX_SHIPS];
    Bitboard must_cover;
} BatchSpec;

/* Adds the list of `count` covers for `spec`, at least one. */
ShuffledList batch_add_covers(BatchTable *table, const BatchSpec *spec, const uint16_t *covers,
                              int count, Rng *rng);

/* Adds to `pool`, which must have room for every attempt, the layouts without a clash. */
void batch_draw(const BatchTable *table, const BatchSpec *spec, int attempts, Rng *rng, Pool *pool);
