/* What a shooter has learnt of one opponent's hiding: several theories, and its trust in each.
 *
 * Trust is the share of recent layouts that a theory explained, when each layout is shared out by
 * Bayes' rule. So it follows an opponent who mixes habits or changes them. None falls to zero. */
#pragma once

#include "learning/fleets.h"
#include "learning/places.h"
#include "learning/spacing.h"
#include "placers/placer.h"

/* All but the first and the last also follow the opponent's spacing. */
typedef enum {
    NO_HABIT,
    SPACING_ALONE,
    MILD_LEAN,    /* towards some cells and their mirror images */
    STRONG_LEAN,  /* likewise, placement by placement */
    LIKED_PLACES, /* with no mirror images */
    RECENT_PLACES,
    MILD_AVOIDANCE, /* of the cells where the shooter looks first */
    KEEN_AVOIDANCE,
    SAME_FLEET, /* the only one with no prior */
    THEORIES,
} Theory;

/* It holds no pointer, so that a copy is a snapshot. */
typedef struct {
    int duels;
    float trust[THEORIES];
    float most_layouts; /* that `always` holds; beyond them, it fades too */
    Places always, lately;
    Gaps gaps, liking;
    float attention[BOARD_BITS]; /* how early the shooter has fired at each cell */
    Fleets fleets;
} Notes;

typedef struct {
    Atlas atlas;
    Gaps usual_gaps;
    Notes notes;
    Prior priors[SAME_FLEET]; /* they follow from the notes */
} Dossier;

/* What a person may be told of it. */
typedef struct {
    int duels;
    float trust[THEORIES];
    float border, closeness; /* ships on the border, and next to others, against uniform layouts */
    bool wary;               /* its own search has been turned against it */
} Findings;

/* `dossier` must start as zeros. */
void dossier_init(Dossier *dossier, const Rules *rules);

/* Works the priors out again, after a change to the notes. */
void dossier_revise(Dossier *dossier);

/* Sets each theory's share in explaining a layout. */
void dossier_credit(const Dossier *dossier, const Layout *layout, float *shares);

/* Takes in a layout with those shares. One that is partly `guessed` is not kept whole. */
void dossier_learn(Dossier *dossier, const Layout *layout, const float *shares, bool guessed);

/* Takes in the shooter's own shots. It comes before `dossier_learn`. */
void dossier_note_shots(Dossier *dossier, const Position *position);

/* Learns a placer's layouts, as if it had met them in earlier duels. */
void dossier_study(Dossier *dossier, const Placer *placer);

/* The one prior that comes nearest to a placer. False when out of memory. */
bool prior_of_placer(Prior *prior, const Placer *placer);

Findings dossier_findings(const Dossier *dossier);
