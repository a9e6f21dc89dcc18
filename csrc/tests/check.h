/* The little that the engine's tests share.
 *
 * Every build draws the same numbers, so frequencies are judged only in those without WORK_DIVISOR.
 */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "placers/placer.h"

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

/* A uniform placer that owns its rules. It has none if the fleet is past the engine's limits. */
Placer open_sea(int width, int height, const int *fleet, int ships, bool apart, SunkRule sunk);
void close_sea(Placer *placer);

/* A random board of at most `max_cells`, with a random fleet that is easy enough to place. */
Placer random_sea(Rng *rng, int max_cells, int max_ships);

/* Whether `layout` holds the whole fleet, on the board and without a clash. */
bool is_legal(const Rules *rules, const Placement *layout);

/* Fires at random on a random layout, and calls `check` before every shot. */
void follow_random_game(const Placer *placer, Rng *rng, void *context,
                        void (*check)(const Position *, const Layout *, void *));

void test_bitboards(void);
void test_planes(void);
void test_random_stream(void);
void test_layout_counts(void);
void test_profile_dp_equals_listing(void);
void test_room_is_bounded(void);
void test_mirror_images_share_guarded_weights(void);
void test_mcmc_placer_mixes(void);
void test_heuristics_are_legal(void);
void test_cbmc_agrees_with_counts(void);
void test_true_layout_stays_possible(void);
void test_samples_are_possible(void);
void test_counts_equal_listing(void);
void test_frontier_counts_equal_backtracking(void);
void test_positions_keep_the_layouts_that_answer_alike(void);
void test_estimated_chances(void);
void test_hit_groups_agree_with_counts(void);
void test_projections_tell_clashes(void);
void test_mcmc_agrees_with_counts(void);
void test_mean_field_is_near_the_counts(void);
void test_batches_deal_as_single_attempts(void);
void test_book_has_the_counted_shots(void);
void test_vertex_cover(void);
void test_rings_equal_listing(void);
void test_scores_keep_within_their_bounds(void);
void test_fixed_point_scores_are_near_the_floats(void);
void test_speculative_draws_follow_the_new_odds(void);
void test_a_bankroll_loses_little_more_than_its_start(void);
void test_a_lead_does_not_keep_paying_for_losses(void);
void test_games_like_the_benchmark_gain_nothing(void);
void test_a_model_is_seldom_used_without_a_habit(void);
void test_spaced_layouts_follow_their_weights(void);
void test_every_strategy_finishes(void);
void test_series_equal_solo_games(void);
void test_sliced_hard_fires_as_hard(void);
void test_learning_strategies_finish(void);
void test_episodes_end(void);
void test_rows(void);
void test_luck_keeps_its_range(void);
