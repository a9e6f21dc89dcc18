/* Plays to finish in the fewest shots, which is not the same as hitting most often. A policy
 * network ranks the cells. With more effort, it plays the best of them out once few layouts
 * remain. */
#include <stdlib.h>

#include "base/memory.h"
#include "odds/odds.h"
#include "odds/silent_sinkings.h"
#include "strategies/expert/playout.h"
#include "strategies/strategy.h"

extern const Strategy EXACT;

enum { EFFORT };
enum { MOST_SHOTS = 12 };

/* What to play out: up to `shots` within `margin` of the best score, given this few layouts. */
typedef struct {
    int layouts, shots;
    float margin;
} Effort;

static const Effort EFFORTS[] = {
    [1] = {.layouts = 0, .shots = 1},
    [2] = {.layouts = 1000, .shots = 8, .margin = 6},
    [3] = {.layouts = MAX_PLAYOUT_LAYOUTS, .shots = MOST_SHOTS, .margin = 8},
};

typedef struct {
    ExpertPolicy policy;
    Playout *playout;
    void *exact; /* its state, for positions that the policy cannot rank */
} Expert;

static void destroy(void *state) {
    Expert *expert = state;
    policy_free(&expert->policy);
    playout_destroy(expert->playout);
    if (expert->exact)
        EXACT.destroy(expert->exact);
    release(expert);
}

static void *create(const Rules *rules, const double *options) {
    Expert *expert = allocate_zeros(sizeof *expert);
    if (!expert)
        return NULL;
    if (policy_init(&expert->policy, rules) &&
        (expert->playout = playout_create(rules, &expert->policy)) &&
        (expert->exact = EXACT.create(rules, options)))
        return expert;
    destroy(expert);
    return NULL;
}

static void start_game(void *state) {
    Expert *expert = state;
    mean_field_start_game(expert->policy.extractor.chances.mean_field);
    EXACT.start_game(expert->exact);
}

static Cell as_exact(const Turn *turn) {
    const Expert *expert = turn->state;
    return EXACT.choose(&(Turn){turn->position, turn->options, turn->rng, expert->exact});
}

/* The policy learnt that a hit is a ship to finish, so it is shown the likely sinkings as real.
 * Where ships may touch that guess is often wrong, so there the policy only chooses search
 * shots. */
static Cell choose_under_silent(const Turn *turn) {
    Expert *expert = turn->state;
    const Rules *rules = turn->position->rules;
    Position guess;
    const Position *position = presume_sinkings(turn->position, &guess);
    Cell likeliest = NO_CELL, cell;
    if (!rules->apart && bb_any(position->hits)) {
        likeliest = as_exact(turn);
        if (bb_any(position_open_hits(position)) ||
            bb_has(neighbours(rules, position->hits), likeliest))
            return likeliest;
    }
    if (policy_rank(&expert->policy, position, 1, 0, &cell))
        return cell;
    return likeliest == NO_CELL ? as_exact(turn) : likeliest;
}

static Cell choose(const Turn *turn) {
    if (turn->position->rules->sunk == SUNK_SILENT)
        return choose_under_silent(turn);
    Expert *expert = turn->state;
    Effort effort = EFFORTS[(int)turn->options[EFFORT]];
    Cell cells[MOST_SHOTS];
    int count = policy_rank(&expert->policy, turn->position, effort.shots, effort.margin, cells);
    if (count == 0)
        return as_exact(turn);
    if (count == 1 || expert->policy.extractor.chances.layouts > effort.layouts)
        return cells[0];
    return playout_best(expert->playout, turn->position, cells, count);
}

/* The policy was not trained on salvos. A large fleet is too crowded to take its ships one by
 * one. */
static void choose_salvo(const Turn *turn, Salvo *salvo) {
    const Position *position = turn->position;
    float chances[MAX_PLACEMENTS];
    if (is_large_fleet(position->rules) &&
        odds_of_candidates(((Expert *)turn->state)->exact, position, chances))
        aim_salvo(position, chances, weights_to_win(position->rules, salvo), salvo);
    else
        aim_to_win(position, salvo);
}

const Strategy EXPERT = {
    .name = "expert",
    .version = 1,
    .large_fleet_version = 4,
    .summary =
        "Plays to finish in the fewest shots, not to hit most often. The strongest in a run.",
    .options = {[EFFORT] = {"effort", "more is stronger and slower", .whole = true, .lowest = 1,
                            .highest = 3, .standard = 1}},
    .choose = choose,
    .choose_salvo = choose_salvo,
    .memo_size = 1 << 21,
    .keeps_a_pool = true,
    .create = create,
    .start_game = start_game,
    .destroy = destroy,
};
