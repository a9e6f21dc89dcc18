#include "placers/stirring.h"

#include "odds/sampling/cbmc.h"

enum { PILOT_TOURS = 16, PILOT_MOVES = 1 << 21, TOURS_PER_DRAW = 8, FEWEST_MOVES = 2000 };

/* For each size and direction, the cells under such ships. Twins are not told apart. */
static void paint(const Rules *rules, const Placement *ships, PlacementSet *picture) {
    for (int size = 0; size < rules->size_count; size++)
        picture[size] = EMPTY_SET;
    for (int i = 0; i < rules->ship_count; i++)
        picture[placement_size(ships[i])].along[placement_direction(ships[i])] |=
            rules->cells[ships[i]];
}

static int likeness(const Rules *rules, const PlacementSet *one, const PlacementSet *other) {
    int cells = 0;
    for (int size = 0; size < rules->size_count; size++)
        cells += pset_count(pset_and(one[size], other[size]));
    return cells;
}

/* Returns the moves made, which are past `budget` if the tour is unfinished. */
static int make_tour(const Stirring *stirring, Cbmc *chain, int budget, Rng *rng) {
    const Rules *rules = stirring->empty.rules;
    PlacementSet images[MAX_SYMMETRIES][MAX_SIZES], now[MAX_SIZES];
    for (int i = 0; i < stirring->symmetry_count; i++)
        paint(rules, symmetry_move_all(&stirring->symmetries[i], rules, chain->ships).ships,
              images[i]);
    int moves = 0;
    for (int unvisited = (1 << stirring->symmetry_count) - 1; unvisited && moves <= budget;) {
        cbmc_run(chain, chain->count, 1, rng);
        moves += chain->count;
        paint(rules, chain->ships, now);
        int to_start = likeness(rules, now, images[0]);
        for (int i = 0; i < stirring->symmetry_count; i++)
            if (likeness(rules, now, images[i]) >= to_start)
                unvisited &= ~(1 << i);
    }
    return moves;
}

bool stirring_init(Stirring *stirring, const Rules *rules, const Layout *start) {
    position_start(&stirring->empty, rules);
    stirring->symmetry_count = symmetries_of(rules, stirring->symmetries);
    Rng rng = rng_for(0, STREAM_LAYOUT, 0);
    Cbmc chain;
    cbmc_start(&chain, &stirring->empty, start->ships);
    int moves = 0;
    for (int tour = 0; tour < PILOT_TOURS && moves <= PILOT_MOVES; tour++)
        moves += make_tour(stirring, &chain, PILOT_MOVES - moves, &rng);
    /* Where the pilot ends is a typical layout, as `start` need not be. */
    cbmc_layout(&chain, stirring->start.ships);
    stirring->moves = FEWEST_MOVES + moves / PILOT_TOURS * TOURS_PER_DRAW;
    return moves <= PILOT_MOVES;
}

Layout stirring_draw(const Stirring *stirring, Rng *rng) {
    const Rules *rules = stirring->empty.rules;
    const Symmetry *symmetry = &stirring->symmetries[rng_below(rng, stirring->symmetry_count)];
    Layout layout = symmetry_move_all(symmetry, rules, stirring->start.ships);
    Cbmc chain;
    cbmc_start(&chain, &stirring->empty, layout.ships);
    cbmc_run(&chain, stirring->moves, 1, rng);
    cbmc_layout(&chain, layout.ships);
    sort_ships(layout.ships, rules->ship_count);
    return layout;
}
