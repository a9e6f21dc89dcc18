/* Loops over arrays of floats that vectorise, yet give the same bits on every processor: each sum
 * is made in FLOAT_LANES parts, whatever the width of the vectors. Counts are multiples of that. */
#pragma once

#include "base/bitboard.h"

enum { FLOAT_LANES = 8 };

/* Those of base/natives.h. */
enum { NATIVE_LANES = WIDEST_BYTES / 4 > FLOAT_LANES ? WIDEST_BYTES / 4 : FLOAT_LANES };

/* The mask shows the compiler that `count` is a multiple, so it emits no scalar tail loop. */
#define EACH_FLOAT(i, count) for (int i = 0; i < ((count) & -FLOAT_LANES); i++)

ALWAYS_INLINE float larger(float a, float b) { return a > b ? a : b; }
ALWAYS_INLINE float smaller(float a, float b) { return a < b ? a : b; }

typedef float Floats __attribute__((vector_size(4 * FLOAT_LANES), aligned(4), may_alias));

typedef int32_t Masks __attribute__((vector_size(sizeof(Floats)), may_alias));

/* For an array that is read in vectors, so that none of them straddles two cache lines. */
#define FLOAT_ALIGNED _Alignas(4 * NATIVE_LANES)

/* The vector that starts at an address, and a loop over the starts of those that hold `count`. */
#define FLOATS_AT(address) (*(Floats *)(address))
#define EACH_FLOAT_VECTOR(first, count)                                                            \
    for (int first = 0, first##_end = (count); first < first##_end; first += FLOAT_LANES)

ALWAYS_INLINE Floats floats_of(float value) { return value - (Floats){0}; }

ALWAYS_INLINE float floats_total(Floats parts) {
    typedef float Half __attribute__((vector_size(sizeof(Floats) / 2)));
    union {
        Floats whole;
        Half halves[2];
    } split = {parts};
    Half half = split.halves[0] + split.halves[1];
    half += (Half){half[2], half[3], half[2], half[3]};
    return half[0] + half[1];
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
#ifdef __AVX512F__
    __m512 most = _mm512_setzero_ps();
    for (int i = 0; i < count; i += NATIVE_LANES) {
        __mmask16 lanes = count - i < NATIVE_LANES ? 0xFF : 0xFFFF;
        most = _mm512_max_ps(most, _mm512_maskz_loadu_ps(lanes, values + i));
    }
    return _mm512_reduce_max_ps(most);
#else
    typedef int32_t Bits __attribute__((may_alias));
    union {
        int32_t bits;
        float value;
    } highest = {0};
    EACH_FLOAT (i, count)
        highest.bits =
            ((const Bits *)values)[i] > highest.bits ? ((const Bits *)values)[i] : highest.bits;
    return highest.value;
#endif
}

/* Returns 1 / `value`, or zero if `value` is about zero. */
ALWAYS_INLINE float inverse(float value) { return value > 1e-20f ? 1 / value : 0; }

ALWAYS_INLINE int whole_floats(int count) { return (count + FLOAT_LANES - 1) & -FLOAT_LANES; }

/* A bit for each of `values` that is at least `lowest`. */
ALWAYS_INLINE uint32_t floats_from(Floats values, float lowest) {
#ifdef __AVX2__
    return (uint32_t)__builtin_ia32_movmskps256((Floats)(values >= lowest));
#elif defined(__aarch64__)
    const float32x4x2_t halves = vld1q_f32_x2((const float *)&values);
    const uint32x4_t bits = {1, 2, 4, 8};
    return vaddvq_u32((vcgeq_f32(halves.val[0], vdupq_n_f32(lowest)) & bits) |
                      (vcgeq_f32(halves.val[1], vdupq_n_f32(lowest)) & bits << 4));
#else
    uint32_t bits = 0;
    for (int i = 0; i < FLOAT_LANES; i++)
        bits |= values[i] >= lowest ? 1u << i : 0;
    return bits;
#endif
}

/* The cells whose value is at least `lowest`. Of BOARD_BITS values, only `lanes` need be set. */
static inline Bitboard cells_from(const float *values, int lanes, float lowest) {
    uint64_t words[BOARD_WORDS];
    for (int word = 0; word < BOARD_WORDS; word++) {
        uint64_t bits = 0;
#ifdef __AVX512F__
        for (int bit = 0; bit < WORD_BITS; bit += NATIVE_LANES) {
            __m512 own = _mm512_loadu_ps(values + word * WORD_BITS + bit);
            bits |= (uint64_t)_mm512_cmp_ps_mask(own, _mm512_set1_ps(lowest), _CMP_GE_OS) << bit;
        }
        int wanted = whole_floats(lanes) - word * WORD_BITS;
        bits = wanted > 0 ? _bzhi_u64(bits, (unsigned)wanted) : 0;
#else
        for (int bit = 0; bit < WORD_BITS && word * WORD_BITS + bit < lanes; bit += FLOAT_LANES)
            bits |= (uint64_t)floats_from(FLOATS_AT(values + word * WORD_BITS + bit), lowest)
                    << bit;
#endif
        words[word] = bits;
    }
    return bb_gather(words, 1);
}

/* For each byte, all ones in the lanes of its set bits. */
extern const Masks BYTE_MASKS[256];

/* Each of `values` whose bit is set in `byte`, and zero for the others. */
ALWAYS_INLINE Floats floats_where(uint8_t byte, Floats values) {
    return (Floats)(BYTE_MASKS[byte] & (Masks)values);
}

/* The bits of the FLOAT_LANES cells from `first`, which is a multiple of that. */
ALWAYS_INLINE uint8_t bb_byte(const Bitboard *cells, Cell first) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the lowest cells come first");
    return ((const uint8_t *)cells)[(unsigned)first / FLOAT_LANES];
}

