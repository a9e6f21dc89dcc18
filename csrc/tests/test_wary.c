#include "base/memory.h"
#include "strategies/wary/policy.h"
#include "strategies/wary/sparsemax.h"
#include "tests/check.h"

typedef struct {
    WaryFeatures features;
    WaryPolicy policy;
    QuantisedWeights quantised;
    int compared;
} Scorers;

static void compare_scores(const Position *position, const Layout *layout, void *context) {
    (void)layout;
    Scorers *scorers = context;
    WaryFeatures *features = &scorers->features;
    if (!wary_features_update(features, position) || features->finishing)
        return;
    GatedWeights gated;
    float exact[BOARD_BITS], rounded[BOARD_BITS];
    apply_gates(&scorers->policy, features, &gated);
    score_choices(&scorers->policy, &gated, features, exact);
    score_board(&scorers->quantised, &gated, features, rounded);
    for (Bitboard choices = features->choices; bb_any(choices); scorers->compared++) {
        Cell cell = bb_pop(&choices);
        CHECK(__builtin_fabsf(exact[cell] - rounded[cell]) < 0.15f);
    }
}

void test_fixed_point_scores_are_near_the_floats(void) {
    Rng rng = rng_for(21, STREAM_LAYOUT, 0);
    int compared = 0;
    for (int round = 0; round < 60; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, 8);
        Scorers *scorers = allocate_zeros(sizeof *scorers);
        wary_features_init(&scorers->features, placer.rules);
        wary_features_start_game(&scorers->features);
        Ensemble ensemble = ensemble_for(placer.rules);
        load_wary_policy(&scorers->policy, ensemble.weights[round % ensemble.count]);
        quantise_weights(&scorers->policy, &scorers->features, &scorers->quantised);
        follow_random_game(&placer, &rng, scorers, compare_scores);
        compared += scorers->compared;
        release(scorers);
        close_sea(&placer);
    }
    CHECK(compared > 5000);
}

/* Cell 9 falls from a half to an eighth, and cells 0 and 17 keep their odds. */
void test_speculative_draws_follow_the_new_odds(void) {
    enum { DRAWS = 40000, LANES = 3 * FLOAT_LANES };
    const float before[LANES] = {[9] = 1.875f, [17] = 0.625f},
                after[LANES] = {[17] = 0.625f, [3] = 1.875f};
    Bitboard kept = bb_of(0) | bb_of(17), choices = kept | bb_of(3) | bb_of(9);
    Sparsemax earlier, now, rest;
    sparsemax_init(&earlier, before, choices, LANES);
    sparsemax_init(&now, after, choices, LANES);
    CHECK(sparsemax_residual(&rest, &now, &earlier, kept));
    Rng rng = rng_for(22, STREAM_STRATEGY, 0);
    int drawn[LANES] = {0};
    for (int i = 0; i < DRAWS; i++) {
        Cell guess = sparsemax_draw(&earlier, &rng);
        drawn[bb_has(kept, guess) ? guess : sparsemax_draw(&rest, &rng)]++;
    }
    const int eighths[LANES] = {[0] = 1, [3] = 4, [9] = 1, [17] = 2};
    Sparsemax all;
    sparsemax_mix(&all, &earlier, kept, &rest);
    for (Cell cell = 0; cell < LANES; cell++) {
        CHECK(abs(drawn[cell] - eighths[cell] * DRAWS / 8) <= (eighths[cell] ? DRAWS / 100 : 0));
        CHECK(__builtin_fabsf(8 * all.odds[cell] / all.total - (float)eighths[cell]) < 0.001f);
    }
}
