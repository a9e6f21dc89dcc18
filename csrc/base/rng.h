/* The random stream: xorshift64*, seeded through SplitMix64's mixer.
 *
 * Stored runs depend on every bit made here. A change to this file, or to the layouts that a
 * placer deals, must raise STREAM_VERSION: runs are only paired when theirs are equal. */
#pragma once

#include "base/bitboard.h"

enum { STREAM_VERSION = 1 };

typedef struct {
    uint64_t state; /* never zero */
} Rng;

/* A game has one stream for each purpose, so a strategy's draws say nothing of the layout. */
typedef enum {
    STREAM_LAYOUT = 1,
    STREAM_STRATEGY = 2,
    STREAM_ADAPTIVE = 3,
    STREAM_ANSWERS = 4,
    STREAM_HEURISTICS = 16, /* and up, one for each */
    STREAM_WEIGHTINGS = 48, /* likewise */
} Purpose;

ALWAYS_INLINE uint64_t rng_mix(uint64_t bits) {
    bits += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

ALWAYS_INLINE Rng rng_for(uint64_t seed, Purpose purpose, uint64_t game) {
    uint64_t state = rng_mix(rng_mix(rng_mix(seed) + purpose) + game);
    return (Rng){state ? state : 1};
}

#define RNG_MULTIPLIER UINT64_C(0x2545F4914F6CDD1D)

ALWAYS_INLINE uint64_t rng_next(Rng *rng) {
    uint64_t state = rng->state;
    state ^= state >> 12;
    state ^= state << 25;
    state ^= state >> 27;
    rng->state = state;
    return state * RNG_MULTIPLIER;
}

/* Exactly uniform on [0, bound), by Lemire's multiply-and-reject. */
ALWAYS_INLINE int rng_below(Rng *rng, int bound) {
    assert(bound > 0);
    uint32_t range = (uint32_t)bound;
    for (;;) {
        /* The high half of xorshift64* is the better one. */
        uint64_t product = (rng_next(rng) >> 32) * range;
        if (__builtin_expect((uint32_t)product >= range, 1) || (uint32_t)product >= -range % range)
            return (int)(product >> 32);
    }
}

/* Uniform on [0, 1). */
ALWAYS_INLINE double rng_fraction(Rng *rng) { return (double)(rng_next(rng) >> 11) * 0x1p-53; }

/* Draws nothing when the outcome is certain, so `mistakes=0` plays as if it were not there. */
ALWAYS_INLINE bool rng_chance(Rng *rng, double chance) {
    return chance >= 1 || (chance > 0 && rng_fraction(rng) < chance);
}

ALWAYS_INLINE Cell rng_cell(Rng *rng, Bitboard cells) {
    return bb_nth(cells, rng_below(rng, bb_count(cells)));
}
