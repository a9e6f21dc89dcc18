/* A quicker way to play many games of `hard` at the classic fleet. The shots are the same.
 *
 * A shot of `hard` is one long chain of dependent instructions, with branches that cannot be
 * predicted. This has neither: it plays hundreds of games side by side, a bit of a vector each.
 * Like any strategy, it goes only by the referee's answers. */
#pragma once

#include "play/games.h"

enum { SLICED_BATCH = 4096 };

typedef struct SlicedHard SlicedHard;

/* NULL unless it can play this player's games, `games` are enough to gain by it, and there is the
 * memory. Free it with `release`. */
SlicedHard *sliced_hard_create(Player *player, int64_t games);

/* Room for SLICED_BATCH games. */
SoloGame *sliced_hard_games(SlicedHard *hard);

/* Plays the first `count` of those. Of each one's cells, only the first `listed` need be set. */
void sliced_hard_play(SlicedHard *hard, int count, int listed);
