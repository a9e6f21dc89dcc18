/* One shooter's recorded game, and a replay of it that gives the answers. */
#pragma once

#include "game/layout.h"

/* The caller keeps the number of shots. */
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
