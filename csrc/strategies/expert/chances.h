/* The chance that a ship lies at each placement, quickly.
 *
 * The chances are exact once the closed form can count every cover. Before that, ships are taken
 * as independent but for their clashes in pairs, which costs microseconds. That is close in the
 * opening, and rough when several ships are damaged at once. With more ships than the classic fleet
 * has, or less room, it is too rough to use. */
#pragma once

#include "odds/counter.h"

typedef struct {
    float of[MAX_PLACEMENTS]; /* only for sizes with ships not yet located */
    double layouts;
    bool exact; /* or else both are estimates */

    Counter *counter;
} Chances;

/* False if no layout is possible, if the hits have too many covers to list, or if there is no good
 * estimate. */
bool chances_find(Chances *chances, const Position *position);
