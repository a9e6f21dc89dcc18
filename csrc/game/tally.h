/* Counts and picks from a Bows that lies in memory, for the fastest loops. Reading its words from
 * there is quicker than taking a vector apart. */
#pragma once

#include "base/memory.h"
#include "game/rules.h"

enum { BOWS_WORDS = DIRECTIONS * BOARD_WORDS };

typedef struct {
    const uint64_t *words;
    uint32_t before[BOWS_WORDS], count; /* placements in the words before each, and in all */
} Tally;

ALWAYS_INLINE void tally_bows(const Bows *bows, Tally *tally) {
    tally->words = held(bows), tally->count = 0;
    for (int word = 0; word < BOWS_WORDS; word++) {
        tally->before[word] = tally->count;
        tally->count += (uint32_t)__builtin_popcountll(tally->words[word]);
    }
}

/* The placement with `rank` others below it, counted from the first of its size. */
ALWAYS_INLINE size_t tally_nth(const Tally *tally, uint32_t rank) {
    size_t word = BOWS_WORDS - 1;
    for (int later = 1; later < BOWS_WORDS; later++)
        word -= rank < tally->before[later];
    return word * WORD_BITS +
           (unsigned)word_nth(tally->words[word], (int)(rank - tally->before[word]));
}
