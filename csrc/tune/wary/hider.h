/* The adversary that `wary` is trained against. It is a linear bandit: it learns how many shots
 * each layout costs, and seeks the costliest.
 *
 * It models a layout's cost as a sum over its terms, and tracks each with a Kalman filter. It
 * maximises an upper confidence bound, so that uncertain terms get tried. Layouts come from
 * simulated annealing, which offers one at every temperature, from the almost uniform to the worst
 * that it can find.
 *
 * The worst layouts cost more than their terms say. So it also breeds a population of whole
 * layouts, each with a Kalman filter of its own, and replays the costliest. */
#pragma once

#include "placers/uniform.h"
#include "tune/wary/terms.h"

enum { CHAINS = 64, MEMBERS = 256, MARGINS = 2 };

typedef struct {
    float cost, variance;
    uint64_t last_game;
} Belief;

typedef struct {
    Layout layout;
    Belief belief;
} Member;

typedef struct {
    const Rules *rules;
    const Terms *terms;
    Layout chains[CHAINS];
    Member members[MEMBERS], *replayed; /* the last layout drawn, unless a chain gave that */
    uint64_t draws, games;
    /* Shots added to a layout's cost for each ship within one cell of the shortest, and within two.
     * Costs are hardest to predict there, so this makes the shooter keep a margin. */
    float margins[MARGINS];
    float usual_cost, bounds[TERM_COUNT];
    Belief beliefs[TERM_COUNT];
} Hider;

/* NULL when out of memory. */
Hider *hider_create(const Rules *rules, const Uniform *uniform, Rng *rng);

/* A model tends to settle on one family of layouts. This forgets it, and with it a quarter of the
 * members, another each `round`. False when out of memory. */
bool hider_restart(Hider *hider, const Uniform *uniform, int round, Rng *rng);

Layout hider_draw(Hider *hider, Rng *rng);

void hider_learn(Hider *hider, const Layout *layout, float shots);
