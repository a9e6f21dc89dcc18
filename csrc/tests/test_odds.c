#include "base/memory.h"
#include "game/referee.h"
#include "learning/fleets.h"
#include "odds/approximating/hit_groups.h"
#include "odds/counting/frontier_count.h"
#include "odds/odds.h"
#include "odds/sampling/cbmc.h"
#include "odds/sampling/filter.h"
#include "odds/search.h"
#include "play/games.h"
#include "strategies/exact/book.h"
#include "strategies/expert/chances.h"
#include "tests/check.h"

static bool count_one(Search *search, const Partial *layout) {
    (void)layout;
    ++*(int64_t *)search->context;
    return true;
}

static int64_t list_layouts(const Position *position) {
    int64_t count = 0;
    Search search = {position->rules, INT64_MAX, count_one, &count};
    CHECK(search_layouts(&search, position, 0));
    return count;
}

static int64_t empty_board_layouts(int width, int height, const int *fleet, int ships, bool apart) {
    Rules *rules = rules_create(width, height, fleet, ships, apart, SUNK_REVEAL);
    Position position;
    position_start(&position, rules);
    int64_t count = list_layouts(&position);
    rules_destroy(rules);
    return count;
}

void test_layout_counts(void) {
    CHECK(empty_board_layouts(4, 4, (int[]){3, 2}, 2, false) == 264);
    CHECK(empty_board_layouts(3, 3, (int[]){3, 1, 1}, 3, true) == 4);
    CHECK(empty_board_layouts(3, 3, (int[]){2, 2, 2}, 3, true) == 0);
    /* The domino tilings of a 4x4 board. */
    CHECK(empty_board_layouts(4, 4, (int[]){2, 2, 2, 2, 2, 2, 2, 2}, 8, false) == 36);
}

static bool position_allows(const Position *position, Placement ship) {
    const Partial *known = &position->known;
    for (int i = 0; i < known->placed; i++)
        if (known->ships[i] == ship)
            return true;
    return pset_has(known->candidates[placement_size(ship)], ship);
}

static void check_true_layout(const Position *position, const Layout *layout, void *context) {
    (void)context;
    Bitboard water = position->unshot & ~position_live_cells(position);
    for (int i = 0; i < position->rules->ship_count; i++) {
        CHECK(position_allows(position, layout->ships[i]));
        CHECK(!bb_any(position->rules->cells[layout->ships[i]] & water));
    }
    CHECK(!bb_any(position_sure_hits(position) & ~layout_cells(position->rules, layout)));
    Layout found;
    CHECK(search_any_layout(position, 2000, found.ships) != IMPOSSIBLE);
}

void test_true_layout_stays_possible(void) {
    Rng rng = rng_for(3, STREAM_LAYOUT, 0);
    for (int round = 0; round < 60; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, MAX_SHIPS);
        follow_random_game(&placer, &rng, NULL, check_true_layout);
        close_sea(&placer);
    }
}

static void check_pool(const Position *position, const Layout *layout, void *context) {
    (void)layout;
    const Rules *rules = position->rules;
    Sampler *sampler = context;
    Rng rng = rng_for(4, STREAM_STRATEGY, (uint64_t)position->shot_count);
    sampler_update(sampler, position, &rng);
    if (sampler->complete)
        CHECK(sampler->pool.size == list_layouts(position));
    for (int index = 0; index < sampler->pool.size; index++) {
        Bitboard taken = NO_CELLS;
        for (int i = 0; i < rules->ship_count; i++) {
            Placement ship = pool_ships(&sampler->pool, index)[i];
            CHECK(position_allows(position, ship));
            taken |= rules->cells[ship];
        }
        CHECK(!bb_any(taken ^ sampler->pool.cells[index]));
        CHECK(is_legal(rules, pool_ships(&sampler->pool, index)));
        CHECK(!bb_any(position->hits & ~taken));
    }
}

void test_samples_are_possible(void) {
    Rng rng = rng_for(4, STREAM_LAYOUT, 0);
    for (int round = 0; round < 25; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, 11);
        Sampler *sampler = sampler_create(placer.rules, 1 + rng_below(&rng, 200));
        follow_random_game(&placer, &rng, sampler, check_pool);
        sampler_destroy(sampler);
        close_sea(&placer);
    }
}

