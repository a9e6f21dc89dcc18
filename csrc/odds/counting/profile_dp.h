/* Counts the layouts of a small or tightly packed empty sea by broken-profile dynamic programming,
 * and draws from them uniformly.
 *
 * It sweeps the board cell by cell, and each free cell is water or some ship's bow. A state is the
 * cells still free and the ships still to place, and each state is counted once. In a tight sea
 * most states are soon pruned, as they lack the area that their ships need. */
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
    bool complete;  /* false if there were too many states; `layouts` is then invalid */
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

/* The count must be complete, and above zero. */
Layout profile_dp_draw(const ProfileDp *dp, Rng *rng);
