/* Weighted placers: a layout is as likely as the product of its ships' weights.
 *
 * A Weighting gives a target for how often each cell holds a ship. Each cell has a factor, a
 * placement weighs the product of its cells' factors, and the factors are fitted to the sea by
 * iterative scaling. That is the maximum-entropy distribution that meets the target. In the
 * classic game, `guarded` has trained weights instead (guarded.h). */
#pragma once

#include "odds/prior.h"
#include "placers/guarded.h"
#include "placers/uniform.h"

typedef struct {
    const char *name, *summary;
    float (*share)(const Rules *rules, Cell cell); /* only the ratios between cells matter */
    bool shortest_too; /* the shortest ship meets the target on its own too */
    bool has_trained;  /* weights, which take the place of the target where they apply */
} Weighting;

/* Ends with one that has no name. Layouts depend on the order, so new ones go last. */
extern const Weighting WEIGHTINGS[];

typedef struct {
    const Weighting *weighting;
    Prior prior;
    /* If so, the layouts are those of `spaced`, and `prior` leaves out their bearings. */
    bool trained;
    float table[GUARDED_WEIGHTS];
    Spaced spaced;
} Weights;

/* `uniform` must be able to draw. NULL when out of memory; free it with `release`. */
Weights *weights_fit(const Weighting *weighting, const Rules *rules, const Uniform *uniform);

/* Turns a uniform layout into a weighted one by a few sweeps of a Markov chain. In a crowded sea
 * ships cannot move far, so the bias is weaker than the prior's. */
void weights_resample(const Weights *weights, const Rules *rules, Layout *layout, Rng *rng);

/* The same for any prior, by Gibbs sampling. */
void gibbs_resample(const Prior *prior, const Rules *rules, Layout *layout, Rng *rng);
