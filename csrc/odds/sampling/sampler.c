#include "odds/sampling/sampler.h"

#include <stdlib.h>

#include "base/memory.h"
#include "odds/sampling/filter.h"
#include "odds/sampling/refill.h"

/* Independent draws are given up once they take more attempts than this for each layout. The
 * chain is then the cheaper, even though its layouts are worth less. */
typedef struct {
    int first_attempts, attempts_per_layout;
} AttemptLimit;
static const AttemptLimit BEFORE_CBMC = {20000, 200}, BEFORE_MCMC = {500, 20};

/* Where they failed for a large fleet, they would mostly fail at the next shot too. */
enum { SHOTS_BETWEEN_TRIES = 4 };

/* A listing places at most this many ships for each sample, counting at least FEWEST_SAMPLES. */
enum { LISTING_PER_SAMPLE = 8, FEWEST_SAMPLES = 1000 };

Sampler *sampler_create(const Rules *rules, int samples) {
    Sampler *sampler = allocate(sizeof *sampler); /* megabytes, which a count never touches */
    if (!sampler)
        return NULL;
    bool has_pool = pool_init(&sampler->pool, rules, samples);
    sampler->field = is_large_fleet(rules) ? allocate_zeros(sizeof *sampler->field) : NULL;
    sampler_reset(sampler);
    if (proposal_init(&sampler->proposal, rules) && has_pool &&
        (sampler->field || !is_large_fleet(rules)))
        return sampler;
    sampler_destroy(sampler);
    return NULL;
}

void sampler_destroy(Sampler *sampler) {
    if (!sampler)
        return;
    pool_free(&sampler->pool);
    proposal_free(&sampler->proposal);
    release(sampler->field);
    release(sampler);
}

void sampler_reset(Sampler *sampler) {
    sampler->pool.size = sampler->shots_seen = sampler->next_try = 0;
    sampler->complete = sampler->correlated = false;
    mean_field_start_game(sampler->field);
}

static bool list_all(Sampler *sampler, const Position *position, int divisor) {
    int capacity = sampler->pool.capacity;
    int budget = LISTING_PER_SAMPLE * (capacity > FEWEST_SAMPLES ? capacity : FEWEST_SAMPLES);
    sampler->correlated = false;
    return sampler->complete = pool_list_all(&sampler->pool, position, budget / divisor);
}

/* No round makes more attempts than there is room for, so nothing drawn is ever cut off. */
static void draw_independently(Sampler *sampler, int size, Rng *rng) {
    Pool *pool = &sampler->pool;
    bool large = is_large_fleet(pool->rules);
    AttemptLimit limit = large ? BEFORE_MCMC : BEFORE_CBMC;
    for (int64_t budget = limit.first_attempts; pool->size < size && budget > 0;) {
        int before = pool->size,
            attempts = large && budget < size - before ? (int)budget : size - before;
        proposal_attempt(&sampler->proposal, attempts, rng, pool);
        budget += (int64_t)(pool->size - before) * limit.attempts_per_layout - attempts;
    }
}

void sampler_fill(Sampler *sampler, const Position *position, int size, Rng *rng) {
    Pool *pool = &sampler->pool;
    Proposal *proposal = &sampler->proposal;
    if (sampler->complete || pool->size >= size)
        return;
    bool large = is_large_fleet(position->rules);
    bool worth_a_try = sampler->plan == UNPLANNED &&
                       (pool->size == 0 || position->shot_count >= sampler->next_try);
    bool listable = worth_a_try && proposal_weigh(proposal, position);
    if (listable && proposal->weight <= pool->capacity && list_all(sampler, position, 1))
        return;
    if (listable && proposal->weight > 0) {
        proposal_shuffle(proposal, rng);
        sampler->plan = DRAWING;
    }
    if (sampler->plan == DRAWING)
        draw_independently(sampler, size, rng);
    /* Where few layouts fit, a chain may not find its way between them. A large fleet begins every
     * game here, so its try is short. */
    if (pool->size == size || (pool->size == 0 && list_all(sampler, position, large ? 8 : 1)))
        return;

    if (sampler->plan != CHAINING && large)
        mcmc_init(&sampler->mcmc, position);
    sampler->plan = CHAINING;
    if (worth_a_try && large)
        sampler->next_try = position->shot_count + SHOTS_BETWEEN_TRIES;
    sampler->correlated = true;
    refill_by_chain(pool, &sampler->mcmc, position, size, rng);
}

void sampler_filter(Sampler *sampler, const Position *position, bool in_order) {
    filter_pool(&sampler->pool, position, sampler->shots_seen, in_order);
    sampler->shots_seen = position->shot_count;
    sampler->plan = UNPLANNED;
}

void sampler_update(Sampler *sampler, const Position *position, Rng *rng) {
    /* The chain's draws depend on the pool's order, and so do stored games of a full pool. */
    sampler_filter(sampler, position, true);
    sampler_fill(sampler, position, sampler->pool.capacity, rng);
}
