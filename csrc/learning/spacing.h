/* How close an opponent puts its ships to each other, against uniform layouts. */
#pragma once

#include "game/layout.h"
#include "odds/prior.h"

typedef enum { SIDE_BY_SIDE, CORNER_TO_CORNER, ONE_BETWEEN, FAR_APART, GAPS } Gap;

/* Pairs of ships. */
typedef struct {
    float at[GAPS];
} Gaps;

void gaps_add(Gaps *gaps, const Rules *rules, const Layout *layout);

/* How much likelier each gap is than `usual` has it. It stays 1 until the difference is plain. */
Gaps gap_ratios(const Gaps *seen, const Gaps *usual);

/* Multiplies each placement's factor by the liking for its gap to `ship`. */
void space_from(Prior *factors, const Rules *rules, Placement ship, const Gaps *ratios);

/* The product of the likings for all its gaps. */
double spacing_weight(const Rules *rules, const Layout *layout, const Gaps *ratios);
