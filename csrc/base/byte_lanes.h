/* AVX-512 vectors that hold one byte of each of 64 games. */
#pragma once

#include "base/rng_lanes.h"

enum { BYTE_LANES = 64, STREAM_VECTORS = BYTE_LANES / WORD_LANES };

typedef uint8_t Bytes __attribute__((vector_size(BYTE_LANES), may_alias));
typedef uint64_t ByteLanes; /* a bit for each */

/* An array of vectors stays in registers only if the loops over it are unrolled early. */
#define EACH_UNROLLED(i, count) _Pragma("GCC unroll 24") for (int i = 0; i < (count); i++)

/* The lanes whose streams are in one vector of Words. */
ALWAYS_INLINE uint8_t lanes_of_vector(ByteLanes lanes, int vector) {
    return (uint8_t)(lanes >> vector * WORD_LANES);
}

ALWAYS_INLINE ByteLanes bytes_from(Bytes values, Bytes lowest) {
    return _mm512_cmpge_epu8_mask((__m512i)values, (__m512i)lowest);
}

ALWAYS_INLINE Bytes bytes_where(ByteLanes lanes, Bytes chosen, Bytes otherwise) {
    return (Bytes)_mm512_mask_mov_epi8((__m512i)otherwise, lanes, (__m512i)chosen);
}

ALWAYS_INLINE Bytes bytes_count_bits(Bytes values) {
    return (Bytes)_mm512_popcnt_epi8((__m512i)values);
}

/* `bits & ~(a & b)`, which GCC would not make one instruction. */
ALWAYS_INLINE Bytes bytes_without_both(Bytes bits, Bytes a, Bytes b) {
    return (Bytes)_mm512_ternarylogic_epi64((__m512i)bits, (__m512i)a, (__m512i)b, 0x70);
}

ALWAYS_INLINE Bytes bytes_look_up(Bytes table, Bytes indexes) {
    return (Bytes)_mm512_permutexvar_epi8((__m512i)indexes, (__m512i)table);
}

ALWAYS_INLINE Bytes bytes_look_up_in_two(Bytes first, Bytes second, Bytes indexes) {
    return (Bytes)_mm512_permutex2var_epi8((__m512i)first, (__m512i)indexes, (__m512i)second);
}

ALWAYS_INLINE Bytes bytes_look_up_in_three(const Bytes *table, Bytes indexes) {
    return bytes_where(_mm512_movepi8_mask((__m512i)indexes), bytes_look_up(table[2], indexes),
                       bytes_look_up_in_two(table[0], table[1], indexes));
}

/* As rng_lanes_below, for a `bound` under 256. Only the streams of `lanes` advance. `after` may
 * be `before`. */
ALWAYS_INLINE Bytes rng_bytes_below(const Words *before, Words *after, ByteLanes lanes, int bound,
                                    bool *doubtful) {
    enum { LOW_HALVES = 0x5555 };
    Bytes products[STREAM_VECTORS];
    __m512i least = _mm512_set1_epi32(-1);
    EACH_UNROLLED (i, STREAM_VECTORS) {
        Words next = before[i];
        products[i] = (Bytes)rng_lanes_times(&next, bound);
        least = _mm512_min_epu32(least, (__m512i)products[i]);
        after[i] = (Words)_mm512_mask_mov_epi64((__m512i)before[i], lanes_of_vector(lanes, i),
                                                (__m512i)next);
    }
    *doubtful |= _mm512_mask_cmplt_epu32_mask(LOW_HALVES, least, _mm512_set1_epi32(bound)) != 0;
    /* A result is the fifth byte of its product. */
    Bytes fifths = (Bytes)_mm512_set4_epi64(0x7C746C645C544C44, 0x3C342C241C140C04,
                                            0x7C746C645C544C44, 0x3C342C241C140C04);
    __m512i results = (__m512i)bytes_look_up_in_two(products[0], products[1], fifths);
    EACH_UNROLLED (i, STREAM_VECTORS / 2 - 1)
        results = _mm512_mask_mov_epi64(
            results, (uint8_t)(0xC << 2 * i),
            (__m512i)bytes_look_up_in_two(products[2 * i + 2], products[2 * i + 3], fifths));
    return (Bytes)results;
}
