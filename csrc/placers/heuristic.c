#include "placers/heuristic.h"

#include <stddef.h>

enum { DEAD_ENDS_PER_LEVEL = 200, TRIALS = 200000, ENOUGH_LAYOUTS = 4 };

static PlacementSet meeting(const Rules *rules, int size, Bitboard cells) {
    PlacementSet set = EMPTY_SET;
    while (bb_any(cells))
        set = pset_or(set, placements_through(rules, bb_pop(&cells))[size]);
    return set;
}

static PlacementSet avoiding(const Rules *rules, int size, Bitboard cells) {
    return pset_without(rules->on_board[size], meeting(rules, size, cells));
}

/* `cells`, with `rings` rings of the cells around them. */
static Bitboard surroundings(const Rules *rules, Bitboard cells, int rings) {
    while (rings-- > 0)
        cells = with_ring(rules, cells);
    return cells;
}

/* Best along the border; otherwise with an end on it. */
static PlacementSet at_the_edge(const Rules *rules, int size, Bitboard taken, int strictness) {
    (void)taken;
    Bitboard inland = rules->past_first_column & rules->before_last_column &
                      bb_forward(rules->board, rules->width) & bb_back(rules->board, rules->width);
    return strictness == 2 ? avoiding(rules, size, inland)
                           : meeting(rules, size, rules->board & ~inland);
}

/* With a side as near to another ship as the rules allow. */
static PlacementSet close_by(const Rules *rules, int size, Bitboard taken, int strictness) {
    (void)strictness;
    if (!bb_any(taken))
        return rules->on_board[size];
    return meeting(rules, size, neighbours(rules, surroundings(rules, taken, rules->apart)));
}

/* The strictness is the cells of water between ships. */
static PlacementSet far_off(const Rules *rules, int size, Bitboard taken, int strictness) {
    return avoiding(rules, size, surroundings(rules, taken, strictness));
}

const Heuristic HEURISTICS[] = {
    {.name = "sequential",
     .summary = "One ship after another, each anywhere that is free, as most programs do."},
    {.name = "edge",
     .summary = "Every ship lies along the border.",
     .preferred = at_the_edge,
     .strictest = 2},
    {.name = "cluster",
     .summary = "Every ship lies as close to another as the rules allow.",
     .preferred = close_by,
     .strictest = 1},
    {.name = "spread",
     .summary = "Two cells of water between ships; some lie across and some down.",
     .preferred = far_off,
     .strictest = 2,
     .both_directions = true},
    {.name = NULL},
};

static bool lie_both_ways(const Rules *rules, const Layout *layout) {
    int lying[DIRECTIONS] = {0}, can_turn = 0;
    for (int i = 0; i < rules->ship_count; i++) {
        int size = placement_size(layout->ships[i]);
        lying[placement_direction(layout->ships[i])] += rules->length[size] > 1;
        can_turn += bb_any(rules->on_board[size].along[ACROSS]) &&
                    bb_any(rules->on_board[size].along[DOWN]);
    }
    return (lying[ACROSS] && lying[DOWN]) || !can_turn || lying[ACROSS] + lying[DOWN] < 2;
}

/* Each ship meets `strictness`, or when `lenient`, the highest one up to that which it can. */
static bool try_once(const Heuristic *heuristic, const Rules *rules, int strictness, bool lenient,
                     Rng *rng, Layout *layout) {
    Bitboard taken = NO_CELLS;
    int placed = 0;
    for (int size = 0; size < rules->size_count; size++)
        for (int twin = 0; twin < rules->ships_of[size]; twin++) {
            PlacementSet room =
                pset_clear_of(rules, rules->on_board[size], size, layout->ships, placed);
            for (int asked = strictness; asked > 0; asked--) {
                PlacementSet preferred =
                    pset_and(room, heuristic->preferred(rules, size, taken, asked));
                if (pset_any(preferred) || !lenient) {
                    room = preferred;
                    break;
                }
            }
            if (!pset_any(room))
                return false;
            Placement ship = pset_nth(room, size, rng_below(rng, pset_count(room)));
            taken |= rules->cells[layout->ships[placed++] = ship];
        }
    return !strictness || !heuristic->both_directions || lie_both_ways(rules, layout);
}

bool heuristics_fit(const Rules *rules) {
    Rng rng = rng_for(0, STREAM_LAYOUT, 0);
    Layout layout;
    int layouts = 0;
    for (int trial = 0; trial < TRIALS && layouts < ENOUGH_LAYOUTS; trial++)
        layouts += try_once(HEURISTICS, rules, 0, true, &rng, &layout);
    return layouts == ENOUGH_LAYOUTS;
}

Layout heuristic_draw(const Heuristic *heuristic, const Rules *rules, Rng *rng) {
    Layout layout = {{0}};
    /* Strict, then lenient, then lenient at each lower strictness. */
    for (int round = 0;; round++) {
        int strictness = heuristic->strictest - (round ? round - 1 : 0);
        for (int attempt = 0; attempt < DEAD_ENDS_PER_LEVEL || strictness == 0;
             attempt += strictness > 0)
            if (try_once(heuristic, rules, strictness, round > 0, rng, &layout))
                return layout;
    }
}
