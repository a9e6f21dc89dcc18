/* Runs attempt_bounded for many games at once. Each game gets the layout that it would get alone,
 * from the same random numbers.
 *
 * In a crowded sea nearly every attempt fails, at an unpredictable ship, and each step depends on
 * the last. So the games advance in rounds: all draw a rank for one ship, and those that are not
 * rejected are listed for the next. A lookup table decides the first three ships. */
#pragma once

#include "placers/rejection.h"

/* The outcome of an attempt's first two ranks. */
typedef struct {
    Placement second; /* NO_PLACEMENT if it is rejected */
    uint16_t room;    /* for the third ship */
} Prefix;

enum { PREFIX_SHIPS = 3 };

/* The fleet must have at least PREFIX_SHIPS, and a layout. NULL when out of memory; free it
 * with `release`. */
Prefix *prefixes_create(const Rejection *rejection);

/* Deals the layouts of `count` games, from number `first` on. */
void batch_rejection_deal(const Rejection *rejection, const Prefix *prefixes, uint64_t seed,
                          uint64_t first, int count, Layout *layouts);