static bool add_to_covering(Search *search, const Partial *layout) {
    uint64_t *covering = search->context;
    for (Bitboard cells = layout->cells; bb_any(cells);)
        covering[bb_pop(&cells)]++;
    return true;
}

static int positions_compared;

static void check_count(const Position *position, const Layout *layout, void *counter) {
    (void)layout;
    uint64_t listed[BOARD_BITS] = {0}, counted[BOARD_BITS];
    Search search = {position->rules, 3000, add_to_covering, listed};
    if (!search_layouts(&search, position, 0))
        return;
    CHECK(counter_count(counter, position, MAX_COUNTING_BUDGET));
    counter_covering(counter, counted);
    CHECK(memcmp(listed, counted, sizeof listed) == 0);
    positions_compared++;
}

static void check_frontier_count(const Position *position, const Layout *layout, void *counter) {
    (void)layout;
    static FrontierCounts counts;
    const Counter *searched = counter;
    if (position->shot_count % 3 || !counter_count(counter, position, 300) ||
        !frontier_count(&counts, position, 3000))
        return;
    CHECK(counts.layouts == searched->layouts && !counts.layouts_high);
    for (int ship = 0; ship < position->rules->size_count * MAX_PER_SIZE; ship++)
        CHECK(!position->known.left[placement_size((Placement)ship)] ||
              counts.holding[ship] == (double)searched->holding[ship]);
    positions_compared++;
}

void test_frontier_counts_equal_backtracking(void) {
    Rng rng = rng_for(8, STREAM_LAYOUT, 0);
    positions_compared = 0;
    for (int round = 0; round < 60; round++) {
        Placer placer = random_sea(&rng, round % 2 ? 48 : BOARD_BITS, 9);
        Counter *counter = counter_create(placer.rules);
        follow_random_game(&placer, &rng, counter, check_frontier_count);
        release(counter);
        close_sea(&placer);
    }
    CHECK(positions_compared > 400);
}

void test_counts_equal_listing(void) {
    Rng rng = rng_for(7, STREAM_LAYOUT, 0);
    for (int round = 0; round < 60; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, 6);
        Counter *counter = counter_create(placer.rules);
        follow_random_game(&placer, &rng, counter, check_count);
        release(counter);
        close_sea(&placer);
    }
    CHECK(positions_compared > 1000);
}

typedef struct {
    Pool all; /* the layouts of the empty sea that have answered every shot alike */
    Pool filtered;
    Counter *counter;
} Survivors;

static void check_survivors(const Position *position, const Layout *layout, void *context) {
    (void)layout;
    Survivors *survivors = context;
    Pool *all = &survivors->all, *filtered = &survivors->filtered;
    size_t bytes = (size_t)position->rules->ship_count * sizeof(Placement);
    if (!position->shot_count) {
        CHECK(pool_list_all(all, position, INT64_MAX) &&
              pool_list_all(filtered, position, INT64_MAX));
        return;
    }
    uint64_t listed[BOARD_BITS] = {0}, counted[BOARD_BITS];
    int kept = 0;
    for (int i = 0; i < all->size; i++) {
        Layout own = {{0}};
        memcpy(own.ships, pool_ships(all, i), bytes);
        if (!layout_answers_alike(&own, position, position->shot_count - 1))
            continue;
        memcpy(pool_ships(all, kept++), own.ships, bytes);
        for (Bitboard cells = layout_cells(position->rules, &own); bb_any(cells);)
            listed[bb_pop(&cells)]++;
    }
    all->size = kept;
    CHECK(counter_count(survivors->counter, position, MAX_COUNTING_BUDGET));
    counter_covering(survivors->counter, counted);
    CHECK(survivors->counter->layouts == (uint64_t)kept && !memcmp(listed, counted, sizeof listed));

    /* A pool may be filtered several shots late. */
    if (position->shot_count % 3 == 0) {
        filter_pool(filtered, position, position->shot_count - 3, true);
        CHECK(filtered->size == kept);
        for (int i = 0; i < kept; i++)
            CHECK(!memcmp(pool_ships(filtered, i), pool_ships(all, i), bytes));
    }
}

