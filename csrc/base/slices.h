/* Bit slicing: a vector holds one bit of each of many games, so that one instruction serves them
 * all. A game's place in the vector is its lane. */
#pragma once

#include "base/bitboard.h"

enum { SLICE_LANES = 8 * WIDEST_BYTES, SLICE_WORDS = SLICE_LANES / WORD_BITS };

typedef uint64_t Slice __attribute__((vector_size(WIDEST_BYTES)));

/* Small arrays of slices stay in registers only if the loops over them are unrolled early. */
#define FOR_UNROLLED _Pragma("GCC unroll 8") for

#define NO_LANES ((Slice){0})

/* Writes the lanes to `list` in rising order and returns how many there are. */
ALWAYS_INLINE int slice_list(Slice lanes, uint16_t *list) {
    int count = 0;
    for (int word = 0; word < SLICE_WORDS; word++)
        for (uint64_t bits = lanes[word]; bits; bits &= bits - 1)
            list[count++] = (uint16_t)(word * WORD_BITS + __builtin_ctzll(bits));
    return count;
}

/* Transposes eight slices into a byte for each lane, to be read with `slice_byte`. */
ALWAYS_INLINE void slices_to_bytes(const Slice bits[8], Slice bytes[8]) {
    for (int k = 0; k < 8; k++) {
        bytes[k] = NO_LANES;
        FOR_UNROLLED (int bit = 0; bit < 8; bit++)
            bytes[k] |= (bits[bit] >> k & UINT64_C(0x0101010101010101)) << bit;
    }
}

ALWAYS_INLINE uint8_t slice_byte(const Slice bytes[8], unsigned lane) {
    return ((const uint8_t *)&bytes[lane % 8])[lane / 8];
}

ALWAYS_INLINE void slice_set(Slice *slice, unsigned lane, bool value) {
    uint64_t *word = (uint64_t *)slice + lane / WORD_BITS, bit = UINT64_C(1) << lane % WORD_BITS;
    *word = (*word & ~bit) | (value ? bit : 0);
}

ALWAYS_INLINE bool slice_has(const Slice *slice, unsigned lane) {
    return ((const uint64_t *)slice)[lane / WORD_BITS] >> lane % WORD_BITS & 1;
}

/* Adds one, in these lanes, to a unary count of up to `most`: `over[n]` is set if it is above n. */
ALWAYS_INLINE void slice_tally(Slice *over, int most, Slice lanes) {
    FOR_UNROLLED (int n = most - 1; n > 0; n--)
        over[n] |= over[n - 1] & lanes;
    over[0] |= lanes;
}

ALWAYS_INLINE Slice slice_select(Slice lanes, Slice chosen, Slice otherwise) {
    return (lanes & chosen) | (~lanes & otherwise);
}

/* A full adder: leaves the low bit of the three in `sum`, and returns the carry. */
ALWAYS_INLINE Slice slice_add(Slice *sum, Slice a, Slice b) {
#ifdef __AVX512F__
    enum { ODD = 0x96, MAJORITY = 0xE8 }; /* their truth tables */
    __m512i own = (__m512i)*sum;
    Slice carry = (Slice)_mm512_ternarylogic_epi64(own, (__m512i)a, (__m512i)b, MAJORITY);
    *sum = (Slice)_mm512_ternarylogic_epi64(own, (__m512i)a, (__m512i)b, ODD);
#else
    Slice odd = a ^ b, carry = (a & b) | (odd & *sum);
    *sum ^= odd;
#endif
    return carry;
}

ALWAYS_INLINE Slice slice_add_one(Slice *sum, Slice a) {
    Slice carry = *sum & a;
    *sum ^= a;
    return carry;
}
