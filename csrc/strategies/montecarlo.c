/* Holds a pool of possible layouts and fires at the unshot cell that most of them cover. */
#include "base/planes.h"
#include "odds/density.h"
#include "odds/sampler.h"
#include "strategies/strategy.h"

enum { SAMPLES };

static void *create(const Rules *rules, const double *options) {
    return sampler_create(rules, (int)options[SAMPLES]);
}

static void start_game(void *sampler) { sampler_reset(sampler); }
static void destroy(void *sampler) { sampler_destroy(sampler); }

static Cell choose(const Turn *turn) {
    Sampler *sampler = turn->state;
    sampler_update(sampler, turn->position, turn->rng);
    if (sampler->pool.size == 0)
        return bb_first(densest_cells(turn->position));
    Bitboard planes[POOL_PLANES];
    pool_count(&sampler->pool, planes);
    return bb_first(planes_highest(planes, POOL_PLANES, turn->position->unshot));
}

const Strategy MONTECARLO = {
    .name = "montecarlo",
    .summary = "Samples whole layouts that fit the shots so far; fires at the most covered cell.",
    .options = {[SAMPLES] = {"samples", "layouts held each turn", .whole = true, .lowest = 1,
                             .highest = 1000000, .standard = 10000}},
    .choose = choose,
    .create = create,
    .start_game = start_game,
    .destroy = destroy,
};
