#include "placers/mcmc_placer.h"

#include "odds/sampling/cbmc.h"

enum { PILOT_TOURS = 16, PILOT_MOVES = 1 << 21, TOURS_PER_DRAW = 8, FEWEST_MOVES = 2000 };

/* For each size and direction, the cells under such ships. Twins are not told apart. */
static void cells_by_size(const Rules *rules, const Placement *ships, PlacementSet *by_size) {
    for (int size = 0; size < rules->size_count; size++)
        by_size[size] = EMPTY_SET;
    for (int i = 0; i < rules->ship_count; i++)
        by_size[placement_size(ships[i])].along[placement_direction(ships[i])] |=
            rules->cells[ships[i]];
}

static int overlap(const Rules *rules, const PlacementSet *one, const PlacementSet *other) {
    int cells = 0;
    for (int size = 0; size < rules->size_count; size++)
        cells += pset_count(pset_and(one[size], other[size]));
    return cells;
}

/* Returns the moves made, which are past `budget` if the tour is unfinished. */
static int make_tour(const McmcPlacer *mcmc, Cbmc *chain, int budget, Rng *rng) {
    const Rules *rules = mcmc->empty.rules;
    PlacementSet images[MAX_SYMMETRIES][MAX_SIZES], now[MAX_SIZES];
    for (int i = 0; i < mcmc->symmetry_count; i++)
        cells_by_size(rules, symmetry_move_all(&mcmc->symmetries[i], rules, chain->ships).ships,
                      images[i]);
    int moves = 0;
    for (int unvisited = (1 << mcmc->symmetry_count) - 1; unvisited && moves <= budget;) {
        cbmc_run(chain, chain->count, 1, rng);
        moves += chain->count;
        cells_by_size(rules, chain->ships, now);
        int to_start = overlap(rules, now, images[0]);
        for (int i = 0; i < mcmc->symmetry_count; i++)
            if (overlap(rules, now, images[i]) >= to_start)
                unvisited &= ~(1 << i);
    }
    return moves;
}

bool mcmc_placer_init(McmcPlacer *mcmc, const Rules *rules, const Layout *start) {
    position_start(&mcmc->empty, rules);
    mcmc->symmetry_count = symmetries_of(rules, mcmc->symmetries);
    Rng rng = rng_for(0, STREAM_LAYOUT, 0);
    Cbmc chain;
    cbmc_start(&chain, &mcmc->empty, start->ships);
    int moves = 0;
    for (int tour = 0; tour < PILOT_TOURS && moves <= PILOT_MOVES; tour++)
        moves += make_tour(mcmc, &chain, PILOT_MOVES - moves, &rng);
    /* Where the pilot ends is a typical layout, as `start` need not be. */
    cbmc_layout(&chain, mcmc->start.ships);
    mcmc->moves = FEWEST_MOVES + moves / PILOT_TOURS * TOURS_PER_DRAW;
    return moves <= PILOT_MOVES;
}

Layout mcmc_placer_draw(const McmcPlacer *mcmc, Rng *rng) {
    const Rules *rules = mcmc->empty.rules;
    const Symmetry *symmetry = &mcmc->symmetries[rng_below(rng, mcmc->symmetry_count)];
    Layout layout = symmetry_move_all(symmetry, rules, mcmc->start.ships);
    Cbmc chain;
    cbmc_start(&chain, &mcmc->empty, layout.ships);
    cbmc_run(&chain, mcmc->moves, 1, rng);
    cbmc_layout(&chain, layout.ships);
    sort_ships(layout.ships, rules->ship_count);
    return layout;
}
