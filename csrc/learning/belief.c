#include "learning/belief.h"

#include <string.h>

#include "odds/approximating/hit_groups.h"
#include "odds/sampling/importance.h"

/* With a smaller posterior, SAME_FLEET is skipped, to save time. */
#define LEAST_SHARE 0.02f

enum { GUESSES = 24, SHOTS_A_BLEND = 8 };

void belief_start_game(Belief *belief, const OpponentModel *model) {
    int placements = model->index.rules->size_count * MAX_PER_SIZE;
    belief->shots_seen = belief->ships_seen = 0;
    belief->blended_at = -1;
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
        /* That alone rules out nearly all. */
        if (belief->fleets[i] > 0 &&
            bb_any((layout_cells(position->rules, &fleets->at[i].layout) & ~position->unshot) ^
                   position->hits))
            belief->fleets[i] = 0;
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

/* Also writes each prior's room: the weight of each size's free candidates. */
static bool update_shares(Belief *belief, const OpponentModel *model, const Position *position,
                          float rooms[SAME_FLEET][MAX_SIZES]) {
    float fitting = catch_up(belief, model, position);
    double parts[HYPOTHESES] = {0};
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < SAME_FLEET; hypothesis++) {
        if (weighted_density_total(&belief->estimate, position, &belief->priors[hypothesis]))
            parts[hypothesis] = belief->estimate.weight;
        memcpy(rooms[hypothesis], belief->estimate.damage.room, sizeof *rooms);
    }
    if (!(parts[NO_BIAS] > 0))
        return false;
    share_out(belief, model, parts, fitting);
    return true;
}

bool belief_update(Belief *belief, const OpponentModel *model, const Position *position) {
    float rooms[SAME_FLEET][MAX_SIZES];
    return update_shares(belief, model, position, rooms);
}

/* Each prior is scaled to the same room, so that it gives a free ship its share of the chances. */
static bool blend_priors(Belief *belief, const OpponentModel *model, const Position *position) {
    float rooms[SAME_FLEET][MAX_SIZES], others = 0;
    if (!update_shares(belief, model, position, rooms))
        return false;
    float parts[SAME_FLEET];
    for (Hypothesis hypothesis = NO_BIAS; hypothesis < SAME_FLEET; hypothesis++)
        others += parts[hypothesis] = belief->shares[hypothesis] + 1e-12f;
    for (int size = 0; size < position->rules->size_count; size++) {
        if (!position->known.left[size])
            continue;
        float factors[SAME_FLEET];
        for (Hypothesis hypothesis = NO_BIAS; hypothesis < SAME_FLEET; hypothesis++)
            factors[hypothesis] =
                parts[hypothesis] / others * rooms[NO_BIAS][size] / rooms[hypothesis][size];
        EACH_FLOAT_VECTOR (first, MAX_PER_SIZE) {
            Floats sum = {0};
            for (Hypothesis hypothesis = NO_BIAS; hypothesis < SAME_FLEET; hypothesis++)
                sum += factors[hypothesis] *
                       FLOATS_AT(belief->priors[hypothesis].of + size * MAX_PER_SIZE + first);
            FLOATS_AT(belief->blend.of + size * MAX_PER_SIZE + first) = sum;
        }
    }
    belief->blended_at = position->shot_count;
    return true;
}

/* Mixes the fleets that are remembered into `chance`. */
static void add_fleets(Belief *belief, const Fleets *fleets, const Position *position,
                       float fitting) {
    float share = belief->shares[SAME_FLEET];
    EACH_FLOAT (cell, BOARD_BITS)
        belief->chance[cell] *= 1 - share;
    for (int i = 0; i < fleets->count; i++) {
        if (!(belief->fleets[i] > 0))
            continue;
        Bitboard cells = layout_cells(position->rules, &fleets->at[i].layout) & position->unshot;
        while (bb_any(cells))
            belief->chance[bb_pop(&cells)] += share * belief->fleets[i] / fitting;
    }
}

bool belief_of_cells(Belief *belief, const OpponentModel *model, const Position *position) {
    /* One answer can rule a remembered fleet out, or make it all but certain. */
    bool stale = belief->blended_at < 0 || belief->ships_seen < position->known.placed ||
                 position->shot_count >= belief->blended_at + SHOTS_A_BLEND ||
                 belief->shares[SAME_FLEET] >= LEAST_SHARE;
    if ((stale && !blend_priors(belief, model, position)) ||
        !weighted_density_total(&belief->estimate, position, &belief->blend))
        return false;
    weighted_density_cells(&belief->estimate, position, &belief->blend, belief->space);
    memcpy(belief->chance, belief->estimate.chance, sizeof belief->chance);
    if (belief->shares[SAME_FLEET] >= LEAST_SHARE)
        add_fleets(belief, &model->observed.fleets, position, catch_up(belief, model, position));
    return true;
}

bool belief_of_plain_cells(Belief *belief, const Position *position) {
    if (!weighted_density_total(&belief->plain, position, NULL))
        return false;
    weighted_density_cells(&belief->plain, position, NULL, belief->space);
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
