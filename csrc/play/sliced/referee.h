/* Holds the hidden layouts of many games of the classic fleet, and answers a shot in each. */
#pragma once

#include "game/layout.h"
#include "play/sliced/answers.h"

enum { SHIP_CODE_BITS = 3 };

/* It must start as zeros. */
typedef struct {
    Slice codes[BOARD_BITS][SHIP_CODE_BITS];       /* of the ship afloat on each cell, or zeros */
    Slice hits_over[SLICED_SHIPS][SLICED_LONGEST]; /* [ship][n]: it has taken more than n hits */
} SlicedReferee;

/* Puts a layout into a lane that has none, or takes it out of one whose game is not over. */
void sliced_referee_set(SlicedReferee *referee, const Rules *rules, unsigned lane,
                        const Layout *layout, bool present);

/* `shots` has a slice for each cell. Returns the lanes whose fleet is sunk, which are then free. */
Slice sliced_referee_answer(SlicedReferee *referee, const Rules *rules, const Slice *shots,
                            Slice started, SlicedAnswers *answers);
