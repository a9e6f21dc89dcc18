#include "odds/sampling/sampler.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/planes.h"
#include "odds/sampling/filter.h"
#include "odds/sampling/refill.h"

/* Independent draws are given up once they take more attempts than this for each layout. The
 * chain is then the cheaper, even though its layouts are worth less. */
typedef struct {
    int first_attempts, attempts_per_layout;
} AttemptLimit;
static const AttemptLimit BEFORE_CBMC = {20000, 200}, BEFORE_MCMC = {2000, 30};

/* Where they failed for a large fleet, they would mostly fail at the next shot too. */
enum { SHOTS_BETWEEN_TRIES = 4 };

/* A listing places at most this many ships for each sample, counting at least FEWEST_SAMPLES. */
enum { LISTING_PER_SAMPLE = 8, FEWEST_SAMPLES = 1000 };

/* A cell is settled by at least this many layouts, and by this many standard errors. */
enum { FEWEST_TO_SETTLE = 1000 / WORK_DIVISOR, SETTLING_ERRORS = 2 };

Sampler *sampler_create(const Rules *rules, int samples) {
    Sampler *sampler = allocate(sizeof *sampler); /* megabytes, which a count never touches */
    if (!sampler)
        return NULL;
    bool has_pool = pool_init(&sampler->pool, rules, samples);
    sampler_reset(sampler);
    if (proposal_init(&sampler->proposal, rules) && has_pool)
        return sampler;
    sampler_destroy(sampler);
    return NULL;
}

void sampler_destroy(Sampler *sampler) {
    if (!sampler)
        return;
    pool_free(&sampler->pool);
    proposal_free(&sampler->proposal);
    release(sampler);
}

void sampler_reset(Sampler *sampler) {
    sampler->pool.size = sampler->shots_seen = sampler->next_try = 0;
    sampler->complete = sampler->correlated = false;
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

/* Fills the pool up to `size`, or lists every layout. Within a position it keeps to one method. */
static void fill_pool(Sampler *sampler, const Position *position, int size, Rng *rng) {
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

static void catch_up(Sampler *sampler, const Position *position, bool in_order) {
    filter_pool(&sampler->pool, position, sampler->shots_seen, in_order);
    sampler->shots_seen = position->shot_count;
    sampler->plan = UNPLANNED;
}

void sampler_update(Sampler *sampler, const Position *position, Rng *rng) {
    /* The chain's draws depend on the pool's order, and so do stored games of a full pool. */
    catch_up(sampler, position, true);
    fill_pool(sampler, position, sampler->pool.capacity, rng);
}

/* The layouts that would settle the likeliest cell, were its lead to stay as it is. */
static double layouts_to_settle(const Sampler *sampler, const Position *position,
                                const Bitboard *planes) {
    const Pool *pool = &sampler->pool;
    /* A chain's layouts cost ten times as much, so fewer are asked of it. With many open hits they
     * cost more again. */
    bool tangled =
        is_large_fleet(pool->rules) && sampler->plan == CHAINING && sampler->mcmc.regrowing > 3;
    double full = pool->capacity / (tangled ? 6.0 : sampler->plan == CHAINING ? 2.0 : 1.0);
    Bitboard best = bb_of(bb_first(planes_highest(planes, POOL_PLANES, position->unshot)));
    Bitboard others = planes_highest(planes, POOL_PLANES, position->unshot & ~best);
    if (!bb_any(others))
        return 0;
    double first = (double)planes_count(planes, POOL_PLANES, bb_first(best)) / pool->size;
    double second = (double)planes_count(planes, POOL_PLANES, bb_first(others)) / pool->size;
    /* The variance of their difference is at most the share of layouts that cover one alone. */
    double variance = first + second < 1 ? first + second : 2 - first - second;
    double errors = SETTLING_ERRORS * __builtin_sqrt(variance + 1.0 / pool->size);
    double root = errors / (first - second + errors / __builtin_sqrt(full));
    return root * root;
}

static void settle_pool(Sampler *sampler, const Position *position, Rng *rng, Bitboard *planes) {
    Pool *pool = &sampler->pool;
    catch_up(sampler, position, false);
    fill_pool(sampler, position,
              FEWEST_TO_SETTLE < pool->capacity ? FEWEST_TO_SETTLE : pool->capacity, rng);
    pool_count(pool, planes);
    while (pool->size > 0 && pool->size < pool->capacity && !sampler->complete) {
        int counted = pool->size;
        double needed = layouts_to_settle(sampler, position, planes);
        if (needed <= counted)
            return;
        /* A small pool estimates the lead roughly, so it at most triples before the next test. */
        double size = 1.1 * needed < 3.0 * counted ? 1.1 * needed + BATCH : 3.0 * counted;
        fill_pool(sampler, position, size < pool->capacity ? (int)size : pool->capacity, rng);
        if (sampler->complete || pool->size <= counted)
            pool_count(pool, planes);
        else
            pool_count_from(pool, counted, planes);
    }
}

void sampler_count(Sampler *sampler, const Position *position, bool settle, Rng *rng,
                   Bitboard *planes) {
    if (settle) {
        settle_pool(sampler, position, rng, planes);
    } else {
        sampler_update(sampler, position, rng);
        pool_count(&sampler->pool, planes);
    }
}
