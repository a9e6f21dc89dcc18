/* Holds a pool of possible layouts and fires at the unshot cell that most of them cover. */
#include "odds/sampler.h"
#include "strategies/strategy.h"

enum { SAMPLES };

static void *create(const Rules *rules, const double *options) {
    return sampler_create(rules, (int)options[SAMPLES]);
}

static void start_game(void *sampler) { sampler_reset(sampler); }
static void destroy(void *sampler) { sampler_destroy(sampler); }

static Cell choose(const Turn *turn) {
    sampler_update(turn->state, turn->position, turn->rng);
    return sampler_likeliest_cell(turn->state, turn->position);
}

const Strategy MONTECARLO = {
    .name = "montecarlo",
    .version = 1,
    .summary = "Samples whole layouts that fit the shots so far; fires at the most covered cell.",
    .options = {[SAMPLES] = {"samples", "layouts held each turn", .whole = true, .lowest = 1,
                             .highest = 1000000, .standard = MOVE_SAMPLES}},
    .choose = choose,
    .create = create,
    .start_game = start_game,
    .destroy = destroy,
};
