/* Holds a pool of possible layouts and fires at the unshot cell that most of them cover. */
#include "base/planes.h"
#include "odds/approximating/density.h"
#include "odds/sampling/settle.h"
#include "strategies/strategy.h"

enum { SAMPLES, SETTLE };

static void *create(const Rules *rules, const double *options) {
    return sampler_create(rules, (int)options[SAMPLES]);
}

static void start_game(void *sampler) { sampler_reset(sampler); }
static void destroy(void *sampler) { sampler_destroy(sampler); }

/* NO_CELL if no layout is found. */
static Cell cell_of_full_pool(Sampler *sampler, const Position *position, Rng *rng) {
    Bitboard planes[POOL_PLANES];
    sampler_update(sampler, position, rng);
    pool_count(&sampler->pool, planes);
    return sampler->pool.size ? bb_first(planes_highest(planes, POOL_PLANES, position->unshot))
                              : NO_CELL;
}

static Cell choose(const Turn *turn) {
    Cell cell = turn->options[SETTLE] > 0
                    ? settle_cell(turn->state, turn->position, turn->rng)
                    : cell_of_full_pool(turn->state, turn->position, turn->rng);
    return cell != NO_CELL ? cell : bb_first(densest_cells(turn->position));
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
    .version = 4,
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
