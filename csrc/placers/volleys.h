/* Makes the aimed throws of many games side by side. Each game gets the layout that it would get
 * alone, from the same random numbers.
 *
 * In a crowded sea nearly every throw fails, at a ship that cannot be foreseen, and each step waits
 * for the last. So the games throw in rounds: all draw lots for one ship, and those that have not
 * failed are listed for the next. A table answers for the first three ships. */
#pragma once

#include "placers/throws.h"

/* What the first two lots lead to. */
typedef struct {
    Placement second; /* NO_PLACEMENT for a blank */
    uint16_t room;    /* for the third ship */
} Opening;

enum { OPENING_SHIPS = 3 };

/* The fleet must have at least OPENING_SHIPS, and a layout. NULL when out of memory; release it
 * with free. */
Opening *openings_create(const Throws *throws);

/* Throws until each of `count` games, from number `first` on, has its layout. */
void throw_volleys(const Throws *throws, const Opening *openings, uint64_t seed, uint64_t first,
                   int count, Layout *layouts);
