/* Loops over arrays of floats that vectorise, yet give the same bits on every processor: each sum
 * is made in FLOAT_LANES parts, whatever the width of the vectors. Counts are multiples of that. */
#pragma once

#include "base/bitboard.h"

enum { FLOAT_LANES = 8 };

/* The mask shows the compiler that `count` is a multiple, so it emits no scalar tail loop. */
#define EACH_FLOAT(i, count) for (int i = 0; i < ((count) & -FLOAT_LANES); i++)

ALWAYS_INLINE float larger(float a, float b) { return a > b ? a : b; }
ALWAYS_INLINE float smaller(float a, float b) { return a < b ? a : b; }

typedef float Floats __attribute__((vector_size(4 * FLOAT_LANES), aligned(4), may_alias));

ALWAYS_INLINE float floats_total(Floats parts) {
    return ((parts[0] + parts[4]) + (parts[2] + parts[6])) +
           ((parts[1] + parts[5]) + (parts[3] + parts[7]));
}

ALWAYS_INLINE float floats_sum(const float *values, int count) {
    Floats parts = {0};
    for (int i = 0; i < count; i += FLOAT_LANES)
        parts += *(const Floats *)(values + i);
    return floats_total(parts);
}

ALWAYS_INLINE float floats_dot(const float *a, const float *b, int count) {
    Floats parts = {0};
    for (int i = 0; i < count; i += FLOAT_LANES)
        parts += *(const Floats *)(a + i) * *(const Floats *)(b + i);
    return floats_total(parts);
}

/* Returns the maximum. No value may be negative: their bits then sort as integers, which
 * vectorise. */
ALWAYS_INLINE float floats_highest(const float *values, int count) {
    typedef int32_t Bits __attribute__((may_alias));
    union {
        int32_t bits;
        float value;
    } highest = {0};
    EACH_FLOAT (i, count)
        highest.bits =
            ((const Bits *)values)[i] > highest.bits ? ((const Bits *)values)[i] : highest.bits;
    return highest.value;
}

/* Returns 1 / `value`, or zero if `value` is about zero. */
ALWAYS_INLINE float inverse(float value) { return value > 1e-20f ? 1 / value : 0; }

ALWAYS_INLINE int whole_floats(int count) { return (count + FLOAT_LANES - 1) & -FLOAT_LANES; }

/* The cells whose value is at least `lowest`. */
static inline Bitboard cells_from(const float *values, int lanes, float lowest) {
    uint64_t words[BOARD_WORDS] = {0};
    for (int first = 0; first < lanes; first += FLOAT_LANES) {
        uint32_t bits = 0;
        for (int i = 0; i < FLOAT_LANES; i++)
            bits |= values[first + i] >= lowest ? 1u << i : 0;
        words[first / WORD_BITS] |= (uint64_t)bits << first % WORD_BITS;
    }
    return bb_gather(words, 1);
}

typedef int32_t Masks __attribute__((vector_size(sizeof(Floats))));

/* Each of `values` whose bit is set in `byte`, and zero for the others. */
ALWAYS_INLINE Floats floats_where(uint8_t byte, Floats values) {
    const Masks bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return (Floats)(-(bits & byte) >> 31 & (Masks)values);
}

/* The bits of the FLOAT_LANES cells from `first`, which is a multiple of that. */
ALWAYS_INLINE uint8_t bb_byte(Bitboard cells, Cell first) {
    return (uint8_t)(cells[first / WORD_BITS] >> first % WORD_BITS);
}

ALWAYS_INLINE Floats floats_larger(Floats a, Floats b) {
    Masks more = a > b;
    return (Floats)((more & (Masks)a) | (~more & (Masks)b));
}

ALWAYS_INLINE Floats floats_smaller(Floats a, Floats b) { return -floats_larger(-a, -b); }

/* Two to the power of each value, which must not be positive, within a part in 300. */
ALWAYS_INLINE Floats floats_exp2(Floats powers) {
    Floats above = floats_larger(powers, (Floats){0} - 60) + 127;
    Masks whole = __builtin_convertvector(above, Masks);
    Floats part = above - __builtin_convertvector(whole, Floats);
    return (Floats)(whole << 23) * (1 + part * (0.66f + 0.34f * part));
}