ALWAYS_INLINE Floats floats_larger(Floats a, Floats b) {
#ifdef __AVX2__
    return __builtin_ia32_maxps256(a, b);
#else
    for (int i = 0; i < FLOAT_LANES; i++)
        a[i] = larger(a[i], b[i]);
    return a;
#endif
}

ALWAYS_INLINE Floats floats_smaller(Floats a, Floats b) {
#ifdef __AVX2__
    return __builtin_ia32_minps256(a, b);
#else
    for (int i = 0; i < FLOAT_LANES; i++)
        a[i] = smaller(a[i], b[i]);
    return a;
#endif
}

ALWAYS_INLINE Floats floats_size(Floats values) { return (Floats)((Masks)values & INT32_MAX); }

/* The values at these places in `a` and `b` together. GCC has Clang's way only from version 12. */
#ifdef __clang__
#define FLOATS_PICKED(a, b, ...) ((Floats)__builtin_shufflevector(a, b, __VA_ARGS__))
#else
#define FLOATS_PICKED(a, b, ...) ((Floats)__builtin_shuffle(a, b, (Masks){__VA_ARGS__}))
#endif

ALWAYS_INLINE float floats_maximum(Floats values) {
    values = floats_larger(values, FLOATS_PICKED(values, values, 4, 5, 6, 7, 0, 1, 2, 3));
    values = floats_larger(values, FLOATS_PICKED(values, values, 2, 3, 0, 1, 6, 7, 4, 5));
    return larger(values[0], values[1]);
}

/* The maxima of FLOAT_LANES vectors, in their order. */
ALWAYS_INLINE Floats floats_highest_of_each(const Floats *vectors) {
    Floats pairs[4], fours[2];
    for (int i = 0; i < 4; i++) {
        Floats a = vectors[2 * i], b = vectors[2 * i + 1];
        pairs[i] = floats_larger(FLOATS_PICKED(a, b, 0, 8, 1, 9, 4, 12, 5, 13),
                                 FLOATS_PICKED(a, b, 2, 10, 3, 11, 6, 14, 7, 15));
    }
    for (int i = 0; i < 2; i++) {
        Floats a = pairs[2 * i], b = pairs[2 * i + 1];
        fours[i] = floats_larger(FLOATS_PICKED(a, b, 0, 1, 8, 9, 4, 5, 12, 13),
                                 FLOATS_PICKED(a, b, 2, 3, 10, 11, 6, 7, 14, 15));
    }
    return floats_larger(FLOATS_PICKED(fours[0], fours[1], 0, 1, 2, 3, 8, 9, 10, 11),
                         FLOATS_PICKED(fours[0], fours[1], 4, 5, 6, 7, 12, 13, 14, 15));
}

/* Two to the power of each value, which must not be positive, within a part in 300. */
ALWAYS_INLINE Floats floats_exp2(Floats powers) {
    Floats above = floats_larger(powers, (Floats){0} - 60) + 127;
    Masks whole = __builtin_convertvector(above, Masks);
    Floats part = above - __builtin_convertvector(whole, Floats);
    return (Floats)(whole << 23) * (1 + part * (0.66f + 0.34f * part));
}
