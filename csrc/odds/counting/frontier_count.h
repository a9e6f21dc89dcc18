/* Counts the possible layouts of a large fleet, by dynamic programming over frontier_graph.h.
 *
 * Each node has a count for every fleet number, so an edge is one addition of vectors, shifted by
 * its ship's digit. A backward pass counts the ways to finish from each node, and a forward pass
 * the ways to reach it. Their product along an edge is the number of layouts that hold its ship.
 *
 * The counts are doubles, which are exact as long as the total is below 2^53. A larger total is
 * counted again modulo 2^64, and the double then supplies only its high bits. */
#pragma once

#include "game/position.h"

typedef struct {
    uint64_t layouts, layouts_high; /* the low and the high 64 bits */
    /* These are rounded to 53 bits. `holding` is only for the ships not yet located. */
    double total, holding[MAX_PLACEMENTS];
} FrontierCounts;

/* False, with no result, if it would take more work than a search that places `budget` ships, or
 * when out of memory. It needs at most 250 bytes for each unit of the budget, and a megabyte. */
bool frontier_count(FrontierCounts *counts, const Position *position, int64_t budget);
