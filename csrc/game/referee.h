/* Holds a hidden layout and answers shots at it. Nothing else sees the layout during a game. */
#pragma once

#include "game/layout.h"
#include "game/shot.h"

typedef struct {
    const Rules *rules;
    Layout layout;
    Bitboard unshot;
    Bitboard unhit; /* ship cells not yet shot */
} Referee;

void referee_start(Referee *referee, const Rules *rules, const Layout *layout);

/* The answer to a shot at `cell`, were the fleet at `ships` with the cells `unhit` not yet shot. */
Shot answer_shot(const Rules *rules, const Placement *ships, Bitboard unhit, Cell cell);

/* `cell` must be legal. */
Shot referee_answer(Referee *referee, Cell cell);

ALWAYS_INLINE bool referee_allows(const Referee *referee, Cell cell) {
    return 0 <= cell && cell < referee->rules->cell_count && bb_has(referee->unshot, cell);
}

ALWAYS_INLINE bool referee_all_sunk(const Referee *referee) { return !bb_any(referee->unhit); }
