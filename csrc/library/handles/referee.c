/* A referee as a handle. */
#include "base/memory.h"
#include "library/handles/convert.h"
#include "library/handles/rules.h"

struct battlesim_referee {
    Handle handle;
    battlesim_rules *rules;
    Duel duel;
    Bitboard unshot[SEATS];
};

battlesim_status battlesim_referee_new(const battlesim_rules *rules,
                                       const battlesim_layout *target0,
                                       const battlesim_layout *target1,
                                       battlesim_referee **referee) {
    NEED_HANDLE(rules, RULES_HANDLE);
    NEED(target0);
    NEED(referee);
    int seats = target1 ? SEATS : 1;
    if (seats == 1 && rules->stated.firing.shots == ONE_FOR_EACH_SHIP)
        return fail(BATTLESIM_BAD_ARGUMENT, "`salvo` counts a player's own ships, so it needs two "
                                            "layouts; alone, use salvo:N");
    Layout layouts[SEATS];
    for (int seat = 0; seat < seats; seat++)
        TRY(take_layout(rules->tables, seat ? target1 : target0, &layouts[seat]));

    battlesim_referee *made = allocate_zeros(sizeof *made);
    if (!made)
        return out_of_memory();
    made->handle = (Handle){REFEREE_HANDLE, BOARD_BITS};
    made->rules = share_rules(rules);
    for (int seat = 0; seat < seats; seat++) {
        referee_start(&made->duel.targets[seat], rules->tables, &layouts[seat]);
        made->unshot[seat] = rules->tables->board;
    }
    duel_start(&made->duel, seats, rules->stated.firing);
    *referee = made;
    return BATTLESIM_OK;
}

void battlesim_referee_free(battlesim_referee *referee) {
    if (!is_handle(referee, REFEREE_HANDLE))
        return;
    battlesim_rules_free(referee->rules);
    release(referee);
}

battlesim_status battlesim_referee_turn(const battlesim_referee *referee, battlesim_turn *turn) {
    NEED_HANDLE(referee, REFEREE_HANDLE);
    NEED(turn);
    const Duel *duel = &referee->duel;
    bool won = duel_won(duel);
    *turn = (battlesim_turn){duel->seat, duel->turn, won ? 0 : duel->due, won};
    return BATTLESIM_OK;
}

battlesim_status battlesim_referee_fire(battlesim_referee *referee, int cell,
                                        battlesim_shot *shot) {
    NEED_HANDLE(referee, REFEREE_HANDLE);
    NEED(shot);
    const Rules *rules = referee->rules->tables;
    Bitboard *unshot = &referee->unshot[referee->duel.seat];
    if (duel_won(&referee->duel))
        return fail(BATTLESIM_OUT_OF_ORDER, "the game is already won");
    TRY(check_unshot(rules, *unshot, cell));
    *unshot ^= bb_of(cell);
    *shot = public_shot(rules, duel_fire(&referee->duel, cell));
    return BATTLESIM_OK;
}
