/* The entry point for a position's chances: they are counted if a budget allows, and otherwise
 * sampled. The methods are in counting/ and sampling/, and quicker, inexact ones in
 * approximating/. */
#pragma once

#include "odds/counting/counter.h"
#include "odds/counting/weighted_count.h"
#include "odds/sampling/importance.h"
#include "odds/sampling/sampler.h"

typedef struct {
    uint64_t layouts;           /* all that are possible, or those drawn; maybe none */
    uint64_t layouts_high;      /* their bits past the first 64 */
    double chances[BOARD_BITS]; /* of a ship on each cell, if there are layouts */
    bool exact, correlated;

    /* The rest is working space. */
    uint64_t on_cell[BOARD_BITS]; /* the layouts with a ship on each cell */
    Bitboard sure;                /* of a hit, by a count earlier in the game */
    Counter *counter;
    Sampler *sampler;
    int samples;
} Odds;

/* NULL when out of memory. */
Odds *odds_create(const Rules *rules, int samples);
void odds_destroy(Odds *odds);

/* Counts if that places at most `budget` ships, or takes about as long; with no budget it samples.
 * A budget of a million counts any position of the Russian or German fleet, in 150 MB. Without
 * `rng`, the sample follows from the position alone, as a choice that is remembered must. Without
 * `prior`, every layout is as likely as any other. */
void odds_find(Odds *odds, const Position *position, const Prior *prior, int64_t budget, Rng *rng);

ALWAYS_INLINE void odds_start_game(Odds *odds) {
    odds->sure = NO_CELLS;
    sampler_reset(odds->sampler);
}

/* The first of the likeliest unshot cells, or the densest if no layout is found. It counts within
 * a move's budget. A large fleet's pool is kept through the game, and filled only until the cell
 * is settled (settle.h), so there the choice also follows from the positions that were asked about
 * before. */
Cell odds_likeliest_cell(Odds *odds, const Position *position);

/* Each candidate's chance of holding a ship, indexed by placement. No memo keeps the openings of
 * such calls, so it samples far sooner than a move does. False if no layout is found. */
bool odds_of_candidates(Odds *odds, const Position *position, float *chances);
