/* Where the ships are thought to lie in one game: a dossier's theories, weighed by the answers. */
#pragma once

#include "base/rng.h"
#include "learning/opponent_model.h"
#include "odds/approximating/weighted_density.h"

typedef struct {
    float shares[HYPOTHESES]; /* of the theories, given the answers */
    float chance[BOARD_BITS]; /* of a hit */
    WeightedDensity estimates[SAME_FLEET];

    int shots_seen, ships_seen;
    float fleets[MOST_FLEETS]; /* the chance of each; zero once it is ruled out */
    Prior spacing, priors[SAME_FLEET];
    float candidates[SAME_FLEET][MAX_PLACEMENTS];
    FloatGrid space;
} Belief;

/* `belief` must start as zeros. */
void belief_start_game(Belief *belief, const OpponentModel *model);

/* False if the open hits are too many to judge. The estimate of NO_BIAS is spread too. */
bool belief_update(Belief *belief, const OpponentModel *model, const Position *position);

/* An update for a salvo, which sets no cell's chance: `chances` gets each candidate's, indexed by
 * placement. It can judge more open hits. */
bool belief_of_candidates(Belief *belief, const OpponentModel *model, const Position *position,
                          float *chances);

/* After an update: draws a layout that fits the position. False if it finds none. */
bool belief_guess(const Belief *belief, const OpponentModel *model, const Position *position,
                  Rng *rng, Layout *layout);
