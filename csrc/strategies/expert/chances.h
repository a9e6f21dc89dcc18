/* The chance that a ship lies at each placement, as quickly as `expert` needs it.
 *
 * The chances are exact once the closed form can count every cover. Before that they are a pair
 * approximation: ships are taken as independent but for their clashes in pairs, which costs
 * microseconds. That is close in the opening, and rough when several ships are damaged at once.
 * With less room than the classic fleet has, it is too rough to use. A large fleet uses the mean
 * field. */
#pragma once

#include "odds/approximating/mean_field.h"
#include "odds/counting/counter.h"

typedef struct {
    FLOAT_ALIGNED float of[MAX_PLACEMENTS]; /* only for sizes with ships not yet located */
    double layouts;                         /* infinite for a large fleet, unless exact */
    bool exact;                             /* or else both are estimates */

    Counter *counter;
    MeanField *mean_field; /* only for a large fleet */
} Chances;

/* False when out of memory. Either way, chances_free releases it. */
bool chances_init(Chances *chances, const Rules *rules);
void chances_free(Chances *chances);

/* False if no layout is possible, if the hits have too many covers to list, or if there is no good
 * estimate. */
bool chances_find(Chances *chances, const Position *position);
