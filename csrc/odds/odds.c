#include "odds/odds.h"

#include "base/memory.h"
#include "base/planes.h"
#include "odds/approximating/density.h"
#include "odds/counting/frontier_count.h"
#include "odds/sampling/settle.h"

Odds *odds_create(const Rules *rules, int samples) {
    Odds *odds = allocate_zeros(sizeof *odds);
    if (odds && (odds->counter = counter_create(rules)) &&
        (odds->sampler = sampler_create(rules, odds->samples = samples)))
        return odds;
    odds_destroy(odds);
    return NULL;
}

void odds_destroy(Odds *odds) {
    if (!odds)
        return;
    release(odds->counter);
    sampler_destroy(odds->sampler);
    release(odds);
}

/* Sets the cells' chances from the weight of the layouts that hold each placement. */
static void spread_over_cells(Odds *odds, const Rules *rules, const double *holding, double total) {
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        double covering = 0;
        for (int size = 0; size < rules->size_count; size++) {
            Placement ships[DIRECTIONS * MAX_SIDE];
            for (int i = pset_list(placements_through(rules, cell)[size], size, ships); i-- > 0;)
                covering += holding[ships[i]];
        }
        /* Rounding must not take a sure hit off 1. */
        odds->chances[cell] = covering < total * (1 - 1e-12) ? covering / total : 1;
    }
}

static void find_weighted(Odds *odds, const Position *position, const Prior *prior, int64_t budget,
                          Rng *rng) {
    enum { COST_OF_A_SHIP = 8 }; /* here, against one in the uniform count */
    WeightedCounts counts;
    odds->correlated = false;
    odds->exact = budget > 0 && weighted_count(&counts, position, prior, budget / COST_OF_A_SHIP);
    if (!odds->exact)
        importance_sample(&counts, position, prior, odds->samples, rng);
    odds->layouts = counts.layouts;
    spread_over_cells(odds, position->rules, counts.holding, counts.total);
}

static bool count_by_frontier(Odds *odds, const Position *position, int64_t budget) {
    FrontierCounts counts;
    if (!frontier_count(&counts, position, budget))
        return false;
    for (int i = 0; i < position->known.placed; i++)
        counts.holding[position->known.ships[i]] = counts.total;
    spread_over_cells(odds, position->rules, counts.holding, counts.total);
    odds->layouts = counts.layouts, odds->layouts_high = counts.layouts_high;
    odds->exact = true, odds->correlated = false;
    return true;
}

static bool count_layouts(Odds *odds, const Position *position, int64_t budget) {
    if (budget <= 0 || !counter_count(odds->counter, position, budget))
        return false;
    counter_covering(odds->counter, odds->on_cell);
    odds->layouts = odds->counter->layouts;
    odds->exact = true, odds->correlated = false;
    return true;
}

static Rng stream_of(const Position *position) {
    uint64_t hash[2];
    position_hash(position, hash);
    return rng_for(hash[0], STREAM_STRATEGY, hash[1]);
}

static void sample_layouts(Odds *odds, const Position *position, Rng *rng) {
    Sampler *sampler = odds->sampler;
    Bitboard planes[POOL_PLANES];
    sampler_reset(sampler);
    sampler_update(sampler, position, rng);
    pool_count(&sampler->pool, planes);
    for (Cell cell = 0; cell < BOARD_BITS; cell++)
        odds->on_cell[cell] = planes_count(planes, POOL_PLANES, cell);
    odds->layouts = (uint64_t)sampler->pool.size;
    odds->exact = sampler->complete, odds->correlated = sampler->correlated;
}

static void find_uniform(Odds *odds, const Position *position, int64_t budget, Rng *rng) {
    /* Backtracking is the quicker once few ships are left, so it has a short try first. */
    enum { SHORT_TRY = 5000 };
    bool by_frontier =
        is_large_fleet(position->rules) && budget > move_counting_budget(position->rules);
    if (!by_frontier || !count_layouts(odds, position, budget < SHORT_TRY ? budget : SHORT_TRY)) {
        if (by_frontier && count_by_frontier(odds, position, budget))
            return;
        if (!count_layouts(odds, position, budget))
            sample_layouts(odds, position, rng);
    }
    for (Cell cell = 0; cell < position->rules->cell_count && odds->layouts; cell++)
        odds->chances[cell] = (double)odds->on_cell[cell] / (double)odds->layouts;
}

