/* A position that takes only possible answers.
 *
 * It keeps a witness, which is a layout that fits them all. Most answers fit the witness too, and
 * so need no search. An answer that a bounded search cannot settle counts as possible. */
#pragma once

#include "game/layout.h"
#include "game/position.h"
#include "library/battlesim.h"

typedef struct {
    Position position;
    Layout witness;
    bool has_witness;
} Log;

void log_start(Log *log, const Rules *rules);

static inline bool log_is_finished(const Log *log) {
    return bb_count(log->position.hits) == log->position.rules->ship_cells;
}

/* Each placement through one cell, at the most. */
typedef struct {
    int count;
    Shot shots[DIRECTIONS * BOARD_BITS];
} Meanings;

/* Lists the possible shots that `told` may stand for. If there is none, it fails and says why. */
battlesim_status log_meanings(const Log *log, const battlesim_shot *told, Meanings *meanings);

/* Fails unless `told` has exactly one meaning. */
battlesim_status log_record(Log *log, const battlesim_shot *told);

/* There must be a shot. */
void log_undo(Log *log);

/* Fails unless `layout` gives every answer so far. */
battlesim_status log_check_layout(const Log *log, const Layout *layout);
