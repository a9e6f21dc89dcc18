/* Backtracking search: visits each way to extend a partial layout exactly once.
 *
 * A search spends one unit of its budget on each ship it places, and gives up when none is left or
 * when its visitor says so. Work is counted, never timed, so every machine gives up alike. */
#pragma once

#include "game/position.h"

typedef struct Search Search;
struct Search {
    const Rules *rules;
    int64_t budget;
    bool (*visit)(Search *search, const Partial *partial); /* false ends the search */
    void *context;
};

/* Visits every cover: a way to place ships on all of `hits` in which each ship takes some. No
 * candidate of a cover lies on one of those hits. Returns false if the search ended early. */
bool search_covers(Search *search, const Partial *partial, Bitboard hits);

/* The same, for the covers that place at most `ships` ships. */
bool search_covers_within(Search *search, const Partial *partial, Bitboard hits, int ships);

/* `weight` times the ways to place `twins` ships of one size, each on any of its `choices`, clashes
 * allowed. Twins are interchangeable, so the ordered ways are divided by their factorial. */
ALWAYS_INLINE double times_arrangements(double weight, int choices, int twins) {
    for (int twin = 1; twin <= twins; twin++)
        weight = weight * choices / twin;
    return weight;
}

/* Visits every way to place further ships until only `spare` are left. Ships with few
 * candidates go first, and twins are placed in rising order: their remaining candidates are
 * those after the last one placed. */
bool search_free_ships(Search *search, const Partial *partial, int spare);

/* Visits every possible layout, short of at most `spare` ships that lie on no hit. */
bool search_layouts(Search *search, const Position *position, int spare);

typedef enum { IMPOSSIBLE, POSSIBLE, UNDECIDED } Possibility;

/* If it is POSSIBLE, `layout` gets the ships of one. */
Possibility search_any_layout(const Position *position, int64_t budget, Placement *layout);
