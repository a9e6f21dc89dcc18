#include "game/referee.h"

void referee_start(Referee *referee, const Rules *rules, const Layout *layout) {
    *referee = (Referee){.rules = rules, .layout = *layout, .unshot = rules->board};
    for (int i = 0; i < rules->ship_count; i++)
        referee->unhit |= rules->cells[layout->ships[i]];
}

static Placement ship_at(const Rules *rules, const Placement *ships, Bitboard target) {
    int index = 0;
    for (int i = 1; i < rules->ship_count; i++)
        index += i * bb_any(rules->cells[ships[i]] & target);
    return ships[index];
}

Shot answer_shot(const Rules *rules, const Placement *ships, Bitboard unhit, Cell cell) {
    Shot shot = {.cell = (uint16_t)cell, .answer = MISS, .ship = NO_PLACEMENT};
    Bitboard target = bb_of(cell);
    if (!bb_any(unhit & target))
        return shot;

    Placement ship = ship_at(rules, ships, target);
    if (rules->sunk == SUNK_SILENT || bb_any(rules->cells[ship] & unhit & ~target)) {
        shot.answer = HIT;
        return shot;
    }
    shot.answer = SUNK;
    shot.size = (uint8_t)placement_size(ship);
    if (rules->sunk == SUNK_REVEAL)
        shot.ship = ship;
    return shot;
}

Shot referee_answer(Referee *referee, Cell cell) {
    assert(referee_allows(referee, cell));
    Shot shot = answer_shot(referee->rules, referee->layout.ships, referee->unhit, cell);
    referee->unshot &= ~bb_of(cell);
    referee->unhit &= ~bb_of(cell);
    return shot;
}
