#include "base/memory.h"
#include "learning/bankroll.h"
#include "learning/opponent_model.h"
#include "placers/spaced.h"
#include "tests/check.h"

/* An opponent that gives while the risk is under a threshold, and takes above it. */
void test_a_bankroll_loses_little_more_than_its_start(void) {
    enum { DUELS = 100 };
    for (float threshold = 0; threshold <= 1; threshold += 0.125f) {
        Bankroll bankroll = FIRST_BANKROLL;
        float total = 0;
        for (int duel = 0; duel < DUELS; duel++) {
            float risk = bankroll_risk(&bankroll), gain = risk * (risk < threshold ? 0.5f : -0.5f);
            bankroll_settle(&bankroll, gain, duel % 2);
            total += gain;
        }
        CHECK(-1.21f < total && total < -0.4f);
    }
}

void test_a_lead_does_not_keep_paying_for_losses(void) {
    Bankroll bankroll = FIRST_BANKROLL;
    float total = 0;
    for (int duel = 0; duel < 100; duel++) {
        float gain = -0.2f * bankroll_risk(&bankroll);
        bankroll_settle(&bankroll, gain, true);
        total += gain;
    }
    CHECK(-2.3f < total && total < -1.5f);
}

static int useful_in_100_duels(OpponentModel *model, const Placer *placer) {
    int useful = 0;
    for (uint64_t duel = 0; duel < 100; duel++) {
        Layout layout = placer_deal(placer, 0, duel);
        float shares[HYPOTHESES];
        model_posterior(model, &layout, shares);
        model_learn(model, &layout, shares, false);
        useful += model_is_useful(model);
    }
    return useful;
}

void test_a_model_is_seldom_used_without_a_habit(void) {
    Rules *rules = rules_create(10, 10, (int[]){5, 4, 3, 3, 2}, 5, false, SUNK_REVEAL);
    Uniform *uniform = uniform_create(rules);
    const Placer aimless = {rules, .uniform = uniform}, edge = {rules, .heuristic = HEURISTICS + 1};
    OpponentModel *model = allocate_zeros(sizeof *model);
    model_init(model, rules);
    CHECK(useful_in_100_duels(model, &aimless) < 40);
    CHECK(useful_in_100_duels(model, &edge) > 90);
    release(model);
    uniform_destroy(uniform);
    rules_destroy(rules);
}

void test_games_like_the_benchmark_gain_nothing(void) {
    enum { FEWEST = 17, LENGTHS = 60 };
    Benchmark benchmark = {0};
    for (int shots = FEWEST; shots < FEWEST + LENGTHS; shots++)
        benchmark_add(&benchmark, shots);
    float by_games = 0, by_duels = 0;
    for (int own = FEWEST; own < FEWEST + LENGTHS; own++)
        for (int other = FEWEST; other < FEWEST + LENGTHS; other++) {
            bool won = own < other || (own == other && own % 2);
            by_games += gain_of_game(&benchmark, own) / (LENGTHS * LENGTHS);
            by_duels += gain_of_duel(&benchmark, won ? own : other, won) / (LENGTHS * LENGTHS);
        }
    CHECK(__builtin_fabsf(by_games) < 0.005f && __builtin_fabsf(by_duels) < 0.005f);
    CHECK(gain_of_game(&benchmark, FEWEST) > 0.48f && gain_of_game(&benchmark, 99) < -0.48f);
}

static int cells_between(const Rules *rules, Placement one, Placement other) {
    bool is_first = placement_bow(one) < placement_bow(other);
    int between =
        placement_bow(is_first ? other : one) - placement_stern(rules, is_first ? one : other) - 1;
    return between > 0 ? between : 0;
}

/* Ships of 2 and 1 in a row of five cells. The longer is likelier towards the end of the row. */
void test_spaced_layouts_follow_their_weights(void) {
    enum { CELLS = 5, DRAWS = 30000 };
    Placer placer = open_sea(CELLS, 1, (int[]){2, 1}, 2, false, SUNK_LENGTH);
    Prior *prior = allocate_zeros(sizeof *prior);
    Spaced *spaced = allocate_zeros(sizeof *spaced);
    for (Cell bow = 0; bow < CELLS; bow++)
        prior->of[placement_at(0, ACROSS, bow)] = (float)(1 + bow),
                                          prior->of[placement_at(1, ACROSS, bow)] = 1;
    spaced->pairs = (const float[]){0.5f, 2, 1, 1}, spaced->index_of = cells_between;
    spaced_weigh(spaced, placer.rules, prior);
    int drawn[CELLS - 1][CELLS] = {{0}};
    Rng rng = rng_for(23, STREAM_LAYOUT, 0);
    for (int i = 0; i < DRAWS; i++) {
        Layout layout = uniform_draw(placer.uniform, &rng);
        spaced_resample(spaced, placer.rules, 20, &layout, &rng);
        drawn[placement_bow(layout.ships[0])][placement_bow(layout.ships[1])]++;
    }
    const int halves[CELLS - 1][CELLS] = {
        {0, 0, 1, 4, 2}, {2, 0, 0, 2, 8}, {12, 3, 0, 0, 3}, {8, 16, 4, 0, 0}};
    for (int bow = 0; bow < CELLS - 1; bow++)
        for (Cell cell = 0; cell < CELLS; cell++)
            CHECK(abs(drawn[bow][cell] - halves[bow][cell] * DRAWS / 65) <=
                  (halves[bow][cell] ? DRAWS / 100 : 0));
    release(prior), release(spaced);
    close_sea(&placer);
}
