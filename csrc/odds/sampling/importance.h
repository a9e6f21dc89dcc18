/* Samples layouts under a prior. The kernels for the uniform prior are far faster. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"
#include "game/position.h"
#include "odds/prior.h"

void importance_sample(WeightedCounts *counts, const Position *position, const Prior *prior,
                       int samples, Rng *rng);

/* Places ship after ship, first on the open hits, and returns what the layout counts for: its
 * weight over its chance of being drawn. That is zero at a dead end, and `layout` is then not set.
 */
double importance_draw(const Position *position, const Prior *prior, Rng *rng, Layout *layout);
