/* Keeps a uniform sample of the possible layouts through a game, as a particle filter does.
 *
 * After a shot, the layouts that agree with its answer stay and only the shortfall is drawn, by
 * rejection sampling. When few layouts remain the pool lists them all. In a crowded sea, where most
 * attempts are rejected, a Markov chain makes up the shortfall. The work of an update is bounded,
 * so the pool is left empty if not one layout can be found. */
#pragma once

#include "odds/approximating/mean_field.h"
#include "odds/sampling/mcmc.h"
#include "odds/sampling/proposal.h"

/* The default size of a move's pool. */
enum { MOVE_SAMPLES = 10000 / WORK_DIVISOR };

typedef struct {
    Pool pool;
    bool complete;            /* the pool holds every possible layout, once */
    bool correlated;          /* some of this game's layouts have come from the chain */
    int shots_seen, next_try; /* `next_try` is the shot at which to try independent draws again */
    enum { UNPLANNED, DRAWING, CHAINING } plan; /* for the position of the last update */
    Proposal proposal;
    Mcmc mcmc;
    MeanField *field; /* only for a large fleet; settle.h breaks its ties */
} Sampler;

/* NULL when out of memory. */
Sampler *sampler_create(const Rules *rules, int samples);
void sampler_destroy(Sampler *sampler);

/* Empties the pool, for a new game. */
void sampler_reset(Sampler *sampler);

/* Brings the pool up to `position`, which must follow on from that of the last update. */
void sampler_update(Sampler *sampler, const Position *position, Rng *rng);

/* The two steps of an update. The first is quicker without `in_order`. The second fills the pool up
 * to `size`, or lists every layout, and may be repeated; within a position it keeps to one method.
 */
void sampler_filter(Sampler *sampler, const Position *position, bool in_order);
void sampler_fill(Sampler *sampler, const Position *position, int size, Rng *rng);
