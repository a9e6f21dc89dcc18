#include "game/referee.h"
#include "tests/check.h"

Placer open_sea(int width, int height, const int *fleet, int ships, bool apart, SunkRule sunk) {
    Rules *rules = rules_create(width, height, fleet, ships, apart, sunk);
    return (Placer){.rules = rules, .uniform = rules ? uniform_create(rules) : NULL};
}

void close_sea(Placer *placer) {
    uniform_destroy((Uniform *)placer->uniform);
    rules_destroy((Rules *)placer->rules);
}

static bool is_easy_to_place(const Rules *rules) {
    Rejection rejection;
    rejection_init(&rejection, rules);
    return count_accepted(&rejection, attempt_bounded, 2000, 2) == 2;
}

Placer random_sea(Rng *rng, int max_cells, int max_ships) {
    for (;;) {
        int width = 1 + rng_below(rng, MAX_SIDE), height = 1 + rng_below(rng, MAX_SIDE);
        int ship_count = 1 + rng_below(rng, max_ships), fleet[MAX_SHIPS];
        fleet[0] = 1 + rng_below(rng, rng_below(rng, 4) ? 6 : MAX_SIDE);
        for (int i = 1; i < ship_count; i++)
            fleet[i] = fleet[i - 1] - rng_below(rng, (fleet[i - 1] + 2) / 2);
        bool apart = rng_below(rng, 2);
        SunkRule sunk = (SunkRule)rng_below(rng, SUNK_RULES);
        if (width * height > max_cells)
            continue;
        Rules *rules = rules_create(width, height, fleet, ship_count, apart, sunk);
        if (rules && is_easy_to_place(rules))
            return (Placer){.rules = rules, .uniform = uniform_create(rules)};
        rules_destroy(rules);
    }
}

bool is_legal(const Rules *rules, const Placement *layout) {
    Bitboard taken = NO_CELLS;
    int ships_of[MAX_SIZES] = {0};
    for (int i = 0; i < rules->ship_count; i++) {
        int size = placement_size(layout[i]);
        if (++ships_of[size] > rules->ships_of[size] || bb_any(taken & rules->halo[layout[i]]))
            return false;
        taken |= rules->cells[layout[i]];
    }
    return bb_count(taken) == rules->ship_cells;
}

void follow_random_game(const Placer *placer, Rng *rng, void *context,
                        void (*check)(const Position *, const Layout *, void *)) {
    Layout layout = placer_deal(placer, rng_next(rng), 0);
    Referee referee;
    referee_start(&referee, placer->rules, &layout);
    Position position;
    position_start(&position, placer->rules);
    while (!referee_all_sunk(&referee)) {
        check(&position, &layout, context);
        position_record(&position, referee_answer(&referee, rng_cell(rng, position.unshot)));
    }
}

int main(void) {
    void (*const tests[])(void) = {
        test_bitboards,
        test_planes,
        test_random_stream,
        test_layout_counts,
        test_profile_dp_equals_listing,
        test_room_is_bounded,
        test_mirror_images_share_guarded_weights,
        test_mcmc_placer_mixes,
        test_heuristics_are_legal,
        test_cbmc_agrees_with_counts,
        test_true_layout_stays_possible,
        test_samples_are_possible,
        test_counts_equal_listing,
        test_frontier_counts_equal_backtracking,
        test_positions_keep_the_layouts_that_answer_alike,
        test_estimated_chances,
        test_hit_groups_agree_with_counts,
        test_projections_tell_clashes,
        test_mcmc_agrees_with_counts,
        test_mean_field_is_near_the_counts,
        test_batches_deal_as_single_attempts,
        test_book_has_the_counted_shots,
        test_vertex_cover,
        test_rings_equal_listing,
        test_scores_keep_within_their_bounds,
        test_fixed_point_scores_are_near_the_floats,
        test_speculative_draws_follow_the_new_odds,
        test_a_bankroll_loses_little_more_than_its_start,
        test_a_lead_does_not_keep_paying_for_losses,
        test_games_like_the_benchmark_gain_nothing,
        test_a_model_is_seldom_used_without_a_habit,
        test_spaced_layouts_follow_their_weights,
        test_every_strategy_finishes,
        test_series_equal_solo_games,
        test_sliced_hard_fires_as_hard,
        test_learning_strategies_finish,
        test_episodes_end,
        test_rows,
        test_luck_keeps_its_range,
    };
    size_t count = sizeof tests / sizeof *tests;
    for (size_t i = 0; i < count; i++)
        tests[i]();
    printf("%zu passed, 0 failed\n", count);
    return EXIT_SUCCESS;
}
