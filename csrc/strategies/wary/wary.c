/* A mixed strategy, so that no layout is much worse for it than any other. It samples each shot
 * from a policy that was trained against an adaptive hider. So small a network keeps some blind
 * spots, but seldom those of another, so it draws one of several for each game. */
#include "base/memory.h"
#include "odds/approximating/density.h"
#include "odds/approximating/hit_groups.h"
#include "odds/silent_sinkings.h"
#include "strategies/strategy.h"
#include "strategies/wary/sampler.h"

typedef struct {
    int count;
    WarySampler *playing; /* NULL until the first shot of a game */
    WarySampler samplers[];
} Wary;

static void *create(const Rules *rules, const double *options) {
    (void)options;
    Ensemble ensemble = ensemble_for(rules);
    Wary *wary = allocate_zeros(sizeof *wary + (size_t)ensemble.count * sizeof(WarySampler));
    for (; wary && wary->count < ensemble.count; wary->count++) {
        wary_sampler_init(&wary->samplers[wary->count], rules);
        wary_sampler_load(&wary->samplers[wary->count], ensemble.weights[wary->count]);
    }
    return wary;
}

static void start_game(void *state) { ((Wary *)state)->playing = NULL; }

static WarySampler *sampler_of(const Turn *turn) {
    Wary *wary = turn->state;
    if (!wary->playing) {
        wary->playing = &wary->samplers[wary->count > 1 ? rng_below(turn->rng, wary->count) : 0];
        wary_sampler_start_game(wary->playing);
    }
    return wary->playing;
}

static Cell choose(const Turn *turn) {
    return wary_choose(sampler_of(turn), turn->position, turn->rng);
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
            drawn = wary_sample(sampler_of(turn), &calm, turn->rng);
        aim_take(&aim, salvo->cells[i] = drawn != NO_CELL ? drawn : cell);
        position_record(&calm, (Shot){(uint16_t)salvo->cells[i], MISS, 0, NO_PLACEMENT});
    }
}

const Strategy WARY = {
    .name = "wary",
    .version = 5,
    .summary = "Draws its search at random, so that no layout hides from it for long.",
    .choose = choose,
    .choose_salvo = choose_salvo,
    .create = create,
    .start_game = start_game,
    .destroy = release,
};
