/* Counts layouts under a prior. */
#pragma once

#include "game/position.h"
#include "odds/prior.h"

/* False, with no result, if that would place more than `budget` ships. */
bool weighted_count(WeightedCounts *counts, const Position *position, const Prior *prior,
                    int64_t budget);
