/* Makes the aimed throws of many games side by side. Each game gets the layout that it would get
 * alone, from the same random numbers.
 *
 * In a crowded sea nearly every throw fails, at a ship that cannot be foreseen, and each step waits
 * for the last. So the games throw in rounds: all draw lots for one ship, and those that have not
 * failed are listed for the next. A table answers for the first three ships. */
#pragma once

#include "placers/rejection.h"

/* What the first two lots lead to. */
typedef struct {
    Placement second; /* NO_PLACEMENT for a blank */
    uint16_t room;    /* for the third ship */
} Prefix;

enum { PREFIX_SHIPS = 3 };

/* The fleet must have at least PREFIX_SHIPS, and a layout. NULL when out of memory; release it
 * with free. */
Prefix *prefixes_create(const Rejection *rejection);

/* Throws until each of `count` games, from number `first` on, has its layout. */
void batch_rejection_deal(const Rejection *rejection, const Prefix *prefixes, uint64_t seed,
                          uint64_t first, int count, Layout *layouts);
