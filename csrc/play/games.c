#include "play/games.h"

#include <stddef.h>

#include "game/referee.h"

int play_game(Player *player, const Layout *layout, uint64_t seed, uint64_t game, uint8_t *cells) {
    Referee referee;
    referee_start(&referee, player->position.rules, layout);
    player_start(player, seed, game);
    int shots = 0;
    for (; !referee_all_sunk(&referee); shots++) {
        Cell cell = player_choose(player);
        if (!referee_allows(&referee, cell))
            return 0;
        player_record(player, referee_answer(&referee, cell));
        if (cells)
            cells[shots] = (uint8_t)cell;
    }
    return shots;
}

bool play_games(Player *player, const Placer *placer, uint64_t seed, uint64_t first, int count,
                uint16_t *shots, Moves *moves) {
    player_start_series(player);
    for (int i = 0; i < count; i++) {
        uint64_t game = first + (uint64_t)i;
        Layout layout = placer_deal(placer, seed, game);
        if (moves)
            moves[i].layout = layout;
        shots[i] = (uint16_t)play_game(player, &layout, seed, game, moves ? moves[i].cells : NULL);
        if (!shots[i])
            return false;
    }
    return true;
}
