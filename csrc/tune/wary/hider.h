/* A hider that adapts: it learns how many shots each layout costs, and seeks the dearest.
 *
 * It takes a layout's cost for a sum over its terms, and follows each with a Kalman filter. A term
 * in doubt is hoped to be dear, so that it gets tried. Layouts come from annealing chains, which
 * offer one at every stage, from the almost uniform to the worst that they can find. */
#pragma once

#include "placers/uniform.h"
#include "tune/wary/terms.h"

enum { CHAINS = 64, MARGINS = 2 };

typedef struct {
    float cost, variance;
    uint64_t last_game;
} Belief;

typedef struct {
    const Rules *rules;
    const Terms *terms;
    Layout chains[CHAINS];
    uint64_t draws, games;
    /* Shots added to its hope for each ship within one cell of the shortest, and within two. Costs
     * are hardest to foretell there, so this has the shooter keep a margin. */
    float margins[MARGINS];
    float usual_cost, bounds[TERM_COUNT];
    Belief beliefs[TERM_COUNT];
} Hider;

/* NULL when out of memory. */
Hider *hider_create(const Rules *rules, const Uniform *uniform, Rng *rng);

Layout hider_draw(Hider *hider, Rng *rng);

void hider_learn(Hider *hider, const Layout *layout, float shots);
