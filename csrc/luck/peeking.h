/* Bets that a shooter hits more often than it could without knowing the layout.
 *
 * A gambler is shown every ship but one. In a uniform layout, that ship is then equally likely to
 * lie in each placement that clashes with no other ship and agrees with the shots so far. So a
 * shot's exact chance p of hitting it is a ratio of two bit counts. Whether the shots hit it
 * decides all their answers under every rule, so the gambler knows all that an honest shooter does.
 *
 * The gambler bets as if the odds of a hit were r times their true value. A hit multiplies the
 * wealth by r / (1 + p(r - 1)), and a miss by 1 / (1 + p(r - 1)). The mean of that factor is 1, so
 * the wealth is a martingale, and has mean 1 wherever the game stops. So has the average over the
 * choice of ship, which is the game's result. */
#pragma once

#include "game/layout.h"

enum { PEEKING_BETS = 7 }; /* the values of r */

/* Writes what each bet makes of a wealth of 1, which is above 0. */
void bet_on_hits(const Rules *rules, const Layout *layout, const uint8_t *cells, int count,
                 double *wealth);
