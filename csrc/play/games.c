#include "play/games.h"

#include <stddef.h>

#include "base/memory.h"
#include "play/sliced/hard.h"

void start_in_view(Player *player, const Layout *layout, uint64_t seed, uint64_t game,
                   Referee *referee) {
    const Rules *rules = player->position.rules;
    player_start(player, seed, game);
    Layout turned = symmetry_move_all(player->view, rules, layout->ships);
    referee_start(referee, rules, &turned);
}

/* Flattening records a hit without a call, which makes `hard` faster. */
__attribute__((flatten)) bool play_shots(Player *player, Referee *referee, int most_shots,
                                         int most_misses) {
    for (bool over = false; !over;) {
        Cell cell = player_choose_in_view(player);
        if (!referee_allows(referee, cell))
            return false;
        /* A miss has a copy of the code to itself, which is shorter. */
        Shot shot = referee_answer(referee, cell);
        if (shot.answer == MISS) {
            player_record_in_view(player, answer_miss(cell));
            over = --most_misses == 0;
        } else {
            player_record_in_view(player, shot);
            over = referee_all_sunk(referee);
        }
        over |= --most_shots == 0;
    }
    return true;
}

int list_fired(const Player *player, uint8_t *cells) {
    for (int shot = 0; cells && shot < player->position.shot_count; shot++)
        cells[shot] = player->view->undo[player->position.shots[shot].cell];
    return player->position.shot_count;
}

int play_game(Player *player, const Layout *layout, uint64_t seed, uint64_t game, uint8_t *cells) {
    Referee referee;
    start_in_view(player, layout, seed, game, &referee);
    if (!play_shots(player, &referee, BOARD_BITS, BOARD_BITS))
        return 0;
    return list_fired(player, cells);
}

int play_salvo(Player *player, Duel *duel, uint16_t *fired) {
    Salvo salvo;
    salvo.count = duel->due, salvo.disarms = duel->firing.shots == ONE_FOR_EACH_SHIP;
    player_choose_salvo_in_view(player, &salvo);
    const Referee *target = &duel->targets[duel->seat];
    int count = 0;
    for (; count < salvo.count && !referee_all_sunk(target); count++) {
        Cell cell = salvo.cells[count];
        if (!referee_allows(target, cell))
            return 0;
        player_record_in_view(player, duel_fire(duel, cell));
        fired[count] = player->view->undo[cell];
    }
    return count;
}

int play_salvos(Player *player, int salvo, const Layout *layout, uint64_t seed, uint64_t game) {
    Duel duel;
    start_in_view(player, layout, seed, game, duel.targets);
    duel_start(&duel, 1, (Firing){.shots = salvo});
    uint16_t fired[BOARD_BITS];
    while (!duel_won(&duel))
        if (!play_salvo(player, &duel, fired))
            return 0;
    return player->position.shot_count;
}

static void play_sliced(SlicedHard *hard, const Placer *placer, uint64_t seed, uint64_t first,
                        int count, uint16_t *shots, Moves *moves) {
    SoloGame *games = sliced_hard_games(hard);
    for (int done = 0, batch; done < count; done += batch) {
        batch = count - done < SLICED_BATCH ? count - done : SLICED_BATCH;
        for (int i = 0; i < batch; i++) {
            games[i].seed = seed, games[i].number = first + (uint64_t)(done + i);
            games[i].layout = placer_deal(placer, seed, games[i].number);
        }
        sliced_hard_play(hard, batch, moves ? BOARD_BITS : 0);
        for (int i = 0; i < batch; i++) {
            shots[done + i] = (uint16_t)games[i].shot_count;
            if (moves) {
                moves[done + i].layout = games[i].layout;
                memcpy(moves[done + i].cells, games[i].cells, (size_t)games[i].shot_count);
            }
        }
    }
}

bool play_games(Player *player, const Placer *placer, uint64_t seed, uint64_t first, int count,
                uint16_t *shots, Moves *moves) {
    SlicedHard *hard = sliced_hard_create(player, count);
    if (hard) {
        play_sliced(hard, placer, seed, first, count, shots, moves);
        release(hard);
        return true;
    }
    enum { DEALT_AT_ONCE = 1024 };
    Layout layouts[DEALT_AT_ONCE];
    player_start_series(player);
    for (int i = 0; i < count; i++) {
        uint64_t game = first + (uint64_t)i;
        if (i % DEALT_AT_ONCE == 0)
            placer_deal_many(placer, seed, game,
                             count - i < DEALT_AT_ONCE ? count - i : DEALT_AT_ONCE, layouts);
        const Layout *layout = &layouts[i % DEALT_AT_ONCE];
        if (moves)
            moves[i].layout = *layout;
        shots[i] = (uint16_t)play_game(player, layout, seed, game, moves ? moves[i].cells : NULL);
        if (!shots[i])
            return false;
    }
    return true;
}