void odds_find(Odds *odds, const Position *position, const Prior *prior, int64_t budget, Rng *rng) {
    Rng own = stream_of(position);
    odds->layouts_high = 0;
    if (prior)
        find_weighted(odds, position, prior, budget, rng ? rng : &own);
    else
        find_uniform(odds, position, budget, rng ? rng : &own);
}

static Cell most_covered_cell(const Odds *odds, const Position *position) {
    if (!odds->layouts)
        return bb_first(densest_cells(position));
    /* Packs each count with its cell, for one maximum. Within a move's budget they fit in 64
     * bits. */
    uint64_t best = 0;
    for (int word = 0; word < BOARD_WORDS; word++)
        for (uint64_t bits = position->unshot[word]; bits; bits &= bits - 1) {
            Cell cell = word * WORD_BITS + __builtin_ctzll(bits);
            uint64_t rank = odds->on_cell[cell] * BOARD_BITS + (uint64_t)(BOARD_BITS - 1 - cell);
            best = rank > best ? rank : best;
        }
    return BOARD_BITS - 1 - (Cell)(best % BOARD_BITS);
}

/* A chain mixes badly in a tangled position, but late in a game the frontier is small. Returns
 * NO_CELL if it is not. */
static Cell likeliest_by_frontier(Odds *odds, const Position *position) {
    enum { MOST_CANDIDATES = 200, BUDGET = 60000 / WORK_DIVISOR };
    int candidates = 0;
    for (int size = 0; size < position->rules->size_count; size++)
        candidates += pset_count(position->known.candidates[size]);
    if (candidates > MOST_CANDIDATES || !count_by_frontier(odds, position, BUDGET) ||
        !odds->layouts)
        return NO_CELL;
    Cell best = bb_first(position->unshot);
    for (Bitboard cells = position->unshot; bb_any(cells);) {
        Cell cell = bb_pop(&cells);
        if (odds->chances[cell] == 1)
            odds->sure |= bb_of(cell);
        best = odds->chances[cell] > odds->chances[best] ? cell : best;
    }
    return best;
}

static Cell likeliest_of_large_fleet(Odds *odds, const Position *position) {
    Bitboard sure = (odds->sure & position->unshot) | position_sure_hits(position);
    if (bb_any(sure))
        return bb_first(sure);
    if (count_layouts(odds, position, LARGE_FLEET_SHOT_BUDGET))
        return most_covered_cell(odds, position);
    Rng own = stream_of(position);
    Cell cell = is_tangled(position) ? likeliest_by_frontier(odds, position) : NO_CELL;
    if (cell == NO_CELL)
        cell = settle_cell(odds->sampler, position, &own);
    return cell != NO_CELL ? cell : bb_first(densest_cells(position));
}

Cell odds_likeliest_cell(Odds *odds, const Position *position) {
    /* The last ship's layouts are its placements. */
    if (position->known.placed == position->rules->ship_count - 1 &&
        !bb_any(position_open_hits(position)))
        return bb_first(densest_cells(position));
    if (is_large_fleet(position->rules))
        return likeliest_of_large_fleet(odds, position);
    if (!count_layouts(odds, position, move_counting_budget(position->rules))) {
        Rng own = stream_of(position);
        sample_layouts(odds, position, &own);
    }
    return most_covered_cell(odds, position);
}

bool odds_of_candidates(Odds *odds, const Position *position, float *chances) {
    enum { COUNTING_BUDGET = 500 };
    Counter *counter = odds->counter;
    if (counter_find_chances(counter, position, COUNTING_BUDGET, chances))
        return counter->layouts;
    Rng own = stream_of(position);
    if (is_large_fleet(position->rules))
        settle_pool(odds->sampler, position, &own);
    else
        sample_layouts(odds, position, &own);
    if (odds->sampler->pool.size)
        pool_chances(&odds->sampler->pool, chances);
    return odds->sampler->pool.size;
}
