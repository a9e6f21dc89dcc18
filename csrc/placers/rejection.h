/* Two kinds of rejection sampling, under which every legal layout is exactly as likely. A failed
 * attempt is rejected whole: redrawing only the ship at fault would favour some layouts. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"

typedef struct {
    const Rules *rules;
    int choices[MAX_SIZES];
    Placement placements[MAX_SIZES][MAX_PER_SIZE];
    int most_room[MAX_SHIPS]; /* a bound on each ship's free placements */
} Rejection;

typedef bool Attempt(const Rejection *rejection, Rng *rng, Layout *layout);

void rejection_init(Rejection *rejection, const Rules *rules);

/* Places each ship anywhere on the board, and rejects on a clash. */
Attempt attempt_plain;

/* Draws a rank below `most_room` for each ship. It takes the free placement of that rank, and
 * rejects if there is none. In a crowded sea this succeeds hundreds of times as often. */
Attempt attempt_bounded;

/* Makes up to `attempts` attempts, stopping at `enough` layouts, and returns how many it got. */
int64_t count_accepted(const Rejection *rejection, Attempt *attempt, int64_t attempts,
                       int64_t enough);
