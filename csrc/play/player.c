#include "play/player.h"

#include <stdlib.h>
#include <string.h>

const Option MISTAKES = {"mistakes", "chance of a random shot instead", .lowest = 0, .highest = 1,
                         .standard = 0};

Player *player_create(const Rules *rules, const Strategy *strategy, const double *options,
                      double mistakes, uint32_t memo_size) {
    assert(memo_size <= strategy->memo_size);
    Player *player = calloc(1, sizeof *player);
    if (!player)
        return NULL;
    player->strategy = strategy;
    player->mistakes = mistakes;
    memcpy(player->options, options, sizeof player->options);
    player->position.rules = rules;
    player->symmetry_count = symmetries_of(rules, player->symmetries);
    if (strategy->learning)
        player->symmetry_count = 1;
    if (!memo_init(&player->memo, memo_size) ||
        (strategy->create && !(player->state = strategy->create(rules, options)))) {
        player_destroy(player);
        return NULL;
    }
    player_start(player, 0, 0);
    return player;
}

void player_destroy(Player *player) {
    if (!player)
        return;
    if (player->state)
        player->strategy->destroy(player->state);
    memo_free(&player->memo);
    free(player);
}

void player_start(Player *player, uint64_t seed, uint64_t game) {
    player->rng = rng_for(seed, STREAM_STRATEGY, game);
    player->view = &player->symmetries[rng_below(&player->rng, player->symmetry_count)];
    position_start(&player->position, player->position.rules);
    memo_start(&player->memo);
    if (player->strategy->start_game)
        player->strategy->start_game(player->state);
}

static Turn turn_of(Player *player) {
    return (Turn){&player->position, player->options, &player->rng, player->state};
}

static Cell intended_cell(Player *player) {
    Cell cell = memo_recall(&player->memo);
    if (cell == NO_CELL) {
        Turn turn = turn_of(player);
        cell = player->strategy->choose(&turn);
        memo_store(&player->memo, cell);
    }
    return cell;
}

Cell player_choose(Player *player) {
    Cell cell = rng_chance(&player->rng, player->mistakes)
                    ? rng_cell(&player->rng, player->position.unshot)
                    : intended_cell(player);
    return player->view->undo[cell];
}

void player_record(Player *player, Shot shot) {
    position_record(&player->position, symmetry_apply(player->view, player->position.rules, shot));
    memo_follow(&player->memo, &player->position);
}

void player_start_series(Player *player) {
    if (player->strategy->learning)
        player->strategy->learning->start_series(player->state);
}

void player_end_duel(Player *player, const Layout *shown) {
    Turn turn = turn_of(player);
    if (player->strategy->learning)
        player->strategy->learning->end_duel(&turn, shown);
}

const float *player_belief(Player *player) {
    Turn turn = turn_of(player);
    return player->strategy->learning ? player->strategy->learning->belief(&turn) : NULL;
}
