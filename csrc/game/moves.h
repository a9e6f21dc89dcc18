/* One shooter's game as it is kept, and its answers worked out again. */
#pragma once

#include "game/layout.h"

/* The number of shots is kept beside it. */
typedef struct {
    Layout layout; /* that it fired at */
    uint8_t cells[BOARD_BITS];
} Moves;

/* simcli/jobs/shots/table.py has the same fields. */
typedef struct {
    uint8_t cell, answer;
    uint8_t length; /* 0 unless one is announced */
} Told;

/* Answers `count` shots. False unless the layout is legal and so is each shot, up to the last. */
bool moves_retell(const Rules *rules, const Layout *layout, const uint8_t *cells, int count,
                  Told *told);
