/* A mixed strategy, so that no layout is much worse for it than any other. It draws a pattern of
 * lattices for each game, and then samples each shot from a policy that was trained against an
 * adaptive hider. */
#include "base/memory.h"
#include "odds/approximating/density.h"
#include "odds/approximating/hit_groups.h"
#include "odds/silent_sinkings.h"
#include "strategies/strategy.h"
#include "strategies/wary/policy.h"

typedef struct {
    WaryFeatures features;
    WaryPolicy policy;
    bool begun;
} Wary;

static void *create(const Rules *rules, const double *options) {
    (void)options;
    Wary *wary = allocate_zeros(sizeof *wary);
    if (wary) {
        wary_features_init(&wary->features, rules);
        load_wary_policy(&wary->policy, rules);
    }
    return wary;
}

static void start_game(void *state) { ((Wary *)state)->begun = false; }

/* NO_CELL if the position cannot be described. */
static Cell sample_policy(Wary *wary, const Position *position, Rng *rng) {
    if (!wary->begun)
        wary_features_start_game(&wary->features, position->rules, rng);
    wary->begun = true;
    if (!wary_features_update(&wary->features, position))
        return NO_CELL;
    if (bb_count(wary->features.choices) == 1)
        return bb_first(wary->features.choices);
    Softmax softmax;
    softmax_init(&softmax, &wary->policy, &wary->features);
    return softmax_draw(&softmax, rng);
}

static Cell choose(const Turn *turn) {
    Position guess;
    const Position *position = presume_sinkings(turn->position, &guess);
    Cell drawn = sample_policy(turn->state, position, turn->rng);
    return drawn != NO_CELL ? drawn : rng_cell(turn->rng, densest_cells(position));
}

/* Returns the position as it would be if every damaged ship had sunk where it is hit. */
static Position without_damage(const Position *position) {
    Position calm = *position;
    for (int size = 0; size < calm.rules->size_count; size++)
        calm.known.candidates[size] = position_free_candidates(position, size);
    calm.known.cells = calm.hits;
    calm.afloat_cells = calm.rules->ship_cells - bb_count(calm.hits);
    return calm;
}

/* The shots that no damaged ship needs are sampled, each as if those before had missed. */
static void choose_salvo(const Turn *turn, Salvo *salvo) {
    Position guess;
    const Position *position = presume_sinkings(turn->position, &guess);
    Position calm = without_damage(position);
    float chances[MAX_PLACEMENTS];
    if (!(chances_by_hit_groups(position, NULL, chances) > 0))
        chances_by_density(position, chances);
    Aim aim;
    aim_start(&aim, position, chances, &WEIGHTS_TO_HIT);
    for (int i = 0; i < salvo->count; i++) {
        Cell cell = aim_best(&aim), drawn = NO_CELL;
        if (aim.searching[cell] > aim.finishing[cell])
            drawn = sample_policy(turn->state, &calm, turn->rng);
        aim_take(&aim, salvo->cells[i] = drawn != NO_CELL ? drawn : cell);
        position_record(&calm, (Shot){(uint16_t)salvo->cells[i], MISS, 0, NO_PLACEMENT});
    }
}

const Strategy WARY = {
    .name = "wary",
    .version = 2,
    .summary = "Draws its search at random, so that no layout hides from it for long.",
    .choose = choose,
    .choose_salvo = choose_salvo,
    .create = create,
    .start_game = start_game,
    .destroy = release,
};
