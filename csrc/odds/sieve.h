/* Drops from a pool the layouts that an answer has ruled out. */
#pragma once

#include "odds/pool.h"

/* All its layouts were possible after `shots_seen` shots. Those that stay change places. */
void sieve_pool(Pool *pool, const Position *position, int shots_seen);
