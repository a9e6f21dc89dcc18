/* The belief state of one game: the posterior over an opponent model's hypotheses given the
 * answers, and the chances of a hit that follow (Bayesian model averaging).
 *
 * Each update's position must follow on from the last one's. */
#pragma once

#include "base/rng.h"
#include "learning/opponent_model.h"
#include "odds/approximating/weighted_density.h"

typedef struct {
    float shares[HYPOTHESES]; /* the posterior of each hypothesis */
    float chance[BOARD_BITS]; /* of a hit */
    WeightedDensity plain;    /* the same under NO_BIAS */

    int shots_seen, ships_seen;
    float fleets[MOST_FLEETS]; /* the chance of each; zero once it is ruled out */
    Prior spacing, priors[SAME_FLEET];
    Prior blend;    /* of the priors, by their posterior */
    int blended_at; /* the shots that had been fired then; negative if it is out of date */
    WeightedDensity estimate;
    float candidates[SAME_FLEET][MAX_PLACEMENTS];
    FloatGrid space[DIRECTIONS];
} Belief;

/* `belief` must start as zeros. */
void belief_start_game(Belief *belief, const OpponentModel *model);

/* Sets `shares`. False if the open hits have too many covers. */
bool belief_update(Belief *belief, const OpponentModel *model, const Position *position);

/* Sets `chance`, or returns false likewise. The posterior moves slowly between sinkings,
 * so it is updated only every few shots, and its priors are blended into one. */
bool belief_of_cells(Belief *belief, const OpponentModel *model, const Position *position);

/* Sets `plain`, or returns false likewise. */
bool belief_of_plain_cells(Belief *belief, const Position *position);

/* The update for a salvo. It writes each candidate's chance to `chances`, indexed by placement, and
 * sets no cell's. It copes with more open hits than belief_update. */
bool belief_of_candidates(Belief *belief, const OpponentModel *model, const Position *position,
                          float *chances);

/* After an update: draws a layout that fits the position. False if it finds none. */
bool belief_guess(const Belief *belief, const OpponentModel *model, const Position *position,
                  Rng *rng, Layout *layout);
