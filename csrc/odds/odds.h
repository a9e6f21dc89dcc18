/* The one door to a position's chances: counted if a budget allows, and otherwise sampled. */
#pragma once

#include "odds/counter.h"
#include "odds/sampler.h"
#include "odds/weighted.h"

typedef struct {
    uint64_t layouts;              /* all that are possible, or those drawn; maybe none */
    uint64_t covering[BOARD_BITS]; /* of those, the ones with a ship on each cell */
    double chances[BOARD_BITS];    /* in place of those, under a prior */
    bool exact, correlated;

    Counter *counter;
    Sampler *sampler;
    int samples;
} Odds;

/* NULL when out of memory. */
Odds *odds_create(const Rules *rules, int samples);
void odds_destroy(Odds *odds);

/* Counts if that places at most `budget` ships; with no budget it samples. Without `rng`, the
 * sample follows from the position alone, as a choice that is remembered must. Without `prior`,
 * every layout is as likely as any other. */
void odds_find(Odds *odds, const Position *position, const Prior *prior, int64_t budget, Rng *rng);

/* With no prior: the first of the likeliest unshot cells, or the densest if no layout was found. */
Cell odds_likeliest_cell(const Odds *odds, const Position *position);
