#include "odds/sampling/settle.h"

#include "base/planes.h"

enum { SETTLING_ERRORS = 2 };

/* The fewest layouts that settle a cell, and the shares of the pool's capacity that a near tie
 * takes. A chain's layouts cost ten times as much, so fewer are asked of it. */
typedef struct {
    int fewest;
    double drawn, chained;
} PoolSizes;

static const PoolSizes WITH_CHECKERBOARD = {300, 1 / 6.0, 1 / 6.0};
static const PoolSizes WITH_MEAN_FIELD = {100, 0.08, 0.05};
static const PoolSizes WITHOUT_TIE_BREAK = {1000 / WORK_DIVISOR, 1, 0.5};
/* Where ships touch, a tangled position's layouts are so alike that a lead among a few of them
 * means little. Ships apart leave few ways to share the hits out. */
static const PoolSizes TANGLED_TOUCHING = {6000 / WORK_DIVISOR, 1, 1};
static const PoolSizes TANGLED_APART = {1000 / WORK_DIVISOR, 1, 1 / 6.0};

/* A cell of the checkerboard is taken if it is within so many standard errors of the best. */
#define TIE_ERRORS 1.5

/* The mean field counts for so many layouts. It is rougher where the fleet takes more of its sea
 * than the Russian does, and with many open hits it is slow too. */
enum {
    FIELD_LAYOUTS = 2000,
    CROWDED_FIELD_LAYOUTS = 400,
    CROWDED_PERCENT = 55,
    MOST_FIELD_HITS = 4
};

/* The pool's layouts on each cell, in as many planes as its size needs. */
typedef struct {
    int depth;
    Bitboard planes[POOL_PLANES];
} Counts;

static double count_at(const Counts *counts, Cell cell) {
    return (double)planes_count(counts->planes, counts->depth, cell);
}

/* `cells` must not be empty. */
static Cell likeliest_among(const Counts *counts, Bitboard cells) {
    return bb_first(planes_highest(counts->planes, counts->depth, cells));
}

/* Brings `counts` up to date, if they hold the layouts before `first`. */
static void update_counts(const Pool *pool, int first, Counts *counts) {
    first ? pool_count_from(pool, first, counts->planes) : pool_count(pool, counts->planes);
    counts->depth = 32 - __builtin_clz((unsigned)pool->size | 1);
}

/* The layouts that would settle the likeliest cell, were its lead to stay as it is. */
static double layouts_to_settle(const Sampler *sampler, const Position *position,
                                const PoolSizes *sizes, const Counts *counts) {
    const Pool *pool = &sampler->pool;
    double full = pool->capacity * (sampler->plan == CHAINING ? sizes->chained : sizes->drawn);
    Cell best = likeliest_among(counts, position->unshot);
    Bitboard others = position->unshot & ~bb_of(best);
    if (!bb_any(others))
        return 0;
    double first = count_at(counts, best) / pool->size;
    double second = count_at(counts, likeliest_among(counts, others)) / pool->size;
    /* The variance of their difference is at most the share of layouts that cover one alone. */
    double variance = first + second < 1 ? first + second : 2 - first - second;
    double errors = SETTLING_ERRORS * __builtin_sqrt(variance + 1.0 / pool->size);
    double root = errors / (first - second + errors / __builtin_sqrt(full));
    return root * root;
}

static void draw_until_settled(Sampler *sampler, const Position *position, const PoolSizes *sizes,
                               Rng *rng, Counts *counts) {
    Pool *pool = &sampler->pool;
    sampler_filter(sampler, position, false);
    sampler_fill(sampler, position, sizes->fewest < pool->capacity ? sizes->fewest : pool->capacity,
                 rng);
    update_counts(pool, 0, counts);
    while (pool->size > 0 && pool->size < pool->capacity && !sampler->complete) {
        int counted = pool->size;
        double needed = layouts_to_settle(sampler, position, sizes, counts);
        if (needed <= counted)
            return;
        /* A small pool estimates the lead roughly, so it at most triples before the next test. */
        double size = 1.1 * needed < 3.0 * counted ? 1.1 * needed + BATCH : 3.0 * counted;
        sampler_fill(sampler, position, size < pool->capacity ? (int)size : pool->capacity, rng);
        update_counts(pool, sampler->complete || pool->size <= counted ? 0 : counted, counts);
    }
}

void settle_pool(Sampler *sampler, const Position *position, Rng *rng) {
    Counts counts;
    draw_until_settled(sampler, position, &WITHOUT_TIE_BREAK, rng, &counts);
}

static Cell prefer_checkerboard(const Position *position, const Counts *counts, Cell best) {
    Bitboard black = position->unshot & position->rules->black;
    if (bb_any(position_open_hits(position)) || !bb_any(black))
        return best;
    Cell rival = likeliest_among(counts, black);
    double first = count_at(counts, best), second = count_at(counts, rival);
    return second > 0 && first - second < TIE_ERRORS * __builtin_sqrt(first + second) ? rival
                                                                                      : best;
}

/* The rivals of the best cell are those whose counts have at most one binary digit less. */
static Cell prefer_mean_field(MeanField *field, const Position *position, const Counts *counts,
                              Cell best) {
    const Bitboard *planes = counts->planes;
    int depth = counts->depth;
    while (depth > 1 && !bb_has(planes[depth - 1], best))
        depth--;
    Bitboard rivals = position->unshot & (planes[depth - 1] | planes[depth > 1 ? depth - 2 : 0]);
    if (bb_count(rivals) <= 1 || !mean_field_solve(field, position))
        return best;
    bool crowded = 100 * fleet_area(position->rules) > CROWDED_PERCENT * sea_area(position->rules);
    double layouts = crowded ? CROWDED_FIELD_LAYOUTS : FIELD_LAYOUTS;
    for (double highest = 0; bb_any(rivals);) {
        Cell cell = bb_pop(&rivals);
        double score = count_at(counts, cell) + layouts * mean_field_at(field, cell);
        if (score > highest)
            highest = score, best = cell;
    }
    return best;
}

static const PoolSizes *pool_sizes_for(const Position *position) {
    if (!is_large_fleet(position->rules))
        return position->rules->sunk == SUNK_SILENT ? &WITHOUT_TIE_BREAK : &WITH_CHECKERBOARD;
    if (bb_count(position_open_hits(position)) <= MOST_FIELD_HITS)
        return &WITH_MEAN_FIELD;
    if (!is_tangled(position))
        return &WITHOUT_TIE_BREAK;
    return position->rules->apart ? &TANGLED_APART : &TANGLED_TOUCHING;
}

Cell settle_cell(Sampler *sampler, const Position *position, Rng *rng) {
    Bitboard sure = position_sure_hits(position);
    if (bb_any(sure))
        return bb_first(sure);
    Counts counts;
    const PoolSizes *sizes = pool_sizes_for(position);
    draw_until_settled(sampler, position, sizes, rng, &counts);
    if (!sampler->pool.size)
        return NO_CELL;
    Cell best = likeliest_among(&counts, position->unshot);
    if (!sampler->complete && sizes == &WITH_MEAN_FIELD)
        return prefer_mean_field(sampler->field, position, &counts, best);
    if (!sampler->complete && sizes == &WITH_CHECKERBOARD)
        return prefer_checkerboard(position, &counts, best);
    return best;
}
