/* A mixed strategy, so that no layout is much worse for it than any other. It draws a pattern of
 * lattices for each game, and then samples each shot from a policy that was trained against an
 * adaptive hider. After a miss it can often draw without running the policy again. */
#include "base/memory.h"
#include "odds/approximating/density.h"
#include "odds/approximating/hit_groups.h"
#include "odds/silent_sinkings.h"
#include "strategies/strategy.h"
#include "strategies/wary/policy.h"
#include "strategies/wary/softmax.h"

/* A miss changes the odds of the cells within REACH along its row and its column, and of those
 * within LATTICE_REACH steps that share no lattice with it. The others hardly change, once the
 * first shots have chosen a lattice for the whole board. */
enum { REACH = 2, LATTICE_REACH = 3, LATTICE_SHOTS = 6 };

/* Drawing by old odds spreads the shots a little more than the network would, and this undoes it.
 */
#define SHARPENING 1.05f

typedef struct {
    WaryFeatures features;
    FLOAT_ALIGNED WaryPolicy policy;
    QuantisedWeights quantised;
    Bitboard in_reach[BOARD_BITS], in_lattice_reach[BOARD_BITS];
    bool begun;

    /* The odds of the last search, if it may go on, and the position that they were for. */
    bool searching;
    Softmax search;
    Bitboard unshot, hits;
} Wary;

static void *create(const Rules *rules, const double *options) {
    (void)options;
    Wary *wary = allocate_zeros(sizeof *wary);
    if (!wary)
        return NULL;
    wary_features_init(&wary->features, rules);
    load_wary_policy(&wary->policy, rules);
    quantise_weights(&wary->policy, &wary->quantised);
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        Bitboard row = bb_of(cell), column = row, around = row;
        for (int step = 0; step < REACH; step++) {
            row |= neighbours_along(rules, row, ACROSS);
            column |= neighbours_along(rules, column, DOWN);
        }
        for (int step = 0; step < LATTICE_REACH; step++)
            around |= neighbours(rules, around);
        wary->in_reach[cell] = row | column, wary->in_lattice_reach[cell] = around;
    }
    return wary;
}

static void start_game(void *state) {
    Wary *wary = state;
    wary->begun = wary->searching = false;
}

/* The cells whose odds in the last search still hold. */
static Bitboard unchanged_cells(const Wary *wary, const Position *position) {
    if (!wary->searching ||
        bb_any((wary->hits ^ position->hits) | (position->unshot & ~wary->unshot)))
        return NO_CELLS;
    Bitboard cells = position_live_cells(position);
    const Rules *rules = position->rules;
    int spacing = class_of_length(rules->length[position_shortest_afloat(position)]) + 2;
    for (Bitboard misses = wary->unshot & ~position->unshot; bb_any(misses);) {
        Cell miss = bb_pop(&misses);
        Bitboard others = ~lattices_through(&wary->features.lattices, spacing, miss);
        if (position->shot_count > LATTICE_SHOTS)
            others &= wary->in_lattice_reach[miss];
        cells &= ~(wary->in_reach[miss] | others);
    }
    return cells;
}

static void find_odds(const Wary *wary, Softmax *softmax) {
    const WaryFeatures *features = &wary->features;
    GatedWeights gated;
    FLOAT_ALIGNED float scores[BOARD_BITS];
    apply_gates(&wary->policy, features, &gated);
    if (features->finishing)
        score_choices(&wary->policy, &gated, features, scores);
    else
        score_board(&wary->quantised, &gated, features, scores);
    softmax_init(softmax, scores, features->finishing ? 1 : SHARPENING, features->choices,
                 features->lattices.lanes);
}

/* Speculative sampling: it draws by the odds of the last search, and takes the cell if those still
 * hold there. Otherwise it runs the network, and draws from what the new odds give beyond the old.
 * Returns NO_CELL if the position cannot be described. */
static Cell sample_policy(Wary *wary, const Position *position, Rng *rng) {
    if (!wary->begun)
        wary_features_start_game(&wary->features, rng);
    wary->begun = true;
    Bitboard kept = unchanged_cells(wary, position);
    Cell guess = bb_any(kept) ? softmax_draw(&wary->search, rng) : NO_CELL;
    if (guess != NO_CELL && bb_has(kept, guess))
        return guess;

    wary->searching = false;
    if (!wary_features_update(&wary->features, position))
        return NO_CELL;
    if (bb_count(wary->features.choices) == 1)
        return bb_first(wary->features.choices);
    Softmax now, rest;
    find_odds(wary, &now);
    bool has_rest = guess != NO_CELL && softmax_residual(&rest, &now, &wary->search, kept);
    if ((wary->searching = !wary->features.finishing))
        wary->search = now, wary->unshot = position->unshot, wary->hits = position->hits;
    return softmax_draw(has_rest ? &rest : &now, rng);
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
    .version = 3,
    .summary = "Draws its search at random, so that no layout hides from it for long.",
    .choose = choose,
    .choose_salvo = choose_salvo,
    .create = create,
    .start_game = start_game,
    .destroy = release,
};
