/* Vectors of 16-bit numbers, as wide as the build allows. */
#pragma once

#include "base/bitboard.h"

enum { SHORT_LANES = VECTOR_BYTES / sizeof(uint16_t) };

typedef uint16_t Shorts __attribute__((vector_size(VECTOR_BYTES), aligned(2), may_alias));

typedef int16_t SignedShorts __attribute__((vector_size(VECTOR_BYTES)));

/* Each product over 2^15, rounded to the nearest. No factor may be INT16_MIN. */
ALWAYS_INLINE SignedShorts shorts_times(SignedShorts a, SignedShorts b) {
#ifdef __AVX2__
    return __builtin_ia32_pmulhrsw256(a, b);
#elif defined(__aarch64__)
    return (SignedShorts)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
#else
    for (int lane = 0; lane < SHORT_LANES; lane++)
        a[lane] = (int16_t)(((a[lane] * b[lane] >> 14) + 1) >> 1);
    return a;
#endif
}

/* Each of `values` whose lane of `flags` is not zero, and zero for the others. */
ALWAYS_INLINE Shorts shorts_where(Shorts flags, Shorts values) {
    return values & ~(Shorts)(flags == 0);
}

/* The same, in one instruction. No flag may have its top bit set. */
ALWAYS_INLINE Shorts shorts_where_positive(Shorts flags, Shorts values) {
#ifdef __AVX2__
    typedef short Signed __attribute__((vector_size(VECTOR_BYTES)));
    return (Shorts)__builtin_ia32_psignw256((Signed)values, (Signed)flags);
#else
    return shorts_where(flags, values);
#endif
}

/* A bit for each lane that is zero. */
ALWAYS_INLINE uint32_t shorts_zeros(Shorts values) {
#ifdef __AVX2__
    typedef char Bytes __attribute__((vector_size(VECTOR_BYTES)));
    return __builtin_ia32_pext_si((uint32_t)__builtin_ia32_pmovmskb256((Bytes)(values == 0)),
                                  0x55555555);
#elif defined(__aarch64__)
    return vaddvq_u16((uint16x8_t)(values == 0) & (uint16x8_t){1, 2, 4, 8, 16, 32, 64, 128});
#else
    typedef uint64_t Halves __attribute__((vector_size(VECTOR_BYTES)));
    Halves bits = (Halves)((Shorts)(values == 0) & (Shorts){1, 2, 4, 8, 16, 32, 64, 128});
    return (uint32_t)((bits[0] | bits[1]) * UINT64_C(0x0001000100010001) >> 48);
#endif
}

/* The same for two vectors, the second's bits after the first's. */
ALWAYS_INLINE uint32_t shorts_zeros_of_two(Shorts first, Shorts second) {
#ifdef __AVX2__
    typedef short Signed __attribute__((vector_size(VECTOR_BYTES)));
    typedef long long Quarters __attribute__((vector_size(VECTOR_BYTES)));
    typedef char Bytes __attribute__((vector_size(VECTOR_BYTES)));
    Quarters packed = (Quarters)__builtin_ia32_packsswb256((Signed)first, (Signed)second);
    return (uint32_t)__builtin_ia32_pmovmskb256((Bytes)__builtin_ia32_permdi256(packed, 0xD8) == 0);
#else
    return shorts_zeros(first) | shorts_zeros(second) << SHORT_LANES;
#endif
}

/* An optimisation barrier. If GCC is free to regroup the sum, it runs out of registers. */
ALWAYS_INLINE Shorts shorts_barrier(Shorts sum) {
#ifdef __AVX2__
    __asm__ volatile("" : "+x"(sum));
#elif defined(__aarch64__)
    __asm__ volatile("" : "+w"(sum));
#endif
    return sum;
}
