/* Fires at the unshot cell that the most possible layouts cover, from exact counts. Where counting
 * would pass a fixed amount of work, as it does for large fleets, it samples instead. */
#include "odds/odds.h"
#include "strategies/strategy.h"

static void *create(const Rules *rules, const double *options) {
    (void)options;
    return odds_create(rules, MOVE_SAMPLES);
}

static void destroy(void *odds) { odds_destroy(odds); }

static Cell choose(const Turn *turn) {
    odds_find(turn->state, turn->position, NULL, move_counting_budget(turn->position->rules), NULL);
    return odds_likeliest_cell(turn->state, turn->position);
}

const Strategy EXACT = {
    .name = "exact",
    .version = 1,
    .summary = "Counts every layout that fits the shots so far; fires at the likeliest cell.",
    .choose = choose,
    .memo_size = 1 << 21,
    .create = create,
    .destroy = destroy,
};
