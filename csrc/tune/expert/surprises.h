/* What a shot found, less the chance that it would. Each such surprise has mean zero.
 *
 * The chances must be unbiased, or the policy learns to seek the shots that they overrate. So the
 * survey's are used only where they are exact. */
#pragma once

#include "game/referee.h"
#include "odds/sampling/sampler.h"
#include "strategies/expert/survey.h"

/* Each of these adds to `surprises`, of which there are WIDTH. `position` is from before `shot`. */

/* For a hit, and for a sinking of each class, by the chances that the surveyor has found. */
void surprises_by_count(const Surveyor *surveyor, const Rules *rules, Shot shot, float *surprises);

/* The same, by a sample of layouts. */
void surprises_by_sample(Sampler *sampler, const Position *position, Shot shot, Rng *rng,
                         float *surprises);

/* Large fleets are too slow to sample. This takes each ship's chances from the room that the others
 * leave it in the true layout, which removes less of the luck. It fills other surprises. */
void surprises_by_room(const Position *position, const Layout *layout, Cell cell, float *surprises);
