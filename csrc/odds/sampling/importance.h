/* Samples layouts under a prior, by sequential importance sampling. sampler.h is far faster, but
 * takes every weight for 1. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"
#include "game/position.h"
#include "odds/prior.h"

void importance_sample(WeightedCounts *counts, const Position *position, const Prior *prior,
                       int samples, Rng *rng);

/* Places ship after ship, first on the open hits, and returns the importance weight: the layout's
 * prior weight over its chance of being drawn. That is zero at a dead end, and `layout` is then not
 * set. */
double importance_draw(const Position *position, const Prior *prior, Rng *rng, Layout *layout);
