/* The strategies that search at random. They differ only in how often they follow up a hit. */
#include "strategies/strategy.h"

enum { FOLLOW };

static Cell follow_or_guess(const Turn *turn, double follow) {
    const Position *position = turn->position;
    Bitboard leads = neighbours(position->rules, position_open_hits(position)) & position->unshot;
    bool follows = bb_any(leads) && rng_chance(turn->rng, follow);
    return rng_cell(turn->rng, follows ? leads : position->unshot);
}

static Cell choose_random(const Turn *turn) { return rng_cell(turn->rng, turn->position->unshot); }
static Cell choose_easy(const Turn *turn) { return follow_or_guess(turn, turn->options[FOLLOW]); }
static Cell choose_hunt(const Turn *turn) { return follow_or_guess(turn, 1); }

const Strategy RANDOM = {
    .name = "random",
    .version = 1,
    .summary = "Fires at any unshot cell.",
    .choose = choose_random,
};

const Strategy EASY = {
    .name = "easy",
    .version = 1,
    .summary = "Fires almost at random, and only sometimes follows up a hit.",
    .options = {[FOLLOW] = {"follow", "chance of firing next to a damaged ship", .lowest = 0,
                            .highest = 1, .standard = 0.25}},
    .choose = choose_easy,
};

const Strategy HUNT = {
    .name = "hunt",
    .version = 1,
    .summary = "Searches at random; after a hit, tries its neighbours.",
    .choose = choose_hunt,
};
