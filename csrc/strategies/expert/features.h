/* The input features of `expert`'s policy network, for a position and each cell on its shortlist.
 *
 * The features are scaled to be about 1 at most. A change to any of them needs `make tune`. */
#pragma once

#include "strategies/expert/cell_chances.h"
#include "strategies/expert/chances.h"
#include "strategies/expert/network.h"
#include "strategies/expert/plan.h"

enum {
    CELL_LIKELIEST, /* the chance of a hit, against the best cell's */
    CELL_HIT,
    CELL_DAMAGED,        /* the chance of hitting a damaged ship */
    CELL_DAMAGED_SHORT,  /* the same, for the first class */
    CELL_DAMAGED_LENGTH, /* the same, weighted by length */
    CELL_SINKS,
    CELL_FREE,                               /* by class: the chance of hitting a free ship */
    CELL_FREE_SHARE = CELL_FREE + CLASSES,   /* the same, against the class's best cell */
    CELL_URGENT = CELL_FREE_SHARE + CLASSES, /* all classes, the slowest to find counting most */
    CELL_BALANCE,                            /* between ships across and ships down */
    CELL_OPEN_SIDES,
    CELL_CLOSED_CORNERS,
    CELL_EDGE,
    CELL_COVER_ALWAYS,
    CELL_COVER_NEVER,
    CELL_SHORT_LATTICE,                          /* two features: see lattices.h */
    CELL_LONG_LATTICES = CELL_SHORT_LATTICE + 2, /* those two for each of its two lattices */
    CELL_PLAN = CELL_LONG_LATTICES + 4,          /* see plan.h */
    CELL_FEATURES = CELL_PLAN + PLAN_FEATURES
};

/* Where rings matter, these replace the features of the long lattices. */
enum {
    CELL_SINGLE = CELL_LONG_LATTICES, /* the chance of hitting a ship of one cell */
    CELL_RING,                        /* of lying in the ring of a longer ship */
    CELL_DAMAGED_RING,                /* in that of a damaged one */
    CELL_HIT_OR_RING,                 /* of a hit, were it one or the other */
};

enum {
    POSITION_ONE,
    POSITION_AFLOAT, /* by class, as are the next four */
    POSITION_FREE = POSITION_AFLOAT + CLASSES,
    POSITION_SHORTEST = POSITION_FREE + CLASSES,
    POSITION_BEST_CHANCE = POSITION_SHORTEST + CLASSES,
    POSITION_CANDIDATES = POSITION_BEST_CHANCE + CLASSES,
    POSITION_ONE_LEFT = POSITION_CANDIDATES + CLASSES,
    POSITION_TWO_LEFT,
    POSITION_A_HIT,
    POSITION_HITS,
    POSITION_LIKELIEST,
    POSITION_COVER,
    POSITION_SHORT_LATTICE,
    POSITION_LONG_LATTICE,
    POSITION_LONGEST_SEARCH,
    POSITION_UNHIT,
    POSITION_LIVE,
    POSITION_FEATURES,
    /* Where rings matter: the ships of one cell afloat, and the live cells in no ring or ship. */
    POSITION_SINGLES = POSITION_LONG_LATTICE,
    POSITION_OPEN_WATER = POSITION_SHORT_LATTICE,
};

_Static_assert(CELL_FEATURES == (int)WIDTH && POSITION_FEATURES == (int)WIDTH, "one width for all");

enum { BOARD_VECTORS = BOARD_BITS / NATIVE_LANES };

typedef struct {
    float position[WIDTH];
    Bitboard shortlist;
    bool sure_hit; /* then that cell is the whole shortlist, and no feature is set */
    uint32_t used; /* a bit for each feature of a cell that is set; the others stand for zeros */
    int vector_count, vectors[BOARD_VECTORS]; /* those of `maps` with a cell on the shortlist */
    FLOAT_ALIGNED Natives maps[BOARD_VECTORS][WIDTH];
} ExpertFeatures;

/* Writes the features of a cell on the shortlist. */
ALWAYS_INLINE void cell_features(const ExpertFeatures *inputs, Cell cell, float *features) {
    const float *own =
        (const float *)inputs->maps[(unsigned)cell / NATIVE_LANES] + (unsigned)cell % NATIVE_LANES;
    EACH_LAYER_VECTOR (v) {
        Natives values;
        for (int i = 0; i < NATIVE_LANES; i++)
            values[i] = own[(v * NATIVE_LANES + i) * NATIVE_LANES];
        LAYER_AT(features, v) =
            natives_where((NativeBits)(inputs->used >> v * NATIVE_LANES), values);
    }
}

typedef struct {
    Chances chances;
    CellChances cell;
    Lattices lattices;
    Plan plan;
    float sides[BOARD_BITS], corners[BOARD_BITS]; /* how many of each a cell has on the board */
    PlacementSet matching;                        /* of the last vertex cover */
    FloatGrid live, live_beside;                  /* working space */
} FeatureExtractor;

/* `extractor` must start as zeros. False when out of memory. Either way, extractor_free releases
 * it.
 */
bool extractor_init(FeatureExtractor *extractor, const Rules *rules);
void extractor_free(FeatureExtractor *extractor);

/* False when the position's chances cannot be found. */
bool extract_features(FeatureExtractor *extractor, const Position *position,
                      ExpertFeatures *inputs);
