/* Two ways to throw a fleet down so that every legal layout is exactly as likely to come up. A
 * throw that fails is dropped whole: redrawing only the ship at fault would favour some layouts. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"

typedef struct {
    const Rules *rules;
    int choices[MAX_SIZES];
    Placement placements[MAX_SIZES][MAX_PER_SIZE];
    int most_room[MAX_SHIPS]; /* for each ship, wherever those before it lie */
} Rejection;

typedef bool Attempt(const Rejection *rejection, Rng *rng, Layout *layout);

void rejection_init(Rejection *rejection, const Rules *rules);

/* Each ship lands anywhere on the board, and the throw fails on a clash. */
Attempt attempt_plain;

/* Each ship draws one of `most_room` lots. There is a lot for each placement still free, and the
 * throw fails on a blank. In a crowded sea this succeeds hundreds of times as often. */
Attempt attempt_bounded;

/* Makes up to `attempts` throws, stopping at `enough` layouts, and returns how many it got. */
int64_t count_accepted(const Rejection *rejection, Attempt *attempt, int64_t attempts,
                       int64_t enough);
