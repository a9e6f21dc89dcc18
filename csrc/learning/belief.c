#include "learning/belief.h"

#include <string.h>

#include "odds/approximating/hit_groups.h"
#include "odds/sampling/importance.h"

/* A hypothesis with a smaller posterior is skipped, to save time. */
#define LEAST_SHARE 0.02f

enum { GUESSES = 24 };

void belief_start_game(Belief *belief, const OpponentModel *model) {
    int placements = model->index.rules->size_count * MAX_PER_SIZE;
    belief->shots_seen = belief->ships_seen = 0;
    fleets_chances(&model->observed.fleets, belief->fleets);
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < SAME_FLEET; hypothesis++)
        memcpy(belief->priors[hypothesis].of, model->priors[hypothesis].of,
               (size_t)placements * sizeof(float));
}

/* Applies the spacing to the next located ship. A located ship keeps the weight that it had when it
 * was found, so that each pair counts once. */
static void space_from_sunk_ship(Belief *belief, const OpponentModel *model, const Partial *known) {
    const Rules *rules = model->index.rules;
    float *factors = belief->spacing.of;
    EACH_FLOAT (ship, rules->size_count * MAX_PER_SIZE)
        factors[ship] = 1;
    space_from(&belief->spacing, rules, known->ships[belief->ships_seen++],
               &model->observed.ratios);
    for (int i = 0; i < belief->ships_seen; i++)
        factors[known->ships[i]] = 1;
    for (Hypothesis hypothesis = SPACING_ALONE; hypothesis < SAME_FLEET; hypothesis++)
        EACH_FLOAT (ship, rules->size_count * MAX_PER_SIZE)
            belief->priors[hypothesis].of[ship] =
                larger(belief->priors[hypothesis].of[ship] * factors[ship], 1e-6f);
}

/* Returns the likelihood of the answers under SAME_FLEET. */
static float filter_fleets(Belief *belief, const Fleets *fleets, const Position *position) {
    float total = 0;
    for (int i = 0; i < fleets->count; i++) {
        for (int shot = belief->shots_seen; shot < position->shot_count && belief->fleets[i] > 0;
             shot++)
            belief->fleets[i] *= layout_answers_alike(&fleets->at[i].layout, position, shot);
        total += belief->fleets[i];
    }
    belief->shots_seen = position->shot_count;
    return total;
}

/* Takes in the latest answers, and returns what filter_fleets does. */
static float catch_up(Belief *belief, const OpponentModel *model, const Position *position) {
    while (belief->ships_seen < position->known.placed)
        space_from_sunk_ship(belief, model, &position->known);
    return filter_fleets(belief, &model->observed.fleets, position);
}

/* Applies Bayes' rule. `parts` holds the likelihood of each hypothesis that has a prior. */
static void share_out(Belief *belief, const OpponentModel *model, double *parts, float fitting) {
    double total = 0;
    parts[SAME_FLEET] = fitting * model->index.arrangements;
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < HYPOTHESES; hypothesis++)
        total += parts[hypothesis] *= model->observed.mixture[hypothesis];
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < HYPOTHESES; hypothesis++)
        belief->shares[hypothesis] = (float)(parts[hypothesis] / total);
}

bool belief_update(Belief *belief, const OpponentModel *model, const Position *position) {
    const Observations *observed = &model->observed;
    float fitting = catch_up(belief, model, position);
    double parts[HYPOTHESES] = {0};
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < SAME_FLEET; hypothesis++)
        if (weighted_density_total(&belief->estimates[hypothesis], position,
                                   &belief->priors[hypothesis]))
            parts[hypothesis] = belief->estimates[hypothesis].weight;
    if (!(parts[NO_BIAS] > 0))
        return false;
    share_out(belief, model, parts, fitting);

    float *restrict chance = belief->chance, counted = 0;
    memset(chance, 0, sizeof belief->chance);
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < HYPOTHESES; hypothesis++) {
        float share = belief->shares[hypothesis];
        if (hypothesis != NO_BIAS && share < LEAST_SHARE)
            continue;
        counted += share;
        if (hypothesis == SAME_FLEET)
            break;
        weighted_density_cells(&belief->estimates[hypothesis], position,
                               &belief->priors[hypothesis], &belief->space);
        EACH_FLOAT (cell, BOARD_BITS)
            chance[cell] += share * belief->estimates[hypothesis].chance[cell];
    }
    for (int i = 0; i < observed->fleets.count && belief->shares[SAME_FLEET] >= LEAST_SHARE; i++)
        for (Bitboard cells =
                 layout_cells(position->rules, &observed->fleets.at[i].layout) & position->unshot;
             bb_any(cells);)
            chance[bb_pop(&cells)] += belief->shares[SAME_FLEET] * belief->fleets[i] / fitting;
    EACH_FLOAT (cell, BOARD_BITS)
        chance[cell] /= counted;
    return true;
}

bool belief_of_candidates(Belief *belief, const OpponentModel *model, const Position *position,
                          float *chances) {
    const Rules *rules = position->rules;
    const Fleets *fleets = &model->observed.fleets;
    float fitting = catch_up(belief, model, position);
    double parts[HYPOTHESES] = {0};
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < SAME_FLEET; hypothesis++)
        parts[hypothesis] = chances_by_hit_groups(position, &belief->priors[hypothesis],
                                                  belief->candidates[hypothesis]);
    if (!(parts[NO_BIAS] > 0))
        return false;
    share_out(belief, model, parts, fitting);

    memset(chances, 0, (size_t)rules->size_count * MAX_PER_SIZE * sizeof *chances);
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < SAME_FLEET; hypothesis++)
        EACH_FLOAT (ship, rules->size_count * MAX_PER_SIZE)
            chances[ship] += belief->shares[hypothesis] * belief->candidates[hypothesis][ship];
    for (int i = 0; i < fleets->count && fitting > 0; i++)
        for (int ship = 0; ship < rules->ship_count; ship++)
            chances[fleets->at[i].layout.ships[ship]] +=
                belief->shares[SAME_FLEET] * (belief->fleets[i] / fitting);
    return true;
}

/* Draws an index in proportion to its part, by reservoir sampling. A zero part is never drawn. */
static int draw_by(const float *parts, int count, Rng *rng) {
    float total = 0;
    int drawn = 0;
    for (int i = 0; i < count; i++)
        if (parts[i] > 0 && rng_fraction(rng) * (total += parts[i]) <= parts[i])
            drawn = i;
    return drawn;
}

bool belief_guess(const Belief *belief, const OpponentModel *model, const Position *position,
                  Rng *rng, Layout *layout) {
    const Fleets *fleets = &model->observed.fleets;
    int hypothesis = draw_by(belief->shares, HYPOTHESES, rng);
    if (hypothesis == SAME_FLEET) {
        *layout = fleets->at[draw_by(belief->fleets, fleets->count, rng)].layout;
        return true;
    }
    double total = 0;
    for (int guess = 0; guess < GUESSES; guess++) {
        Layout drawn;
        double weight = importance_draw(position, &belief->priors[hypothesis], rng, &drawn);
        if (weight > 0 && rng_fraction(rng) * (total += weight) <= weight)
            *layout = drawn;
    }
    return total > 0;
}
