/* Plays whole games: one player against the referee. */
#pragma once

#include "game/duel.h"
#include "game/moves.h"
#include "placers/placer.h"
#include "play/player.h"

/* The shots that the player takes to sink `layout` in game number `game`; 0 if one is illegal.
 * `cells` may be NULL. */
int play_game(Player *player, const Layout *layout, uint64_t seed, uint64_t game, uint8_t *cells);

typedef struct {
    Layout layout;
    uint64_t seed, number;
    int shot_count;
    uint8_t cells[BOARD_BITS];
} SoloGame;

/* The same, to set a game's shots. */
ALWAYS_INLINE bool play_solo(Player *player, SoloGame *game) {
    return (game->shot_count =
                play_game(player, &game->layout, game->seed, game->number, game->cells));
}

/* Starts the player's game, and a referee of `layout` as the player sees it. */
void start_in_view(Player *player, const Layout *layout, uint64_t seed, uint64_t game,
                   Referee *referee);

/* After that, the player fires until the fleet is sunk, or it has fired `most_shots` or missed
 * `most_misses` times. Both must be above zero. False if a shot is illegal. */
bool play_shots(Player *player, Referee *referee, int most_shots, int most_misses);

/* Writes the cells that the player has fired at, unless `cells` is NULL, and returns how many. */
int list_fired(const Player *player, uint8_t *cells);

/* In place of play_shots, the player fires the duel's next salvo, and hears the answers. Returns
 * how many cells were answered, and writes them to `fired`; 0 if one is illegal. */
int play_salvo(Player *player, Duel *duel, uint16_t *fired);

/* As play_game, with `salvo` shots in every turn. */
int play_salvos(Player *player, int salvo, const Layout *layout, uint64_t seed, uint64_t game);

/* Plays `count` games from number `first` on, each on its own layout, and writes their shot
 * counts, and their moves unless that is NULL. False if a shot is illegal, which is a fault in the
 * strategy. */
bool play_games(Player *player, const Placer *placer, uint64_t seed, uint64_t first, int count,
                uint16_t *shots, Moves *moves);
