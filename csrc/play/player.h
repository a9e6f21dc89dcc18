/* A strategy at the board: its options, its random stream and its view of the game.
 *
 * For each game the player sees the board through a random symmetry. A strategy can then break ties
 * in a fixed order without always firing the same sequence. */
#pragma once

#include "game/symmetry.h"
#include "play/memo.h"
#include "strategies/strategy.h"

/* The option that every built-in takes. */
extern const Option MISTAKES;

typedef struct {
    const Strategy *strategy;
    double options[MAX_OPTIONS];
    double mistakes;
    bool errs; /* whether `mistakes` is above zero */
    void *state;
    Memo memo;
    Rng rng;
    Position position; /* as seen through `view` */
    const Symmetry *view;
    int symmetry_count;
    Symmetry symmetries[MAX_SYMMETRIES];
} Player;

/* `options` holds MAX_OPTIONS values, each within its range. `memo_size` is the strategy's own, or
 * less. NULL when out of memory. */
Player *player_create(const Rules *rules, const Strategy *strategy, const double *options,
                      double mistakes, uint32_t memo_size);
void player_destroy(Player *player);

/* Makes the player forget its opponent. */
void player_start_series(Player *player);

void player_start(Player *player, uint64_t seed, uint64_t game);

/* There must be an unshot cell. */
Cell player_choose(Player *player);

/* Sets the cells. A salvo of one shot is the cell of player_choose. */
void player_choose_salvo(Player *player, Salvo *salvo);

void player_record(Player *player, Shot shot);

/* `shown` is the opponent's layout, or NULL. */
void player_end_duel(Player *player, const Layout *shown);

/* Each cell's chance of a hit as it sees it; NULL unless it learns. */
const float *player_belief(Player *player);

ALWAYS_INLINE bool player_has_shot(const Player *player, Cell cell) {
    return !bb_has(player->position.unshot, player->view->apply[cell]);
}

/* The view that it takes of a game. `rng` is set to its stream in that game from there on. */
ALWAYS_INLINE const Symmetry *player_view_of(const Player *player, uint64_t seed, uint64_t game,
                                             Rng *rng) {
    *rng = rng_for(seed, STREAM_STRATEGY, game);
    return &player->symmetries[rng_below(rng, player->symmetry_count)];
}

ALWAYS_INLINE Turn turn_of(Player *player) {
    return (Turn){&player->position, player->options, &player->rng, player->state};
}

/* As player_choose_salvo, player_choose and player_record, for a caller that has turned the layout
 * to its view. */
void player_choose_salvo_in_view(Player *player, Salvo *salvo);

ALWAYS_INLINE Cell player_choose_in_view(Player *player) {
    if (player->errs && rng_chance(&player->rng, player->mistakes))
        return rng_cell(&player->rng, player->position.unshot);
    Cell cell = memo_recall(&player->memo);
    if (cell == NO_CELL) {
        Turn turn = turn_of(player);
        memo_store(&player->memo, cell = player->strategy->choose(&turn));
    }
    return cell;
}

ALWAYS_INLINE void player_record_in_view(Player *player, Shot shot) {
    position_record(&player->position, shot);
    memo_follow(&player->memo, &player->position, shot);
}
