#include "learning/belief.h"

#include <string.h>

#include "odds/approximating/hit_groups.h"
#include "odds/sampling/importance.h"

/* A theory with less of a share adds nothing to the chances that is worth the time. */
#define LEAST_SHARE 0.02f

enum { GUESSES = 24 };

void belief_start_game(Belief *belief, const Dossier *dossier) {
    int placements = dossier->atlas.rules->size_count * MAX_PER_SIZE;
    belief->shots_seen = belief->ships_seen = 0;
    fleets_chances(&dossier->notes.fleets, belief->fleets);
    for (Theory theory = NO_HABIT; theory < SAME_FLEET; theory++)
        memcpy(belief->priors[theory].of, dossier->priors[theory].of,
               (size_t)placements * sizeof(float));
}

/* A wreck keeps the weight that it had when it was found, so that each pair counts once. */
static void space_from_sunk_ship(Belief *belief, const Dossier *dossier, const Partial *known) {
    const Rules *rules = dossier->atlas.rules;
    float *factors = belief->spacing.of;
    EACH_FLOAT (ship, rules->size_count * MAX_PER_SIZE)
        factors[ship] = 1;
    space_from(&belief->spacing, rules, known->ships[belief->ships_seen++], &dossier->notes.liking);
    for (int i = 0; i < belief->ships_seen; i++)
        factors[known->ships[i]] = 1;
    for (Theory theory = SPACING_ALONE; theory < SAME_FLEET; theory++)
        EACH_FLOAT (ship, rules->size_count * MAX_PER_SIZE)
            belief->priors[theory].of[ship] =
                larger(belief->priors[theory].of[ship] * factors[ship], 1e-6f);
}

/* Returns the chance of the answers, were the fleet one of those used before. */
static float sift_fleets(Belief *belief, const Fleets *fleets, const Position *position) {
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

/* Follows the latest answers, and returns what sift_fleets does. */
static float catch_up(Belief *belief, const Dossier *dossier, const Position *position) {
    while (belief->ships_seen < position->known.placed)
        space_from_sunk_ship(belief, dossier, &position->known);
    return sift_fleets(belief, &dossier->notes.fleets, position);
}

/* `parts` holds how well each theory with a prior foretold the answers. */
static void share_out(Belief *belief, const Dossier *dossier, double *parts, float fitting) {
    double total = 0;
    parts[SAME_FLEET] = fitting * dossier->atlas.arrangements;
    for (Theory theory = NO_HABIT; theory < THEORIES; theory++)
        total += parts[theory] *= dossier->notes.trust[theory];
    for (Theory theory = NO_HABIT; theory < THEORIES; theory++)
        belief->shares[theory] = (float)(parts[theory] / total);
}

bool belief_update(Belief *belief, const Dossier *dossier, const Position *position) {
    const Notes *notes = &dossier->notes;
    float fitting = catch_up(belief, dossier, position);
    double parts[THEORIES] = {0};
    for (Theory theory = NO_HABIT; theory < SAME_FLEET; theory++)
        if (weighted_density_total(&belief->estimates[theory], position, &belief->priors[theory]))
            parts[theory] = belief->estimates[theory].weight;
    if (!(parts[NO_HABIT] > 0))
        return false;
    share_out(belief, dossier, parts, fitting);

    float *restrict chance = belief->chance, counted = 0;
    memset(chance, 0, sizeof belief->chance);
    for (Theory theory = NO_HABIT; theory < THEORIES; theory++) {
        float share = belief->shares[theory];
        if (theory != NO_HABIT && share < LEAST_SHARE)
            continue;
        counted += share;
        if (theory == SAME_FLEET)
            break;
        weighted_density_cells(&belief->estimates[theory], position, &belief->priors[theory],
                               &belief->space);
        EACH_FLOAT (cell, BOARD_BITS)
            chance[cell] += share * belief->estimates[theory].chance[cell];
    }
    for (int i = 0; i < notes->fleets.count && belief->shares[SAME_FLEET] >= LEAST_SHARE; i++)
        for (Bitboard cells =
                 layout_cells(position->rules, &notes->fleets.at[i].layout) & position->unshot;
             bb_any(cells);)
            chance[bb_pop(&cells)] += belief->shares[SAME_FLEET] * belief->fleets[i] / fitting;
    EACH_FLOAT (cell, BOARD_BITS)
        chance[cell] /= counted;
    return true;
}

bool belief_of_candidates(Belief *belief, const Dossier *dossier, const Position *position,
                          float *chances) {
    const Rules *rules = position->rules;
    const Fleets *fleets = &dossier->notes.fleets;
    float fitting = catch_up(belief, dossier, position);
    double parts[THEORIES] = {0};
    for (Theory theory = NO_HABIT; theory < SAME_FLEET; theory++)
        parts[theory] =
            chances_by_hit_groups(position, &belief->priors[theory], belief->candidates[theory]);
    if (!(parts[NO_HABIT] > 0))
        return false;
    share_out(belief, dossier, parts, fitting);

    memset(chances, 0, (size_t)rules->size_count * MAX_PER_SIZE * sizeof *chances);
    for (Theory theory = NO_HABIT; theory < SAME_FLEET; theory++)
        EACH_FLOAT (ship, rules->size_count * MAX_PER_SIZE)
            chances[ship] += belief->shares[theory] * belief->candidates[theory][ship];
    for (int i = 0; i < fleets->count && fitting > 0; i++)
        for (int ship = 0; ship < rules->ship_count; ship++)
            chances[fleets->at[i].layout.ships[ship]] +=
                belief->shares[SAME_FLEET] * (belief->fleets[i] / fitting);
    return true;
}

/* Draws a place by its part, and never one whose part is zero. */
static int draw_by(const float *parts, int count, Rng *rng) {
    float total = 0;
    int drawn = 0;
    for (int i = 0; i < count; i++)
        if (parts[i] > 0 && rng_fraction(rng) * (total += parts[i]) <= parts[i])
            drawn = i;
    return drawn;
}

bool belief_guess(const Belief *belief, const Dossier *dossier, const Position *position, Rng *rng,
                  Layout *layout) {
    const Fleets *fleets = &dossier->notes.fleets;
    int theory = draw_by(belief->shares, THEORIES, rng);
    if (theory == SAME_FLEET) {
        *layout = fleets->at[draw_by(belief->fleets, fleets->count, rng)].layout;
        return true;
    }
    double total = 0;
    for (int guess = 0; guess < GUESSES; guess++) {
        Layout drawn;
        double worth = importance_draw(position, &belief->priors[theory], rng, &drawn);
        if (worth > 0 && rng_fraction(rng) * (total += worth) <= worth)
            *layout = drawn;
    }
    return total > 0;
}
