#include "play/player.h"

#include <string.h>

#include "base/memory.h"

extern const Strategy EXPERT, EXPERT_FOR_LIMIT;

const Option MISTAKES = {"mistakes", "chance of a random shot instead", .lowest = 0, .highest = 1,
                         .standard = 0};

Player *player_create(const Rules *rules, const Strategy *strategy, const double *options,
                      double mistakes, uint32_t memo_size) {
    assert(memo_size <= strategy->memo_size);
    Player *player = allocate_zeros(sizeof *player);
    if (!player)
        return NULL;
    if (rules->shot_limit && strategy == &EXPERT)
        strategy = &EXPERT_FOR_LIMIT;
    player->strategy = strategy;
    player->mistakes = mistakes, player->errs = mistakes > 0;
    memcpy(player->options, options, sizeof player->options);
    player->position.rules = rules;
    player->symmetry_count = symmetries_of(rules, player->symmetries);
    if (strategy->learning)
        player->symmetry_count = 1;
    if (strategy->keeps_a_pool && is_large_fleet(rules))
        memo_size = 0;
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
    release(player);
}

void player_start(Player *player, uint64_t seed, uint64_t game) {
    player->view = player_view_of(player, seed, game, &player->rng);
    position_start(&player->position, player->position.rules);
    memo_start(&player->memo);
    if (player->strategy->start_game)
        player->strategy->start_game(player->state);
}

Cell player_choose(Player *player) { return player->view->undo[player_choose_in_view(player)]; }

static void choose_one_by_one(Player *player, Salvo *salvo) {
    Bitboard unshot = player->position.unshot;
    Turn turn = turn_of(player);
    for (int i = 0; i < salvo->count; i++)
        player->position.unshot ^= bb_of(salvo->cells[i] = player->strategy->choose(&turn));
    player->position.unshot = unshot;
}

/* Each shot may go astray, to any cell that the others leave. */
static void err_in_salvo(Player *player, Salvo *salvo) {
    Bitboard others = player->position.unshot;
    for (int i = 0; i < salvo->count; i++)
        others &= ~bb_of(salvo->cells[i]);
    for (Cell *cell = salvo->cells; cell < salvo->cells + salvo->count; cell++)
        if (rng_chance(&player->rng, player->mistakes)) {
            others |= bb_of(*cell);
            others ^= bb_of(*cell = rng_cell(&player->rng, others));
        }
}

void player_choose_salvo_in_view(Player *player, Salvo *salvo) {
    assert(0 < salvo->count && salvo->count <= bb_count(player->position.unshot));
    if (salvo->count == 1) {
        salvo->cells[0] = player_choose_in_view(player);
        return;
    }
    Turn turn = turn_of(player);
    if (player->strategy->choose_salvo)
        player->strategy->choose_salvo(&turn, salvo);
    else
        choose_one_by_one(player, salvo);
    if (player->errs)
        err_in_salvo(player, salvo);
}

void player_choose_salvo(Player *player, Salvo *salvo) {
    player_choose_salvo_in_view(player, salvo);
    for (int i = 0; i < salvo->count; i++)
        salvo->cells[i] = player->view->undo[salvo->cells[i]];
}

void player_record(Player *player, Shot shot) {
    player_record_in_view(player, symmetry_apply(player->view, player->position.rules, shot));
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
