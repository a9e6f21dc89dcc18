/* Placers that favour some places: a layout is as likely as the product of its ships' weights.
 *
 * A leaning says how often it wants a ship on each cell. Each cell has a factor, a placement weighs
 * the product of its cells' factors, and the factors are fitted to the sea. Of all the ways to meet
 * that wish, this is the hardest to foretell. */
#pragma once

#include "odds/prior.h"
#include "placers/uniform.h"

typedef struct {
    const char *name, *summary;
    float (*share)(const Rules *rules, Cell cell); /* only the ratios between cells matter */
    bool shortest_too; /* the shortest ship meets the wish on its own, as well as the whole fleet */
} Weighting;

/* Ends with one that has no name. Layouts depend on the order, so new ones go last. */
extern const Weighting WEIGHTINGS[];

typedef struct {
    const Weighting *weighting;
    Prior prior;
} Weights;

/* `uniform` must be able to draw. NULL when out of memory; release it with free. */
Weights *weights_fit(const Weighting *weighting, const Rules *rules, const Uniform *uniform);

/* Takes up each ship of a uniform layout in turn, and puts it down by weight, a few times over. In
 * a crowded sea ships cannot move far, and the lean is weaker than wished. */
void gibbs_resample(const Prior *prior, const Rules *rules, Layout *layout, Rng *rng);
