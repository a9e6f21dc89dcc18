/* Counts and samples layouts under a prior. The kernels for the uniform prior are far faster. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"
#include "game/position.h"
#include "odds/prior.h"

typedef struct {
    uint64_t layouts; /* all that are possible, or as many fair draws as the sample is worth */
    double total, holding[MAX_PLACEMENTS]; /* weights: of them all, and of those with each ship */
} Weighing;

/* False, with no result, if that would place more than `budget` ships. */
bool weighted_count(Weighing *weighing, const Position *position, const Prior *prior,
                    int64_t budget);

void weighted_sample(Weighing *weighing, const Position *position, const Prior *prior, int samples,
                     Rng *rng);

/* Places ship after ship, first on the open hits, and returns what the layout counts for: its
 * weight over its chance of being drawn. That is zero at a dead end, and `layout` is then not set.
 */
double weighted_draw(const Position *position, const Prior *prior, Rng *rng, Layout *layout);
