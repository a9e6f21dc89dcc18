/* A set of placements of one size, as their bows. One-cell ships only lie ACROSS. */
#pragma once

#include "base/bitboard.h"

typedef enum { ACROSS, DOWN, DIRECTIONS } Direction;

#if defined(__AVX2__) && BOARD_BITS == 128
/* Both directions fit in one vector. */
typedef long long Both __attribute__((vector_size(2 * sizeof(Bitboard)), aligned(16)));
typedef union {
    Bitboard along[DIRECTIONS];
    Both both;
} Bows;

#define BOWS_BY(a, operation, b) ((Bows){.both = (a).both operation(b).both})

ALWAYS_INLINE Bows bows_from(Bitboard across, Bitboard down) {
    return (Bows){.both = {(long long)across[0], (long long)across[1], (long long)down[0],
                           (long long)down[1]}};
}

/* As `along`, but GCC does not take it through memory. */
ALWAYS_INLINE Bitboard bows_along(Bows bows, Direction direction) {
    return (Bitboard)(direction == ACROSS ? __builtin_ia32_extract128i256(bows.both, 0)
                                          : __builtin_ia32_extract128i256(bows.both, 1));
}

ALWAYS_INLINE bool bows_any(Bows bows) { return !__builtin_ia32_ptestz256(bows.both, bows.both); }

/* Moves the marks one cell on, across or down; `width` is the board's. */
ALWAYS_INLINE Bows bows_shifted(Bows bows, int width, bool forward) {
    typedef uint64_t Words __attribute__((vector_size(sizeof(Both))));
    typedef char Bytes __attribute__((vector_size(sizeof(Both))));
    Words marks = (Words)bows.both, steps = {1, 1, (unsigned)width, (unsigned)width};
    Words below = (Words)__builtin_ia32_pshufb256(
        (Bytes)marks, (Bytes)(Both){-1, 0x0706050403020100, -1, 0x0706050403020100});
    Words above = (Words)__builtin_ia32_pshufb256(
        (Bytes)marks, (Bytes)(Both){0x0F0E0D0C0B0A0908, -1, 0x0F0E0D0C0B0A0908, -1});
    return (Bows){.both = (Both)(forward ? marks << steps | below >> (WORD_BITS - steps)
                                         : marks >> steps | above << (WORD_BITS - steps))};
}
#else
typedef struct {
    Bitboard along[DIRECTIONS];
} Bows;

#define BOWS_BY(a, operation, b)                                                                   \
    bows_from((a).along[ACROSS] operation(b).along[ACROSS],                                        \
              (a).along[DOWN] operation(b).along[DOWN])

ALWAYS_INLINE Bows bows_from(Bitboard across, Bitboard down) { return (Bows){{across, down}}; }

ALWAYS_INLINE Bitboard bows_along(Bows bows, Direction direction) { return bows.along[direction]; }

ALWAYS_INLINE bool bows_any(Bows bows) { return bb_any(bows.along[ACROSS] | bows.along[DOWN]); }

ALWAYS_INLINE Bows bows_shifted(Bows bows, int width, bool forward) {
    return forward
               ? bows_from(bb_forward(bows.along[ACROSS], 1), bb_forward(bows.along[DOWN], width))
               : bows_from(bb_back(bows.along[ACROSS], 1), bb_back(bows.along[DOWN], width));
}
#endif

#define NO_BOWS bows_from(NO_CELLS, NO_CELLS)

ALWAYS_INLINE Bows bows_and(Bows a, Bows b) { return BOWS_BY(a, &, b); }
ALWAYS_INLINE Bows bows_or(Bows a, Bows b) { return BOWS_BY(a, |, b); }
ALWAYS_INLINE Bows bows_xor(Bows a, Bows b) { return BOWS_BY(a, ^, b); }
ALWAYS_INLINE Bows bows_without(Bows a, Bows b) { return BOWS_BY(a, &~, b); }
ALWAYS_INLINE int bows_count(Bows bows) {
    return bb_count(bows.along[ACROSS]) + bb_count(bows.along[DOWN]);
}
