#include "game/referee.h"

void referee_start(Referee *referee, const Rules *rules, const Layout *layout) {
    referee->rules = rules, referee->layout = *layout;
    referee->unhit = layout_cells(rules, layout);
    __builtin_memset(referee->on_cell, WATER, sizeof referee->on_cell);
    for (int i = 0, count = rules->ship_count; i < count; i++) {
        Placement ship = layout->ships[i];
        int length = rules->length[placement_size(ship)],
            step = rules->step[placement_direction(ship)];
        referee->cells_left[i] = (uint8_t)length;
        for (Cell cell = placement_bow(ship); length-- > 0; cell += step)
            referee->on_cell[cell] = (uint8_t)i;
    }
}

static Placement ship_at(const Rules *rules, const Placement *ships, Bitboard target) {
    int index = 0;
    for (int i = 1; i < rules->ship_count; i++)
        index += i * bb_any(rules->cells[ships[i]] & target);
    return ships[index];
}

Shot answer_shot(const Rules *rules, const Placement *ships, Bitboard unhit, Cell cell) {
    Bitboard target = bb_of(cell);
    if (!bb_any(unhit & target))
        return answer_miss(cell);
    Placement ship = ship_at(rules, ships, target);
    return answer_hit(rules, ship, !bb_any(rules->cells[ship] & unhit & ~target), cell);
}
