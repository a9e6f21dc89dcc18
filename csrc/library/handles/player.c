/* A player as a handle: the engine's player, with a placer and a checked log of its shots. */
#include "play/player.h"

#include "base/memory.h"
#include "learning/habit.h"
#include "library/handles/convert.h"
#include "library/handles/position.h"
#include "library/handles/spec.h"

struct battlesim_player {
    Handle handle;
    battlesim_rules *rules;
    Player *shooter;
    Hider hider;
    uint64_t seed, game;

    bool over, placed;
    Log log; /* the shooter's own position is seen through a symmetry */
    Bitboard not_fired_on;
    int incoming_count;
    uint16_t incoming[BOARD_BITS];
};

static battlesim_status study_prior(battlesim_player *player, PlacerChoice choice) {
    if (!choice.heuristic && !choice.weighting)
        return BATTLESIM_OK;
    Hider prior = {.choice = choice};
    battlesim_status status = hider_prepare(&prior, player->rules);
    if (!status)
        player->shooter->strategy->learning->expect(player->shooter->state, &prior.placer);
    hider_free(&prior);
    return status;
}

battlesim_status battlesim_player_new(const battlesim_rules *rules, const char *spec, uint64_t seed,
                                      battlesim_player **player) {
    NEED_HANDLE(rules, RULES_HANDLE);
    NEED(spec);
    NEED(player);
    Spec read;
    TRY(read_spec(spec, &read));
    battlesim_player *made = allocate_zeros(sizeof *made);
    if (!made)
        return out_of_memory();
    made->handle = (Handle){PLAYER_HANDLE, BOARD_BITS};
    made->rules = share_rules(rules);
    made->hider.choice = read.placer;
    made->seed = seed;
    /* A memo changes no shot, and pays for its memory only over thousands of games. */
    made->shooter = player_create(rules->tables, read.strategy, read.options, read.mistakes, 0);
    battlesim_status status = made->shooter ? study_prior(made, read.prior) : out_of_memory();
    if (status) {
        battlesim_player_free(made);
        return status;
    }
    *player = made;
    return battlesim_player_start(made, 0, NULL);
}

void battlesim_player_free(battlesim_player *player) {
    if (!is_handle(player, PLAYER_HANDLE))
        return;
    player_destroy(player->shooter);
    hider_free(&player->hider);
    battlesim_rules_free(player->rules);
    release(player);
}

battlesim_status battlesim_player_start(battlesim_player *player, uint64_t game,
                                        const battlesim_position *from) {
    NEED_HANDLE(player, PLAYER_HANDLE);
    if (from) {
        NEED_HANDLE(from, POSITION_HANDLE);
        if (from->rules != player->rules)
            return fail(BATTLESIM_BAD_ARGUMENT, "the position was made from other rules");
        player->log = from->log;
    } else {
        log_start(&player->log, player->rules->tables);
    }
    player->game = game;
    player->over = player->placed = false;
    player->not_fired_on = player->rules->tables->board;
    player->incoming_count = 0;
    player_start(player->shooter, player->seed, game);
    for (int i = 0; i < player->log.position.shot_count; i++)
        player_record(player->shooter, player->log.position.shots[i]);
    return BATTLESIM_OK;
}

static battlesim_status check_playing(const battlesim_player *player) {
    NEED_HANDLE(player, PLAYER_HANDLE);
    if (player->over)
        return fail(BATTLESIM_OUT_OF_ORDER, "the game has had its result; start another");
    return BATTLESIM_OK;
}

battlesim_status battlesim_player_place(battlesim_player *player, battlesim_layout *layout) {
    TRY(check_playing(player));
    NEED(layout);
    TRY(hider_prepare(&player->hider, player->rules));
    const Rules *rules = player->rules->tables;
    Layout dealt = hider_deal(&player->hider, player->seed, player->game);
    *layout = public_layout(rules, dealt.ships, rules->ship_count);
    player->placed = true;
    return BATTLESIM_OK;
}

battlesim_status battlesim_player_shoot(battlesim_player *player, int count, int *cells) {
    TRY(check_playing(player));
    NEED(cells);
    int unshot = bb_count(player->log.position.unshot);
    if (log_is_finished(&player->log))
        return fail(BATTLESIM_OUT_OF_ORDER, "every ship is already sunk");
    if (count < 1 || count > unshot)
        return fail(BATTLESIM_BAD_ARGUMENT, "it can fire 1 to %d shots, not %d", unshot, count);
    bool disarms = player->rules->stated.firing.shots == ONE_FOR_EACH_SHIP;
    Salvo salvo = {.count = count, .disarms = disarms};
    player_choose_salvo(player->shooter, &salvo);
    memcpy(cells, salvo.cells, (size_t)count * sizeof *cells);
    return BATTLESIM_OK;
}

battlesim_status battlesim_player_record(battlesim_player *player, const battlesim_shot *shot) {
    TRY(check_playing(player));
    NEED(shot);
    TRY(log_record(&player->log, shot));
    player_record(player->shooter, *position_last_shot(&player->log.position));
    return BATTLESIM_OK;
}

battlesim_status battlesim_player_incoming(battlesim_player *player, int cell) {
    TRY(check_playing(player));
    TRY(check_unshot(player->rules->tables, player->not_fired_on, cell));
    player->not_fired_on ^= bb_of(cell);
    player->incoming[player->incoming_count++] = (uint16_t)cell;
    return BATTLESIM_OK;
}

battlesim_status battlesim_player_result(battlesim_player *player, int won,
                                         const battlesim_layout *shown) {
    TRY(check_playing(player));
    if (won != 0 && won != 1)
        return fail(BATTLESIM_BAD_ARGUMENT, "`won` is 0 or 1, not %d", won);
    Layout layout;
    if (shown) {
        TRY(take_layout(player->rules->tables, shown, &layout));
        TRY(log_check_layout(&player->log, &layout));
    }
    player_end_duel(player->shooter, shown ? &layout : NULL);
    if (player->placed && player->hider.adaptive)
        adaptive_observe(player->hider.adaptive, player->incoming, player->incoming_count);
    player->over = true;
    return BATTLESIM_OK;
}

battlesim_status battlesim_player_belief(battlesim_player *player, battlesim_odds *odds) {
    TRY(check_playing(player));
    NEED(odds);
    const Position *position = &player->log.position;
    const float *chances = player_belief(player->shooter);
    if (!chances)
        return find_public_odds(position, BATTLESIM_QUICK, odds);
    *odds = (battlesim_odds){.exact = false};
    for (Cell cell = 0; cell < position->rules->cell_count; cell++)
        odds->chances[cell] = bb_has(position->unshot, cell) ? smaller(chances[cell], 1)
                                                             : bb_has(position->hits, cell);
    return BATTLESIM_OK;
}

battlesim_status battlesim_player_findings(const battlesim_player *player,
                                           battlesim_findings *findings) {
    NEED_HANDLE(player, PLAYER_HANDLE);
    NEED(findings);
    const Learning *learning = player->shooter->strategy->learning;
    *findings = (battlesim_findings){0};
    if (learning) {
        Findings found = learning->findings(player->shooter->state);
        Habit habit = plainest_habit(&found);
        *findings = (battlesim_findings){found.duels, habit.name, habit.noticed};
    }
    return BATTLESIM_OK;
}
