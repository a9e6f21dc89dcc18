/* The one door to a position's chances: counted if a budget allows, and otherwise sampled. */
#pragma once

#include "odds/counter.h"
#include "odds/sampler.h"

typedef struct {
    uint64_t layouts;              /* all that are possible, or those drawn; maybe none */
    uint64_t covering[BOARD_BITS]; /* of those, the ones with a ship on each cell */
    bool exact, correlated;

    Counter *counter;
    Sampler *sampler;
} Odds;

/* NULL when out of memory. */
Odds *odds_create(const Rules *rules, int samples);
void odds_destroy(Odds *odds);

/* Counts if that places at most `budget` ships; with no budget it samples. Without `rng`, the
 * sample follows from the position alone, as a choice that is remembered must. */
void odds_find(Odds *odds, const Position *position, int64_t budget, Rng *rng);

/* The first of the likeliest unshot cells: the densest cell, should no layout have been found. */
Cell odds_likeliest_cell(const Odds *odds, const Position *position);