/* The referee judges each layout here, so no candidate is taken on trust. */
void test_positions_keep_the_layouts_that_answer_alike(void) {
    const int fleets[][4] = {{3, 2, 2, 2}, {3, 3, 2, 1}, {2, 2, 1, 1}};
    Rng rng = rng_for(22, STREAM_LAYOUT, 0);
    for (int round = 0; round < 6 * SUNK_RULES; round++) {
        bool apart = round % 2;
        Placer placer =
            open_sea(4 + apart, 4 + apart, fleets[round / 2 % 3], 4, apart, (SunkRule)(round / 6));
        Survivors survivors = {.counter = counter_create(placer.rules)};
        CHECK(pool_init(&survivors.all, placer.rules, 30000) &&
              pool_init(&survivors.filtered, placer.rules, 30000));
        for (int game = 0; game <= 20 / WORK_DIVISOR; game++)
            follow_random_game(&placer, &rng, &survivors, check_survivors);
        pool_free(&survivors.all);
        pool_free(&survivors.filtered);
        release(survivors.counter);
        close_sea(&placer);
    }
}

/* One long chain, from a start that is no fair draw, must forget it and find the exact chances. */
static void check_cbmc(const Position *position, const Layout *layout, void *counter) {
    enum { LAYOUTS = 20000 / WORK_DIVISOR };
    const Rules *rules = position->rules;
    if (position->shot_count % 6 || position->shot_count > 24)
        return;
    CHECK(counter_count(counter, position, MAX_COUNTING_BUDGET));
    uint64_t counted[BOARD_BITS], drawn[BOARD_BITS] = {0};
    counter_covering(counter, counted);
    Rng rng = rng_for(9, STREAM_STRATEGY, (uint64_t)position->shot_count);
    Cbmc chain;
    cbmc_start(&chain, position, layout->ships);
    for (int i = 0; i < LAYOUTS; i++) {
        Layout reached;
        cbmc_run(&chain, 4, 1, &rng);
        for (Bitboard cells = cbmc_layout(&chain, reached.ships); bb_any(cells);)
            drawn[bb_pop(&cells)]++;
    }
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        double gap = (double)drawn[cell] / LAYOUTS -
                     (double)counted[cell] / (double)((Counter *)counter)->layouts;
        CHECK(WORK_DIVISOR > 1 || (-0.04 < gap && gap < 0.04));
    }
}

void test_cbmc_agrees_with_counts(void) {
    Rng rng = rng_for(9, STREAM_LAYOUT, 0);
    for (int round = 0; round < 2 * SUNK_RULES; round++) {
        bool apart = round % 2;
        Placer placer =
            open_sea(5 + 2 * apart, 6, (int[]){4, 3, 3, 2, 2, 1}, 6, apart, (SunkRule)(round / 2));
        Counter *counter = counter_create(placer.rules);
        follow_random_game(&placer, &rng, counter, check_cbmc);
        release(counter);
        close_sea(&placer);
    }
}

/* The error is the sum over a ship's placements, so 2 would be as wrong as can be. */
static void check_chances(const Position *position, const Layout *layout, void *context) {
    (void)layout;
    Chances *chances = context;
    if (position->shot_count % 3)
        return;
    if (!chances_find(chances, position)) {
        CHECK(WORK_DIVISOR > 1);
        return;
    }
    /* The estimate is for the opening, with one ship damaged at most. */
    if (!chances->exact && (position->shot_count > 12 || bb_count(position->hits) > 1))
        return;
    const Counter *counter = chances->counter;
    CHECK(counter_count(chances->counter, position, MAX_COUNTING_BUDGET));
    for (int size = 0; size < position->rules->size_count; size++) {
        double error = 0;
        for (int ship = size * MAX_PER_SIZE; ship < (size + 1) * MAX_PER_SIZE; ship++) {
            double gap =
                chances->of[ship] - (double)counter->holding[ship] / (double)counter->layouts;
            error += gap < 0 ? -gap : gap;
        }
        if (!position->known.left[size])
            continue;
        error /= position->known.left[size];
        CHECK(error <= (chances->exact ? 1e-5 : position->rules->apart ? 0.2 : 0.05));
    }
}

