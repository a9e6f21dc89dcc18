/* Holds a pool of possible layouts and fires at the unshot cell that most of them cover. */
#include "base/planes.h"
#include "odds/approximating/density.h"
#include "odds/sampling/sampler.h"
#include "strategies/strategy.h"

enum { SAMPLES, SETTLE };

static void *create(const Rules *rules, const double *options) {
    return sampler_create(rules, (int)options[SAMPLES]);
}

static void start_game(void *sampler) { sampler_reset(sampler); }
static void destroy(void *sampler) { sampler_destroy(sampler); }

static Cell choose(const Turn *turn) {
    Sampler *sampler = turn->state;
    Bitboard planes[POOL_PLANES];
    sampler_count(sampler, turn->position, turn->options[SETTLE] > 0, turn->rng, planes);
    return bb_first(sampler->pool.size ? planes_highest(planes, POOL_PLANES, turn->position->unshot)
                                       : densest_cells(turn->position));
}

static void choose_salvo(const Turn *turn, Salvo *salvo) {
    Sampler *sampler = turn->state;
    float chances[MAX_PLACEMENTS];
    sampler_update(sampler, turn->position, turn->rng);
    if (!sampler->pool.size)
        return aim_by_density(turn->position, &WEIGHTS_TO_HIT, salvo);
    pool_chances(&sampler->pool, chances);
    aim_salvo(turn->position, chances, &WEIGHTS_TO_HIT, salvo);
}

const Strategy MONTECARLO = {
    .name = "montecarlo",
    .version = 2,
    .large_fleet_version = 3,
    .summary = "Samples whole layouts that fit the shots so far; fires at the most covered cell.",
    .options = {[SAMPLES] = {"samples", "the most layouts that it holds", .whole = true,
                             .lowest = 1, .highest = 1000000, .standard = MOVE_SAMPLES},
                [SETTLE] = {"settle", "1 draws no more once the best cell is clear", .whole = true,
                            .lowest = 0, .highest = 1, .standard = 1}},
    .choose = choose,
    .choose_salvo = choose_salvo,
    .create = create,
    .start_game = start_game,
    .destroy = destroy,
};
