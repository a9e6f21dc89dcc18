#include "base/memory.h"
#include "base/planes.h"
#include "odds/approximating/mean_field.h"
#include "odds/counting/counter.h"
#include "odds/sampling/mcmc.h"
#include "tests/check.h"

static const int SEVEN_SHIPS[] = {4, 3, 3, 2, 2, 1, 1};

/* The largest gap between a cell's exact chance and `chances`. */
static double largest_error(Counter *counter, const Position *position, const double *chances) {
    uint64_t counted[BOARD_BITS];
    CHECK(counter_count(counter, position, MAX_COUNTING_BUDGET));
    counter_covering(counter, counted);
    double largest = 0;
    for (Bitboard cells = position->unshot; bb_any(cells);) {
        Cell cell = bb_pop(&cells);
        double gap =
            __builtin_fabs(chances[cell] - (double)counted[cell] / (double)counter->layouts);
        largest = gap > largest ? gap : largest;
    }
    return largest;
}

/* From the true layout alone, which is no fair pool. */
static void check_mcmc(const Position *position, const Layout *layout, void *counter) {
    static Mcmc mcmc;
    const Rules *rules = position->rules;
    if (position->shot_count % 6 || position->shot_count < 6 || position->shot_count > 24)
        return;
    Pool pool;
    CHECK(pool_init(&pool, rules, 80000 / WORK_DIVISOR));
    for (; pool.size < 5; pool.size++) {
        memcpy(pool_ships(&pool, pool.size), layout->ships, 7 * sizeof(Placement));
        pool.cells[pool.size] = layout_cells(rules, layout);
    }
    Rng rng = rng_for(17, STREAM_STRATEGY, (uint64_t)position->shot_count);
    mcmc_init(&mcmc, position);
    mcmc_extend(&mcmc, &pool, pool.capacity, &rng);
    for (int i = 0; i < pool.size; i++)
        CHECK(is_legal(rules, pool_ships(&pool, i)) && !bb_any(position->hits & ~pool.cells[i]));

    Bitboard planes[POOL_PLANES];
    double chances[BOARD_BITS];
    pool_count(&pool, planes);
    for (Cell cell = 0; cell < rules->cell_count; cell++)
        chances[cell] = (double)planes_count(planes, POOL_PLANES, cell) / pool.size;
    CHECK(WORK_DIVISOR > 1 || largest_error(counter, position, chances) < 0.04);
    pool_free(&pool);
}

void test_mcmc_agrees_with_counts(void) {
    Rng rng = rng_for(17, STREAM_LAYOUT, 0);
    for (int round = 0; round < 2 * SUNK_RULES; round++) {
        bool apart = round % 2;
        Placer placer = open_sea(5 + 3 * apart, 6, SEVEN_SHIPS, 7, apart, (SunkRule)(round / 2));
        Counter *counter = counter_create(placer.rules);
        follow_random_game(&placer, &rng, counter, check_mcmc);
        release(counter);
        close_sea(&placer);
    }
}

static struct {
    double count, sum;
} mean_field_errors;

static void check_mean_field(const Position *position, const Layout *layout, void *counter) {
    (void)layout;
    const Rules *rules = position->rules;
    if (position->shot_count % 4 || position->shot_count < 8 ||
        bb_count(position_open_hits(position)) > 1)
        return;
    MeanField *field = allocate_zeros(sizeof *field);
    float of[MAX_PLACEMENTS];
    double chances[BOARD_BITS] = {0};
    CHECK(mean_field_solve(field, position));
    mean_field_chances(field, of);
    for (int size = 0; size < rules->size_count; size++) {
        Placement ships[MAX_PER_SIZE];
        for (int i = pset_list(position->known.candidates[size], size, ships); i-- > 0;)
            for (Bitboard cells = rules->cells[ships[i]]; bb_any(cells);)
                chances[bb_pop(&cells)] += of[ships[i]];
    }
    mean_field_errors.sum += WORK_DIVISOR > 1 ? 0 : largest_error(counter, position, chances);
    mean_field_errors.count++;
    release(field);
}

void test_mean_field_is_near_the_counts(void) {
    Rng rng = rng_for(18, STREAM_LAYOUT, 0);
    for (int round = 0; round < 8; round++) {
        Placer placer = open_sea(9, 8, SEVEN_SHIPS + 1, 6, round % 2, SUNK_REVEAL);
        Counter *counter = counter_create(placer.rules);
        follow_random_game(&placer, &rng, counter, check_mean_field);
        release(counter);
        close_sea(&placer);
    }
    CHECK(mean_field_errors.count > 10 && mean_field_errors.sum < 0.01 * mean_field_errors.count);
}

static void check_dealt(const Rejection *rejection, const Layout *layouts, int count) {
    for (int game = 0; game < count; game++) {
        Layout alone;
        Rng stream = rng_for(7, STREAM_LAYOUT, 5 + (uint64_t)game);
        while (!attempt_bounded(rejection, &stream, &alone)) {
        }
        CHECK(!memcmp(&alone, &layouts[game],
                      (size_t)rejection->rules->ship_count * sizeof(Placement)));
    }
}

static void check_batches(const Rejection *rejection, int count) {
    Layout *layouts = allocate((size_t)count * sizeof *layouts);
    Prefix *prefixes = prefixes_create(rejection);
    batch_rejection_deal(rejection, prefixes, 7, 5, count, layouts);
    check_dealt(rejection, layouts, count);
#ifdef __AVX512F__
    Segments segments;
    segments_init(&segments, rejection);
    memset(layouts, 0, (size_t)count * sizeof *layouts);
    if (segments_deal(&segments, 7, 5, count, layouts))
        check_dealt(rejection, layouts, count);
    release(segments.tables);
#endif
    release(prefixes);
    release(layouts);
}

void test_batches_deal_as_single_attempts(void) {
    Rng rng = rng_for(19, STREAM_LAYOUT, 0);
    for (int round = 0; round < 40; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, MAX_SHIPS);
        const Rejection *rejection = &placer.uniform->rejection;
        if (placer.rules->ship_count >= PREFIX_SHIPS &&
            count_accepted(rejection, attempt_bounded, 2000, 2) == 2)
            check_batches(rejection, round % 8 ? 300 / WORK_DIVISOR : MOST_STREAMS + 100);
        close_sea(&placer);
    }
    /* A German layout lies many segments into its stream. */
    Placer german = open_sea(10, 10, (int[]){5, 4, 4, 3, 3, 3, 2, 2, 2, 2}, 10, true, SUNK_REVEAL);
    check_batches(&german.uniform->rejection, 400 / WORK_DIVISOR);
#ifdef __AVX512F__
    /* A draw that rng_below may repeat is left to attempt_bounded. */
    static Rng before[MOST_STREAMS], after[MOST_STREAMS];
    uint32_t bound = (uint32_t)german.uniform->rejection.most_room[0];
    for (int i = 0; i < MOST_STREAMS; i++)
        before[i] = rng_for(7, STREAM_LAYOUT, (uint64_t)i);
    CHECK(!vector_attempts(german.uniform->segments.tables, before, after, 1) && after[0].state);
    for (rng = before[0]; (uint32_t)(rng_next(&rng) >> 32) * bound >= bound;)
        before[0] = rng;
    CHECK(vector_attempts(german.uniform->segments.tables, before, after, 1) && !after[0].state);
#endif
    close_sea(&german);
}