void test_estimated_chances(void) {
    Rng rng = rng_for(8, STREAM_LAYOUT, 0);
    for (int round = 0; round < 4; round++) {
        Placer placer = open_sea(10, 10, (int[]){5, 4, 3, 3, 2}, 5, round % 2, SUNK_REVEAL);
        Chances chances;
        CHECK(chances_init(&chances, placer.rules));
        follow_random_game(&placer, &rng, &chances, check_chances);
        chances_free(&chances);
        close_sea(&placer);
    }
}

typedef struct {
    Counter *counter;
    double error, ships; /* summed over the positions */
} Errors;

static void check_hit_groups(const Position *position, const Layout *layout, void *context) {
    (void)layout;
    static float counted[MAX_PLACEMENTS], estimated[MAX_PLACEMENTS];
    Errors *errors = context;
    if (position->shot_count < 20 || position->shot_count % 8)
        return;
    CHECK(counter_find_chances(errors->counter, position, MAX_COUNTING_BUDGET, counted));
    CHECK(chances_by_hit_groups(position, NULL, estimated) > 0);
    for (int size = 0; size < position->rules->size_count; size++) {
        Placement ships[MAX_PER_SIZE];
        float total = 0;
        for (int i = pset_list(position->known.candidates[size], size, ships); i-- > 0;) {
            CHECK(estimated[ships[i]] > 0 || !(counted[ships[i]] > 0));
            errors->error += __builtin_fabsf(estimated[ships[i]] - counted[ships[i]]) / 2;
            total += estimated[ships[i]];
        }
        CHECK(__builtin_fabsf(total - position->known.left[size]) < 0.01f);
        errors->ships += position->known.left[size];
    }
}

/* Random shots leave several ships damaged, as salvos do. */
void test_hit_groups_agree_with_counts(void) {
    Rng rng = rng_for(23, STREAM_LAYOUT, 0);
    for (int round = 0; round < SUNK_RULES; round++) {
        Placer placer = open_sea(10, 10, (int[]){5, 4, 3, 3, 2}, 5, false, (SunkRule)round);
        Errors errors = {counter_create(placer.rules), 0, 0};
        for (int game = 0; game <= 5 / WORK_DIVISOR; game++)
            follow_random_game(&placer, &rng, &errors, check_hit_groups);
        CHECK(WORK_DIVISOR > 1 || errors.error < 0.08 * errors.ships);
        release(errors.counter);
        close_sea(&placer);
    }
}

void test_projections_tell_clashes(void) {
    Rng rng = rng_for(20, STREAM_LAYOUT, 0);
    for (int round = 0; round < 200; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, 3);
        const Rules *rules = placer.rules;
        Placement one = placer_deal(&placer, 1, 0).ships[0], others[MAX_PER_SIZE];
        int size = rules->size_count - 1;
        for (int i = pset_list(rules->on_board[size], size, others); i-- > 0;) {
            const uint16_t *a = rules->projection[one].words,
                           *b = rules->projection[others[i]].words;
            bool meet = a[SHORT_SIDE] & b[SHORT_SIDE] &&
                        (a[LONG_SIDE] & b[LONG_SIDE]) | (a[LONG_SIDE_REST] & b[LONG_SIDE_REST]);
            CHECK(meet == bb_any(rules->halo[one] & rules->cells[others[i]]));
        }
        close_sea(&placer);
    }
}

static int book_shots;

static Cell count_and_compare(const Turn *turn) {
    Cell counted = odds_likeliest_cell(turn->state, turn->position),
         known = book_shot(turn->position);
    CHECK(known == NO_CELL || known == counted);
    book_shots += known != NO_CELL;
    return counted;
}

void test_book_has_the_counted_shots(void) {
    extern const Strategy EXACT;
    Strategy counting = EXACT;
    counting.choose = count_and_compare;
    /* The book was written with the full budget. */
    for (int round = 0; round < 2 * SUNK_RULES && WORK_DIVISOR == 1; round++) {
        Placer placer =
            open_sea(10, 10, (int[]){5, 4, 3, 3, 2}, 5, round % 2, (SunkRule)(round / 2));
        Player *player =
            player_create(placer.rules, &counting, (double[MAX_OPTIONS]){0}, 0, 1 << 16);
        uint16_t shots[40];
        CHECK(play_games(player, &placer, 21, 0, round < 2 ? 40 : 2, shots, NULL));
        player_destroy(player);
        close_sea(&placer);
    }
    CHECK(WORK_DIVISOR > 1 || book_shots > 100);
}
