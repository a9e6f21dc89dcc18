#include "odds/sampler.h"

#include <stdlib.h>

#include "base/planes.h"
#include "odds/density.h"

/* An update makes at most this many attempts, and a listing places at most this many ships, for
 * each sample. A small pool gets the allowance of FEWEST_SAMPLES. */
enum { ATTEMPTS_PER_SAMPLE = 200, LISTING_PER_SAMPLE = 8, FEWEST_SAMPLES = 1000 };

Sampler *sampler_create(const Rules *rules, int samples) {
    Sampler *sampler = calloc(1, sizeof *sampler);
    if (sampler && pool_init(&sampler->pool, rules, samples) &&
        proposal_init(&sampler->proposal, rules))
        return sampler;
    sampler_destroy(sampler);
    return NULL;
}

void sampler_destroy(Sampler *sampler) {
    if (!sampler)
        return;
    pool_free(&sampler->pool);
    proposal_free(&sampler->proposal);
    free(sampler);
}

void sampler_reset(Sampler *sampler) {
    sampler->pool.size = sampler->shots_seen = 0;
    sampler->complete = false;
}

static int64_t allowance(const Pool *pool, int per_sample) {
    return (int64_t)per_sample *
           (pool->capacity > FEWEST_SAMPLES ? pool->capacity : FEWEST_SAMPLES);
}

static bool list_all(Sampler *sampler, const Position *position) {
    int64_t budget = allowance(&sampler->pool, LISTING_PER_SAMPLE);
    return sampler->complete = pool_list_all(&sampler->pool, position, budget);
}

/* No round makes more attempts than there is room for, so nothing drawn is ever cut off. */
static void draw_shortfall(Sampler *sampler, Rng *rng) {
    Pool *pool = &sampler->pool;
    int64_t budget = allowance(pool, ATTEMPTS_PER_SAMPLE);
    proposal_shuffle(&sampler->proposal, rng);
    while (pool->size < pool->capacity && budget > 0) {
        int attempts = pool->capacity - pool->size;
        proposal_attempt(&sampler->proposal, attempts, rng, pool);
        budget -= attempts;
    }
}

void sampler_update(Sampler *sampler, const Position *position, Rng *rng) {
    Pool *pool = &sampler->pool;
    pool_filter(pool, position, sampler->shots_seen);
    sampler->shots_seen = position->shot_count;
    if (sampler->complete || pool->size == pool->capacity)
        return;

    proposal_weigh(&sampler->proposal, position);
    if (sampler->proposal.weight <= pool->capacity && list_all(sampler, position))
        return;
    if (sampler->proposal.weight > 0)
        draw_shortfall(sampler, rng);
    if (pool->size == 0)
        list_all(sampler, position);
}

Cell sampler_likeliest_cell(Sampler *sampler, const Position *position, Rng *rng) {
    sampler_update(sampler, position, rng);
    if (sampler->pool.size == 0)
        return bb_first(densest_cells(position));
    Bitboard planes[POOL_PLANES];
    pool_count(&sampler->pool, planes);
    return bb_first(planes_highest(planes, POOL_PLANES, position->unshot));
}
