#include "game/referee.h"

void referee_start(Referee *referee, const Rules *rules, const Layout *layout) {
    *referee = (Referee){.rules = rules, .layout = *layout, .unshot = rules->board};
    for (int i = 0; i < rules->ship_count; i++)
        referee->unhit |= rules->cells[layout->ships[i]];
}

static Placement ship_at(const Referee *referee, Bitboard target) {
    const Rules *rules = referee->rules;
    int index = 0;
    for (int i = 1; i < rules->ship_count; i++)
        index += i * bb_any(rules->cells[referee->layout.ships[i]] & target);
    return referee->layout.ships[index];
}

Shot referee_answer(Referee *referee, Cell cell) {
    assert(referee_allows(referee, cell));
    const Rules *rules = referee->rules;
    Shot shot = {.cell = (uint16_t)cell, .answer = MISS, .ship = NO_PLACEMENT};
    Bitboard target = bb_of(cell);
    referee->unshot ^= target;
    if (!bb_any(referee->unhit & target))
        return shot;

    referee->unhit ^= target;
    Placement ship = ship_at(referee, target);
    if (rules->sunk == SUNK_SILENT || bb_any(rules->cells[ship] & referee->unhit)) {
        shot.answer = HIT;
        return shot;
    }
    shot.answer = SUNK;
    shot.size = (uint8_t)placement_size(ship);
    if (rules->sunk == SUNK_REVEAL)
        shot.ship = ship;
    return shot;
}
