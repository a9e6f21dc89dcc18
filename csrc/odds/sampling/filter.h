/* Drops from a pool the layouts that an answer has ruled out. */
#pragma once

#include "odds/sampling/pool.h"

/* All its layouts were possible after `shots_seen` shots. It is quicker if those that stay need not
 * stay in order. */
void filter_pool(Pool *pool, const Position *position, int shots_seen, bool in_order);
