/* Several random streams side by side, each of which draws just what it would alone. */
#pragma once

#include "base/rng.h"

enum { WORD_LANES = WIDEST_BYTES / sizeof(uint64_t) };

typedef uint64_t Words __attribute__((vector_size(WIDEST_BYTES), aligned(8), may_alias));

ALWAYS_INLINE bool words_any(Words words) {
    uint64_t any = 0;
    for (int lane = 0; lane < WORD_LANES; lane++)
        any |= words[lane];
    return any != 0;
}

/* The product of the low half of each word and `factor`. */
ALWAYS_INLINE Words low_halves_times(Words words, uint32_t factor) {
#if defined(__AVX512F__)
    return (Words)_mm512_mul_epu32((__m512i)words, _mm512_set1_epi64(factor));
#elif defined(__AVX2__)
    typedef int Halves __attribute__((vector_size(WIDEST_BYTES)));
    return (Words)__builtin_ia32_pmuludq256((Halves)words, (Halves)((Words){0} + factor));
#elif defined(__aarch64__)
    return (Words)vmull_n_u32(vmovn_u64((uint64x2_t)words), factor);
#else
    return (words & UINT32_MAX) * factor;
#endif
}

/* The product that rng_below takes its result from. */
ALWAYS_INLINE Words rng_lanes_times(Words *states, int bound) {
    *states ^= *states >> 12;
    *states ^= *states << 25;
    *states ^= *states >> 27;
#ifdef __AVX512F__
    Words high_half = *states * RNG_MULTIPLIER >> 32;
#else
    uint32_t low = (uint32_t)RNG_MULTIPLIER, high = (uint32_t)(RNG_MULTIPLIER >> 32);
    Words high_half = (low_halves_times(*states, low) >> 32) + low_halves_times(*states, high) +
                      low_halves_times(*states >> 32, low);
#endif
    return low_halves_times(high_half, (uint32_t)bound);
}

/* As rng_below, but that may draw again, about once in 2^32 / `bound` calls. If it may have, this
 * sets a bit of `doubtful`, and the draws are to be made one by one. */
ALWAYS_INLINE Words rng_lanes_below(Words *states, int bound, Words *doubtful) {
    Words product = rng_lanes_times(states, bound);
    *doubtful |= ((product & UINT32_MAX) - (uint32_t)bound) >> 63;
    return product >> 32;
}
