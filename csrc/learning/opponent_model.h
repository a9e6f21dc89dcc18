/* An opponent model: a mixture of hypotheses about how one opponent hides its fleet.
 *
 * A hypothesis's mixture weight is a moving average of its posterior over recent layouts (online
 * EM), so the model follows an opponent who mixes styles or changes them. No weight falls to
 * zero. */
#pragma once

#include "learning/fleets.h"
#include "learning/places.h"
#include "learning/spacing.h"
#include "placers/placer.h"

/* All but the first and the last also model the opponent's spacing. */
typedef enum {
    NO_BIAS,
    SPACING_ALONE,
    MILD_CELL_BIAS,   /* towards some cells and their mirror images */
    STRONG_CELL_BIAS, /* likewise, placement by placement */
    LIKED_PLACES,     /* with no mirror images */
    RECENT_PLACES,
    MILD_AVOIDANCE, /* of the cells where the shooter looks first */
    KEEN_AVOIDANCE,
    SAME_FLEET, /* the only one with no prior */
    HYPOTHESES,
} Hypothesis;

/* It holds no pointer, so that a copy is a snapshot. */
typedef struct {
    int duels;
    float mixture[HYPOTHESES];
    float evidence;     /* the likelihood ratio of the mixture to NO_BIAS, kept within bounds */
    float most_layouts; /* that `always` holds; beyond them, it fades too */
    Places always, lately;
    Gaps gaps, ratios;
    float attention[BOARD_BITS]; /* how early the shooter has fired at each cell */
    Fleets fleets;
} Observations;

typedef struct {
    PlacementIndex index;
    Gaps usual_gaps;
    Observations observed;
    Prior priors[SAME_FLEET]; /* derived from `observed` */
} OpponentModel;

/* A summary of the model, for showing to a person. */
typedef struct {
    int duels;
    float mixture[HYPOTHESES];
    float border, closeness; /* ships on the border, and next to others, against uniform layouts */
    float risk; /* its chance of exploiting in the next duel, and not playing as `wary` */
} Findings;

/* `model` must start as zeros. */
void model_init(OpponentModel *model, const Rules *rules);

/* Must be called after a change to `observed`. */
void model_update_priors(OpponentModel *model);

/* Writes each hypothesis's posterior, given a whole layout. */
void model_posterior(const OpponentModel *model, const Layout *layout, float *shares);

/* Learns from a layout and its posterior. One that is partly `guessed` is not cached whole. */
void model_learn(OpponentModel *model, const Layout *layout, const float *shares, bool guessed);

/* Whether it has lately foretold the layouts about as well as NO_BIAS, or better. Against an
 * opponent with no habit it has only learnt noise, and mostly has not. */
bool model_is_useful(const OpponentModel *model);

/* Records the shooter's own shots. Call it before model_learn. */
void model_note_shots(OpponentModel *model, const Position *position);

/* Learns a placer's layouts, as if it had met them in earlier duels. It is then useful. */
void model_pretrain(OpponentModel *model, const Placer *placer);

/* The one prior that comes nearest to a placer. False when out of memory. */
bool prior_of_placer(Prior *prior, const Placer *placer);

Findings model_findings(const OpponentModel *model);
