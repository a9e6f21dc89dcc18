#include "strategies/wary/sampler.h"

#include "odds/approximating/density.h"

/* A miss changes the odds of the cells within REACH along its row and its column, and of those
 * within LATTICE_REACH steps that share no lattice with it. The others hardly change, once the
 * first shots have chosen a lattice for the whole board. */
enum { REACH = 2, LATTICE_REACH = 3, LATTICE_SHOTS = 6 };

void wary_sampler_init(WarySampler *sampler, const Rules *rules) {
    wary_features_init(&sampler->features, rules);
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        Bitboard row = bb_of(cell), column = row, around = row;
        for (int step = 0; step < REACH; step++) {
            row |= neighbours_along(rules, row, ACROSS);
            column |= neighbours_along(rules, column, DOWN);
        }
        for (int step = 0; step < LATTICE_REACH; step++)
            around |= neighbours(rules, around);
        sampler->in_reach[cell] = row | column, sampler->in_lattice_reach[cell] = around;
    }
}

void wary_sampler_load(WarySampler *sampler, const int16_t *weights) {
    load_wary_policy(&sampler->policy, weights);
    quantise_weights(&sampler->policy, &sampler->features, &sampler->quantised);
}

void wary_sampler_start_game(WarySampler *sampler) {
    wary_features_start_game(&sampler->features);
    wrecks_start_game(&sampler->wrecks);
    sampler->searching = false;
}

Bitboard wary_unchanged_cells(const WarySampler *sampler, const Position *position) {
    if (!sampler->searching ||
        bb_any((sampler->hits ^ position->hits) | (position->unshot & ~sampler->unshot)))
        return NO_CELLS;
    Bitboard cells = position_live_cells(position);
    const Rules *rules = position->rules;
    int spacing = class_of_length(rules->length[position_shortest_afloat(position)]) + 2;
    for (Bitboard misses = sampler->unshot & ~position->unshot; bb_any(misses);) {
        Cell miss = bb_pop(&misses);
        Bitboard others = ~lattices_through(&sampler->features.lattices, spacing, miss);
        if (position->shot_count > LATTICE_SHOTS)
            others &= sampler->in_lattice_reach[miss];
        cells &= ~(sampler->in_reach[miss] | others);
    }
    return cells;
}

void wary_score(const WarySampler *sampler, GatedWeights *gated, float *scores) {
    const WaryFeatures *features = &sampler->features;
    apply_gates(&sampler->policy, features, gated);
    if (features->finishing)
        score_choices(&sampler->policy, gated, features, scores);
    else
        score_board(&sampler->quantised, gated, features, scores);
}

void wary_remember(WarySampler *sampler, const Sparsemax *odds, const Position *position) {
    if ((sampler->searching = !sampler->features.finishing))
        sampler->search = *odds, sampler->unshot = position->unshot, sampler->hits = position->hits;
}

Cell wary_sample(WarySampler *sampler, const Position *position, Rng *rng) {
    const WaryFeatures *features = &sampler->features;
    Bitboard kept = wary_unchanged_cells(sampler, position);
    Cell guess = bb_any(kept) ? sparsemax_draw(&sampler->search, rng) : NO_CELL;
    if (guess != NO_CELL && bb_has(kept, guess))
        return guess;

    sampler->searching = false;
    if (!wary_features_update(&sampler->features, position))
        return NO_CELL;
    if (bb_count(features->choices) == 1)
        return bb_first(features->choices);
    GatedWeights gated;
    FLOAT_ALIGNED float scores[BOARD_BITS];
    wary_score(sampler, &gated, scores);
    Sparsemax now, rest;
    sparsemax_init(&now, scores, features->choices, features->lattices.lanes);
    bool has_rest = guess != NO_CELL && sparsemax_residual(&rest, &now, &sampler->search, kept);
    wary_remember(sampler, &now, position);
    return sparsemax_draw(has_rest ? &rest : &now, rng);
}

Cell wary_choose(WarySampler *sampler, const Position *position, Rng *rng) {
    Cell cell = NO_CELL;
    const Position *seen = wrecks_read(&sampler->wrecks, position, rng, &cell);
    if (seen)
        cell = wary_sample(sampler, seen, rng);
    return cell != NO_CELL ? cell : rng_cell(rng, densest_cells(seen));
}
