/* A set of placements of one size: for each direction, a bitboard of their bows.
 *
 * A ship's bow is its top or left cell. One-cell ships only lie ACROSS. */
#pragma once

#include "base/bitboard.h"

typedef enum { ACROSS, DOWN, DIRECTIONS } Direction;

#if defined(__AVX2__) && BOARD_BITS == 128
/* Both directions fit in one vector. */
typedef long long Both __attribute__((vector_size(2 * sizeof(Bitboard)), aligned(16)));
typedef union {
    Bitboard along[DIRECTIONS];
    Both both;
} PlacementSet;

#define PSET_BY(a, operation, b) ((PlacementSet){.both = (a).both operation(b).both})

ALWAYS_INLINE PlacementSet pset_from(Bitboard across, Bitboard down) {
    return (PlacementSet){.both = {(long long)across[0], (long long)across[1], (long long)down[0],
                                   (long long)down[1]}};
}

/* As `along`, but GCC does not take it through memory. */
ALWAYS_INLINE Bitboard pset_along(PlacementSet set, Direction direction) {
    return (Bitboard)(direction == ACROSS ? __builtin_ia32_extract128i256(set.both, 0)
                                          : __builtin_ia32_extract128i256(set.both, 1));
}

ALWAYS_INLINE bool pset_any(PlacementSet set) {
    return !__builtin_ia32_ptestz256(set.both, set.both);
}

/* Moves every bow one cell along its direction; `width` is the board's. */
ALWAYS_INLINE PlacementSet pset_shifted(PlacementSet set, int width, bool forward) {
    typedef uint64_t Words __attribute__((vector_size(sizeof(Both))));
    typedef char Bytes __attribute__((vector_size(sizeof(Both))));
    Words marks = (Words)set.both, steps = {1, 1, (unsigned)width, (unsigned)width};
    Words below = (Words)__builtin_ia32_pshufb256(
        (Bytes)marks, (Bytes)(Both){-1, 0x0706050403020100, -1, 0x0706050403020100});
    Words above = (Words)__builtin_ia32_pshufb256(
        (Bytes)marks, (Bytes)(Both){0x0F0E0D0C0B0A0908, -1, 0x0F0E0D0C0B0A0908, -1});
    return (PlacementSet){.both = (Both)(forward ? marks << steps | below >> (WORD_BITS - steps)
                                                 : marks >> steps | above << (WORD_BITS - steps))};
}
#else
typedef struct {
    Bitboard along[DIRECTIONS];
} PlacementSet;

#define PSET_BY(a, operation, b)                                                                   \
    pset_from((a).along[ACROSS] operation(b).along[ACROSS],                                        \
              (a).along[DOWN] operation(b).along[DOWN])

ALWAYS_INLINE PlacementSet pset_from(Bitboard across, Bitboard down) {
    return (PlacementSet){{across, down}};
}

ALWAYS_INLINE Bitboard pset_along(PlacementSet set, Direction direction) {
    return set.along[direction];
}

ALWAYS_INLINE bool pset_any(PlacementSet set) {
    return bb_any(set.along[ACROSS] | set.along[DOWN]);
}

ALWAYS_INLINE PlacementSet pset_shifted(PlacementSet set, int width, bool forward) {
    return forward ? pset_from(bb_forward(set.along[ACROSS], 1), bb_forward(set.along[DOWN], width))
                   : pset_from(bb_back(set.along[ACROSS], 1), bb_back(set.along[DOWN], width));
}
#endif

#define EMPTY_SET pset_from(NO_CELLS, NO_CELLS)

ALWAYS_INLINE PlacementSet pset_and(PlacementSet a, PlacementSet b) { return PSET_BY(a, &, b); }
ALWAYS_INLINE PlacementSet pset_or(PlacementSet a, PlacementSet b) { return PSET_BY(a, |, b); }
ALWAYS_INLINE PlacementSet pset_xor(PlacementSet a, PlacementSet b) { return PSET_BY(a, ^, b); }
ALWAYS_INLINE PlacementSet pset_without(PlacementSet a, PlacementSet b) {
    return PSET_BY(a, &~, b);
}
ALWAYS_INLINE int pset_count(PlacementSet set) {
    return bb_count(set.along[ACROSS]) + bb_count(set.along[DOWN]);
}
