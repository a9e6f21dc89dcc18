#include "odds/sampling/refill.h"

#include "odds/search.h"

/* With no layout to start from, a few chains start anywhere and burn in. */
enum { FRESH_CHAINS = 8, GROWING_ATTEMPTS = 1000, SEARCH_BUDGET = 200000 };
enum { BURN_IN_MOVES = 1000, BURN_IN_STEPS = 100 };

static void add_from_chain(Pool *pool, Cbmc *chain, int layouts, Rng *rng) {
    for (; layouts > 0; layouts--, pool->size++) {
        cbmc_run(chain, chain->count / 2 + 1, 1, rng);
        pool->cells[pool->size] = cbmc_layout(chain, pool_ships(pool, pool->size));
    }
}

/* Every layout in the pool is a fair start, so each is followed for its share of the shortfall. */
static void continue_chains(Pool *pool, const Position *position, int size, Rng *rng) {
    int64_t starts = pool->size, shortfall = size - starts;
    int64_t due = rng_below(rng, pool->size);
    for (int start = 0; start < starts; start++, due %= starts) {
        if ((due += shortfall) < starts)
            continue;
        Cbmc chain;
        cbmc_start(&chain, position, pool_ships(pool, start));
        add_from_chain(pool, &chain, (int)(due / starts), rng);
    }
}

/* If growing a layout fails and the pool is empty, it backtracks for one, and sets `last` so that
 * it is not called again. */
static bool start_anywhere(const Pool *pool, const Position *position, Cbmc *chain, bool *last,
                           Rng *rng) {
    Placement layout[MAX_SHIPS];
    if (cbmc_start_anew(chain, position, GROWING_ATTEMPTS, rng))
        return true;
    if (pool->size > 0 || search_any_layout(position, SEARCH_BUDGET, layout) != POSSIBLE)
        return false;
    cbmc_start(chain, position, layout);
    return *last = true;
}

static void start_chains(Pool *pool, const Position *position, int size, Rng *rng) {
    Cbmc chain;
    bool last = false;
    for (int chains = FRESH_CHAINS;
         chains > 0 && !last && start_anywhere(pool, position, &chain, &last, rng); chains--) {
        int sharing = last ? 1 : chains;
        cbmc_run(&chain, BURN_IN_MOVES, 1, rng);
        add_from_chain(pool, &chain, (size - pool->size + sharing - 1) / sharing, rng);
    }
}

static void start_mcmc(Pool *pool, const Mcmc *mcmc, const Position *position, int size, Rng *rng) {
    Cbmc chain;
    for (bool last = false; pool->size < FRESH_CHAINS && pool->size < size && !last &&
                            start_anywhere(pool, position, &chain, &last, rng);)
        add_from_chain(pool, &chain, 1, rng);
    mcmc_advance(mcmc, pool, BURN_IN_STEPS, rng);
}

void refill_by_chain(Pool *pool, const Mcmc *mcmc, const Position *position, int size, Rng *rng) {
    bool large = is_large_fleet(position->rules);
    if (pool->size == 0)
        large ? start_mcmc(pool, mcmc, position, size, rng)
              : start_chains(pool, position, size, rng);
    if (0 < pool->size && pool->size < size)
        large ? mcmc_extend(mcmc, pool, size, rng) : continue_chains(pool, position, size, rng);
}
