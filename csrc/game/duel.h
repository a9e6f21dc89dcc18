/* The firing rule, and who wins.
 *
 * Seat 0 fires first. A turn is one shot, or under FIRING_AGAIN lasts until a miss. Whoever first
 * sinks the whole fleet that it fires at wins. With one seat, this is a solo game. */
#pragma once

#include "game/referee.h"

typedef enum { FIRING_SINGLE, FIRING_AGAIN } Firing;

enum { SEATS = 2 };

typedef struct {
    Referee targets[SEATS]; /* each is started with the layout that its seat fires at */
    int seats;
    Firing firing;
    int seat, turn; /* of the next shot, or of the winner's last; turns count from 1 */
} Duel;

ALWAYS_INLINE bool duel_won(const Duel *duel) {
    return referee_all_sunk(&duel->targets[duel->seat]);
}

/* `cell` must be legal for the seat whose shot it is. */
ALWAYS_INLINE Shot duel_fire(Duel *duel, Cell cell) {
    Shot shot = referee_answer(&duel->targets[duel->seat], cell);
    bool goes_on = duel_won(duel) || (duel->firing == FIRING_AGAIN && shot.answer != MISS);
    if (!goes_on && ++duel->seat == duel->seats)
        duel->seat = 0, duel->turn++;
    return shot;
}
