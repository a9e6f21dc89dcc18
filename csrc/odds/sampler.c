#include "odds/sampler.h"

#include <stdlib.h>

#include "base/planes.h"
#include "odds/chain.h"
#include "odds/density.h"
#include "odds/search.h"

/* Independent draws are given up once they take more attempts than this for each layout. The
 * chain is then the cheaper, even though its layouts are worth less. */
enum { ATTEMPTS_PER_LAYOUT = 200, FIRST_ATTEMPTS = 20000 };
/* A listing places at most this many ships for each sample, counting at least FEWEST_SAMPLES. */
enum { LISTING_PER_SAMPLE = 8, FEWEST_SAMPLES = 1000 };
/* With no layout to start from, a few chains start anywhere and first run in. */
enum { FRESH_CHAINS = 8, GROWING_ATTEMPTS = 1000, SEARCH_BUDGET = 200000, RUN_IN_MOVES = 1000 };

Sampler *sampler_create(const Rules *rules, int samples) {
    Sampler *sampler = malloc(sizeof *sampler); /* megabytes, which a count never touches */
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
    free(sampler);
}

void sampler_reset(Sampler *sampler) {
    sampler->pool.size = sampler->shots_seen = 0;
    sampler->complete = sampler->correlated = false;
}

static bool list_all(Sampler *sampler, const Position *position) {
    int capacity = sampler->pool.capacity;
    int budget = LISTING_PER_SAMPLE * (capacity > FEWEST_SAMPLES ? capacity : FEWEST_SAMPLES);
    sampler->correlated = false;
    return sampler->complete = pool_list_all(&sampler->pool, position, budget);
}

/* No round makes more attempts than there is room for, so nothing drawn is ever cut off. */
static void draw_independently(Sampler *sampler, Rng *rng) {
    Pool *pool = &sampler->pool;
    proposal_shuffle(&sampler->proposal, rng);
    for (int64_t budget = FIRST_ATTEMPTS; pool->size < pool->capacity && budget > 0;) {
        int before = pool->size, attempts = pool->capacity - before;
        proposal_attempt(&sampler->proposal, attempts, rng, pool);
        budget += (int64_t)(pool->size - before) * ATTEMPTS_PER_LAYOUT - attempts;
    }
}

static void add_from_chain(Pool *pool, Chain *chain, int layouts, Rng *rng) {
    for (; layouts > 0; layouts--, pool->size++) {
        chain_run(chain, chain->count / 2 + 1, rng);
        pool->cells[pool->size] = chain_layout(chain, pool_ships(pool, pool->size));
    }
}

/* Every layout in the pool is a fair start, so each is followed for its share of the shortfall. */
static void continue_chains(Pool *pool, const Position *position, Rng *rng) {
    int64_t starts = pool->size, shortfall = pool->capacity - starts;
    int64_t due = rng_below(rng, pool->size);
    for (int start = 0; start < starts; start++, due %= starts) {
        if ((due += shortfall) < starts)
            continue;
        Chain chain;
        chain_start(&chain, position, pool_ships(pool, start));
        add_from_chain(pool, &chain, (int)(due / starts), rng);
    }
}

static void start_chains(Pool *pool, const Position *position, Rng *rng) {
    Chain chain;
    Placement layout[MAX_SHIPS];
    for (int chains = FRESH_CHAINS; chains > 0; chains--) {
        if (!chain_start_anew(&chain, position, GROWING_ATTEMPTS, rng)) {
            if (pool->size > 0 || search_any_layout(position, SEARCH_BUDGET, layout) != POSSIBLE)
                return;
            chain_start(&chain, position, layout);
            chains = 1;
        }
        chain_run(&chain, RUN_IN_MOVES, rng);
        add_from_chain(pool, &chain, (pool->capacity - pool->size + chains - 1) / chains, rng);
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
        draw_independently(sampler, rng);
    if (pool->size == pool->capacity || (pool->size == 0 && list_all(sampler, position)))
        return;

    sampler->correlated = true;
    if (pool->size == 0)
        start_chains(pool, position, rng);
    if (0 < pool->size && pool->size < pool->capacity)
        continue_chains(pool, position, rng);
}

Cell sampler_likeliest_cell(const Sampler *sampler, const Position *position) {
    if (sampler->pool.size == 0)
        return bb_first(densest_cells(position));
    Bitboard planes[POOL_PLANES];
    pool_count(&sampler->pool, planes);
    return bb_first(planes_highest(planes, POOL_PLANES, position->unshot));
}
