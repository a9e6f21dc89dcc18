/* Keeps a pool of possible layouts through a game, each as likely to be there as any other.
 *
 * After a shot, the layouts that agree with its answer stay and only the shortfall is drawn. When
 * few layouts remain the pool lists them all. The work of an update is bounded, so in a crowded sea
 * the pool may be short, or even empty. */
#pragma once

#include "odds/proposal.h"

typedef struct {
    Pool pool;
    bool complete; /* the pool holds every possible layout, once */
    int shots_seen;
    Proposal proposal;
} Sampler;

/* NULL when out of memory. */
Sampler *sampler_create(const Rules *rules, int samples);
void sampler_destroy(Sampler *sampler);

/* Empties the pool, for a new game. */
void sampler_reset(Sampler *sampler);

/* Brings the pool up to `position`, which must follow on from that of the last update. */
void sampler_update(Sampler *sampler, const Position *position, Rng *rng);

/* Updates the pool, and returns the unshot cell that most of it covers: the densest cell, should
 * the pool be empty. */
Cell sampler_likeliest_cell(Sampler *sampler, const Position *position, Rng *rng);
