/* Runs attempt_bounded on many random streams at once. Only the AVX-512 build has this.
 *
 * A stream has one byte of each vector, so its set of free placements is spread over some twenty
 * vectors. The ships of one size are placed together. The attempts that go on to the next size are
 * then packed, which keeps the vectors full. */
#pragma once

#include "placers/rejection.h"

enum { MOST_STREAMS = 1024 };

typedef struct AttemptTables AttemptTables;

/* The fleet must have a layout. NULL for a single ship, for a size with too many placements, and
 * when out of memory; free it with `release`. */
AttemptTables *attempt_tables_create(const Rejection *rejection);

/* Makes one attempt on each of `count` streams, and writes the stream as it is `after` a failure.
 * Where the attempt may have succeeded it writes a state of zero, and then returns true.
 *
 * Both arrays hold MOST_STREAMS, and no state `before` is zero. */
bool vector_attempts(const AttemptTables *tables, const Rng *before, Rng *after, int count);
