/* Filters a pool: drops the layouts that the answers have ruled out. Those that stay are still a
 * uniform sample. */
#pragma once

#include "odds/sampling/pool.h"

/* All the pool's layouts must have been possible after `shots_seen` shots. It is quicker without
 * `in_order`, which keeps their order. */
void filter_pool(Pool *pool, const Position *position, int shots_seen, bool in_order);
