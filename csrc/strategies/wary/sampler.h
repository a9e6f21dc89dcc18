/* Draws `wary`'s shots from its policy, by speculative sampling.
 *
 * After a miss it draws by the odds of the last search, and takes the cell if those still hold
 * there. Otherwise it runs the network, and draws from what the new odds give beyond the old. */
#pragma once

#include "strategies/wary/policy.h"
#include "strategies/wary/sparsemax.h"
#include "strategies/wary/wrecks.h"

typedef struct {
    Wrecks wrecks;
    WaryFeatures features;
    FLOAT_ALIGNED WaryPolicy policy;
    QuantisedWeights quantised; /* must be kept in step with `policy` */
    Bitboard in_reach[BOARD_BITS], in_lattice_reach[BOARD_BITS];

    /* The odds of the last search, if it may go on, and the position that they were for. */
    bool searching;
    Sparsemax search;
    Bitboard unshot, hits;
} WarySampler;

/* `sampler` must start as zeros, and so does its policy. */
void wary_sampler_init(WarySampler *sampler, const Rules *rules);

void wary_sampler_load(WarySampler *sampler, const int16_t *weights);

void wary_sampler_start_game(WarySampler *sampler);

/* Returns NO_CELL if the position cannot be described. */
Cell wary_sample(WarySampler *sampler, const Position *position, Rng *rng);

/* Reads the wrecks first, and always finds a shot. */
Cell wary_choose(WarySampler *sampler, const Position *position, Rng *rng);

/* The parts of wary_sample, for the trainer, which needs the chances of every draw. */

/* The cells whose odds in the last search still hold. */
Bitboard wary_unchanged_cells(const WarySampler *sampler, const Position *position);

/* Runs the network on `features`, which must have several choices. */
void wary_score(const WarySampler *sampler, GatedWeights *gated, float *scores);

/* Keeps the odds that the network gave for this position, if they are those of a search. */
void wary_remember(WarySampler *sampler, const Sparsemax *odds, const Position *position);
