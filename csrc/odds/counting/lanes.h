/* A whole number for each cell, held in vectors. Arithmetic wraps, which is harmless: a lane holds
 * any product of two candidate counts, and only such results are read. */
#pragma once

#include "base/natives.h"

#if BOARD_BITS == 128
typedef uint16_t Lane;
#else
typedef uint32_t Lane;
#endif

enum { LANES = WIDEST_BYTES / sizeof(Lane), LANE_VECTORS = BOARD_BITS / LANES };

typedef Lane Lanes __attribute__((vector_size(WIDEST_BYTES), aligned(sizeof(Lane)), may_alias));

#define EACH_VECTOR(v) _Pragma("GCC unroll 8") for (int v = 0; v < LANE_VECTORS; v++)

typedef struct {
    _Alignas(WIDEST_BYTES) Lanes at[LANE_VECTORS];
} Grid;

/* A grid between margins of zeros, so that it can be read shifted by up to a whole board. */
typedef struct {
    Grid before, grid, after;
} PaddedGrid;

/* Vector `v` of the values that lie `offset` cells further on. */
ALWAYS_INLINE Lanes lanes_ahead(const PaddedGrid *padded, int v, int offset) {
    return *(const Lanes *)((const Lane *)padded + BOARD_BITS + v * LANES + offset);
}

/* Vector `v` of a grid with all bits set on `cells`, and zero elsewhere. */
ALWAYS_INLINE Lanes lanes_of(const Bitboard *cells, int v) {
#ifdef __AVX512F__
    return (Lanes)_mm512_movm_epi16((__mmask32)((*cells)[v / 2] >> v % 2 * LANES));
#else
    Lanes bits;
    for (int lane = 0; lane < LANES; lane++)
        bits[lane] = (Lane)(1u << lane);
    Lane chunk = (Lane)((*cells)[v * LANES / WORD_BITS] >> v * LANES % WORD_BITS);
    return (Lanes)((bits & chunk) == bits);
#endif
}

ALWAYS_INLINE Lane lanes_sum(Lanes lanes) {
    Lane sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum = (Lane)(sum + lanes[lane]);
    return sum;
}
