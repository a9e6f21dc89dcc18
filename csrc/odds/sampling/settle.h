/* Finds the likeliest cell from as few layouts as will do (sequential sampling).
 *
 * Drawing stops once the cell is settled: at two standard errors, no other cell can be better by
 * more than a pool of a certain size could overlook. A near tie fills the pool to that size, and is
 * then broken by something that has no noise. For a small fleet that is a checkerboard, which makes
 * the search tidy. For a large fleet it is the mean field. */
#pragma once

#include "odds/sampling/sampler.h"

/* Brings the pool up to `position`, as sampler_update does, but only until the cell is settled. */
void settle_pool(Sampler *sampler, const Position *position, Rng *rng);

/* Returns that cell, or NO_CELL if no layout is found. A sure hit needs no draws, so the pool may
 * be left behind. */
Cell settle_cell(Sampler *sampler, const Position *position, Rng *rng);
