/* Counts the possible layouts exactly under a prior, by backtracking down to the last ship.
 * counter.h is far faster, but takes every weight for 1. */
#pragma once

#include "game/position.h"
#include "odds/prior.h"

/* False, with no result, if that would place more than `budget` ships. */
bool weighted_count(WeightedCounts *counts, const Position *position, const Prior *prior,
                    int64_t budget);
