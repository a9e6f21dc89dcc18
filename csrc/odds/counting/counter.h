/* Counts the possible layouts exactly, and how many of them hold each placement.
 *
 * It backtracks through the covers of the open hits, and then through the free ships until three
 * are left. Those are counted in closed form, by inclusion-exclusion over their clashes. After a
 * miss it may count only the layouts that were ruled out, and subtract them. */
#pragma once

#include "game/position.h"
#include "odds/counting/clashes.h"

enum { CLOSED_FORM_SHIPS = 3 };

/* Counts stay below 2^63 within this budget. */
#define MAX_COUNTING_BUDGET (INT64_C(1) << 32)

enum { LARGEST_MOVE_BUDGET = 200000 };

/* What a move may spend on counting. Five ships on the largest board need about 160,000, but only
 * in the openings, which are remembered. With more ships a longer count is slower than sampling. */
ALWAYS_INLINE int move_counting_budget(const Rules *rules) {
    return (is_large_fleet(rules) ? 500 : LARGEST_MOVE_BUDGET) / WORK_DIVISOR;
}

/* What `exact` and `expert` spend on a single shot at a large fleet, where the mean field is nearly
 * as good. */
enum { LARGE_FLEET_SHOT_BUDGET = 15 };

/* The ships of one size that are left to the closed form. */
typedef struct {
    int size, ships, candidates;
    Marks marks;
    Footprint footprint;
    Obstacles obstacles;
    Grid clashes_with[CLOSED_FORM_SHIPS][DIRECTIONS];
} LastShips;

typedef struct {
    uint64_t layouts;
    uint64_t holding[MAX_PLACEMENTS]; /* only for sizes with ships not yet located */

    /* The rest is working space. */
    const Position *position;
    bool has_last; /* the last count may be carried past a miss */
    Partial last_counted;
    /* Narrow sums are faster, so these are added to `holding` only when they must be. */
    FLOAT_ALIGNED uint32_t recent[MAX_PLACEMENTS];
    uint32_t recent_layouts;
    bool has_flushed;   /* in this count; until then `holding` is stale */
    int64_t forms_left; /* closed forms of two or three ships, where a count's time goes */
    Clashes clashes;
    LastShips last[CLOSED_FORM_SHIPS];
    Marks marks;
    Obstacles obstacles;
} Counter;

/* NULL when out of memory; free it with `release`. */
Counter *counter_create(const Rules *rules);

/* False, with no result, if the count would place more than `budget` ships, or work out more closed
 * forms than `budget` pays for. That follows from the position alone. */
bool counter_count(Counter *counter, const Position *position, int64_t budget);

/* After a count: for each of BOARD_BITS cells, the layouts with a ship on it. */
void counter_covering(const Counter *counter, uint64_t *covering);

/* As counter_count within a move's budget, but in place of `holding` it gives the share of the
 * layouts that hold each placement of a ship not yet located. */
bool counter_find_chances(Counter *counter, const Position *position, int64_t budget,
                          float *chances);
