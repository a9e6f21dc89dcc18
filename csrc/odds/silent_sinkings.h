/* Guesses which ships have sunk, when sinkings are silent.
 *
 * A line of hits is taken for a sunk ship once it is as long as some ship and no longer ship could
 * lie over it. The longest are taken first. A guess is dropped when it leaves no layout for the
 * rest of the fleet, and the hits are then open again. */
#pragma once

#include "game/position.h"

const Position *guess_sinkings(const Position *position, Position *guess);

/* Returns `position` with the ships that have likely sunk located and no longer afloat, written to
 * `guess`. Under the other sunk rules there is nothing to guess, and it returns `position`
 * itself. */
ALWAYS_INLINE const Position *presume_sinkings(const Position *position, Position *guess) {
    return position->rules->sunk == SUNK_SILENT ? guess_sinkings(position, guess) : position;
}
