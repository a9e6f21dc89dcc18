/* Deals layouts that take thousands of attempts each. Only the AVX-512 build has this. Each game
 * gets the layout that it would get alone, from the same random numbers.
 *
 * The last few games would leave the vectors empty, so a game's stream is cut into segments, which
 * are searched side by side. A segment may begin in the middle of an attempt. But two runs of
 * attempts on one stream soon fall into step, so the segments overlap, and one counts only from
 * where the one before it is seen to end. */
#pragma once

#include "placers/vector_attempts.h"

enum { FEWEST_SEGMENTED = 16 }; /* games, for which this is the quicker way */

typedef struct {
    const Rejection *rejection;
    AttemptTables *tables;     /* NULL if there can be none; free it with `release` */
    uint64_t jumps[WORD_BITS]; /* what each bit of a state has become, a segment later */
} Segments;

void segments_init(Segments *segments, const Rejection *rejection);

/* Deals the layouts of `count` games, from number `first` on. False without `tables`, and when
 * out of memory. */
bool segments_deal(const Segments *segments, uint64_t seed, uint64_t first, int count,
                   Layout *layouts);
