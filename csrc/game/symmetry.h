/* The turns and flips that map the board onto itself: eight for a square, otherwise four. */
#pragma once

#include "game/layout.h"
#include "game/shot.h"

enum { MAX_SYMMETRIES = 8 };

typedef struct {
    uint8_t apply[BOARD_BITS];
    uint8_t undo[BOARD_BITS];
    bool transposes;
} Symmetry;

/* Fills `symmetries`, the identity first, and returns how many the board has. */
int symmetries_of(const Rules *rules, Symmetry *symmetries);

Placement symmetry_move(const Symmetry *symmetry, const Rules *rules, Placement ship);
Layout symmetry_move_all(const Symmetry *symmetry, const Rules *rules, const Placement *ships);
Shot symmetry_apply(const Symmetry *symmetry, const Rules *rules, Shot shot);
