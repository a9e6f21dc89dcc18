/* Rank and select on a PlacementSet in memory, for the fastest loops. Reading its words from memory
 * is quicker than taking a vector apart.
 *
 * The set must not change or move while its index is in use. */
#pragma once

#include "base/memory.h"
#include "game/rules.h"

enum { PSET_WORDS = DIRECTIONS * BOARD_WORDS };

typedef struct {
    const uint64_t *words;
    uint32_t before[PSET_WORDS], count; /* placements in the words before each, and in all */
} RankIndex;

ALWAYS_INLINE void rank_index_init(const PlacementSet *set, RankIndex *ranks) {
    ranks->words = opaque_pointer(set), ranks->count = 0;
    for (int word = 0; word < PSET_WORDS; word++) {
        ranks->before[word] = ranks->count;
        ranks->count += (uint32_t)__builtin_popcountll(ranks->words[word]);
    }
}

/* Returns the placement with `rank` others below it, as an offset from the first of its size. */
ALWAYS_INLINE size_t rank_select(const RankIndex *ranks, uint32_t rank) {
    size_t word = PSET_WORDS - 1;
    for (int later = 1; later < PSET_WORDS; later++)
        word -= rank < ranks->before[later];
    return word * WORD_BITS +
           (unsigned)word_nth(ranks->words[word], (int)(rank - ranks->before[word]));
}
