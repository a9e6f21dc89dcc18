/* Floats in the widest vectors that the build has, for loops in which no lane depends on another.
 *
 * Only AVX-512 makes them wider than Floats. A loop over the cells then goes further past the last
 * one, so no result may depend on the lanes beyond the board. */
#pragma once

#include "base/floats.h"

typedef float Natives __attribute__((vector_size(4 * NATIVE_LANES), aligned(4), may_alias));
typedef int32_t NativeMasks __attribute__((vector_size(sizeof(Natives)), may_alias));

#define NATIVES_AT(address) (*(Natives *)(address))
#define EACH_NATIVE_VECTOR(first, count)                                                           \
    for (int first = 0, first##_end = (count); first < first##_end; first += NATIVE_LANES)

/* Each function is as the one of that name for Floats. */
ALWAYS_INLINE Natives natives_of(float value) { return value - (Natives){0}; }

#ifdef __AVX512F__
typedef uint16_t __attribute__((may_alias)) NativeBits;

ALWAYS_INLINE NativeMasks native_masks(NativeBits bits) {
    return (NativeMasks)_mm512_movm_epi32(bits);
}
ALWAYS_INLINE Natives natives_larger(Natives a, Natives b) { return _mm512_max_ps(a, b); }
ALWAYS_INLINE Natives natives_smaller(Natives a, Natives b) { return _mm512_min_ps(a, b); }
ALWAYS_INLINE Natives natives_size(Natives values) { return _mm512_abs_ps(values); }
ALWAYS_INLINE Natives natives_where(NativeBits bits, Natives values) {
    return _mm512_maskz_mov_ps(bits, values);
}
ALWAYS_INLINE uint32_t natives_from(Natives values, float lowest) {
    return _mm512_cmp_ps_mask(values, natives_of(lowest), _CMP_GE_OS);
}

/* An unaligned load would cross a cache line, and wait for two stores to be done. */
ALWAYS_INLINE Natives natives_ahead(const float *aligned, int offset) {
    const NativeMasks lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int past = offset & (NATIVE_LANES - 1);
    const float *before = aligned + offset - past;
    if (__builtin_constant_p(past) && past == 0)
        return NATIVES_AT(before);
    return _mm512_permutex2var_ps(NATIVES_AT(before), (__m512i)(lanes + past),
                                  NATIVES_AT(before + (past ? NATIVE_LANES : 0)));
}
#else
typedef uint8_t NativeBits;

ALWAYS_INLINE Natives natives_ahead(const float *aligned, int offset) {
    return NATIVES_AT(aligned + offset);
}

ALWAYS_INLINE NativeMasks native_masks(NativeBits bits) { return BYTE_MASKS[bits]; }
ALWAYS_INLINE Natives natives_larger(Natives a, Natives b) { return floats_larger(a, b); }
ALWAYS_INLINE Natives natives_smaller(Natives a, Natives b) { return floats_smaller(a, b); }
ALWAYS_INLINE Natives natives_size(Natives values) { return floats_size(values); }
ALWAYS_INLINE Natives natives_where(NativeBits bits, Natives values) {
    return floats_where(bits, values);
}
ALWAYS_INLINE uint32_t natives_from(Natives values, float lowest) {
    return floats_from(values, lowest);
}
#endif

/* The bits of the NATIVE_LANES cells from `first`, which is a multiple of that. */
ALWAYS_INLINE NativeBits bb_bits(const void *cells, Cell first) {
    return ((const NativeBits *)cells)[(unsigned)first / NATIVE_LANES];
}

typedef union {
    Natives whole;
    Floats parts[NATIVE_LANES / FLOAT_LANES];
} SplitNatives;

/* Adds `values` to `sum` as a loop over Floats would, and so with the same rounding. */
ALWAYS_INLINE Floats plus_natives(Floats sum, Natives values) {
    SplitNatives split = {values};
    for (int part = 0; part < NATIVE_LANES / FLOAT_LANES; part++)
        sum += split.parts[part];
    return sum;
}

/* Floats with the same maximum. */
ALWAYS_INLINE Floats natives_narrowed(Natives values) {
    SplitNatives split = {values};
    return NATIVE_LANES > (int)FLOAT_LANES
               ? floats_larger(split.parts[0], split.parts[NATIVE_LANES / FLOAT_LANES - 1])
               : split.parts[0];
}
