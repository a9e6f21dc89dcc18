/* Counts the layouts of a small or tightly packed sea, and draws from them uniformly.
 *
 * It sweeps the board cell by cell; each free cell is water or some ship's bow. What lies behind
 * matters only by the cells that it leaves free and the ships that it leaves over, so each such
 * state is counted once. In a tight sea most states soon lack the area that their ships need. */
#pragma once

#include "base/rng.h"
#include "game/layout.h"

typedef struct {
    Bitboard free;
    uint32_t fleet; /* the ships left, as a number with one digit for each size; 0 if unused */
    double layouts;
} ProfileState;

typedef struct {
    const Rules *rules;
    double layouts; /* rounded to 53 bits */
    bool complete;  /* or else the states were too many, and `layouts` means nothing */
    bool met_layout;
    Layout first_met;

    uint8_t sweep[BOARD_BITS]; /* the cells in order, along the board's short side */
    uint32_t digit[MAX_SIZES];
    ProfileState *states;
    int room; /* for more states */
} ProfileDp;

/* False when out of memory. Either way, profile_dp_free releases it. */
bool profile_dp_count(ProfileDp *dp, const Rules *rules);
void profile_dp_free(ProfileDp *dp);

/* The census must be complete, and have layouts. */
Layout profile_dp_draw(const ProfileDp *dp, Rng *rng);
