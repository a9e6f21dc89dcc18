/* Searches so that no layout is much worse for it than any other. It draws a pattern of lattices
 * for each game, and then each shot by lot, with odds that were tuned against a hider who adapts.
 */
#include "base/memory.h"
#include "odds/density.h"
#include "odds/wrecks.h"
#include "strategies/strategy.h"
#include "strategies/wary/judge.h"

typedef struct {
    Outlook outlook;
    Judges judges;
    bool begun;
} Wary;

static void *create(const Rules *rules, const double *options) {
    (void)options;
    Wary *wary = allocate_zeros(sizeof *wary);
    if (wary) {
        outlook_init(&wary->outlook, rules);
        load_tuned_judges(&wary->judges, rules);
    }
    return wary;
}

static void start_game(void *state) { ((Wary *)state)->begun = false; }

static Cell choose(const Turn *turn) {
    Wary *wary = turn->state;
    if (!wary->begun)
        outlook_start_game(&wary->outlook, turn->position->rules, turn->rng);
    wary->begun = true;
    Position guess;
    const Position *position = presume_wrecks(turn->position, &guess);
    if (!outlook_update(&wary->outlook, position))
        return rng_cell(turn->rng, densest_cells(position));
    if (bb_count(wary->outlook.choices) == 1)
        return bb_first(wary->outlook.choices);
    Lottery lottery;
    lottery_open(&lottery, &wary->judges, &wary->outlook);
    return lottery_draw(&lottery, turn->rng);
}

const Strategy WARY = {
    .name = "wary",
    .version = 2,
    .summary = "Draws its search at random, so that no layout hides from it for long.",
    .choose = choose,
    .create = create,
    .start_game = start_game,
    .destroy = free,
};
