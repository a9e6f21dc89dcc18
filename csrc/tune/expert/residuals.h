/* The residuals of a shot: what it found, less the chance that it would. Each has mean zero, so
 * they serve as control variates.
 *
 * The chances must be unbiased, or the policy learns to seek the shots that they overrate. So the
 * feature extractor's are used only where they are exact. */
#pragma once

#include "game/referee.h"
#include "odds/sampling/sampler.h"
#include "strategies/expert/features.h"

/* Each of these adds to `residuals`, of which there are WIDTH. `position` is from before `shot`. */

/* For a hit, and for a sinking of each class, by the extractor's exact chances. */
void residuals_by_count(const FeatureExtractor *extractor, const Rules *rules, Shot shot,
                        float *residuals);

/* The same, by a sample of layouts. */
void residuals_by_sample(Sampler *sampler, const Position *position, Shot shot, Rng *rng,
                         float *residuals);

/* Large fleets are too slow to sample. This takes each ship's chances from the room that the others
 * leave it in the true layout, which removes less of the luck. It fills other residuals. */
void residuals_by_room(const Position *position, const Layout *layout, Cell cell, float *residuals);
