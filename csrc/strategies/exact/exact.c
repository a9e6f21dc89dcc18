/* Fires at the unshot cell that the most possible layouts cover, from exact counts. Where counting
 * would pass a fixed amount of work, as it does for large fleets, it samples instead. */
#include "odds/odds.h"
#include "strategies/exact/book.h"
#include "strategies/strategy.h"

static void *create(const Rules *rules, const double *options) {
    (void)options;
    return odds_create(rules, MOVE_SAMPLES);
}

static void start_game(void *odds) { odds_start_game(odds); }
static void destroy(void *odds) { odds_destroy(odds); }

static Cell choose(const Turn *turn) {
    Cell known = book_shot(turn->position);
    return known != NO_CELL ? known : odds_likeliest_cell(turn->state, turn->position);
}

static void choose_salvo(const Turn *turn, Salvo *salvo) {
    float chances[MAX_PLACEMENTS];
    if (odds_of_candidates(turn->state, turn->position, chances))
        aim_salvo(turn->position, chances, &WEIGHTS_TO_HIT, salvo);
    else
        aim_by_density(turn->position, &WEIGHTS_TO_HIT, salvo);
}

const Strategy EXACT = {
    .name = "exact",
    .version = 1,
    .large_fleet_version = 4,
    .summary = "Counts every layout that fits the shots so far; fires at the likeliest cell.",
    .choose = choose,
    .choose_salvo = choose_salvo,
    .memo_size = 1 << 21,
    .keeps_a_pool = true,
    .create = create,
    .start_game = start_game,
    .destroy = destroy,
};
