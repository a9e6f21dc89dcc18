#include "game/moves.h"

#include "game/referee.h"

static bool is_whole_fleet(const Rules *rules, const Layout *layout) {
    int placed[MAX_SIZES] = {0};
    Bitboard denied = NO_CELLS;
    for (int i = 0; i < rules->ship_count; i++) {
        Placement ship = layout->ships[i];
        int size = placement_size(ship);
        if (placed[size]++ == rules->ships_of[size] || bb_any(denied & rules->cells[ship]))
            return false;
        denied |= rules->halo[ship];
    }
    return true;
}

bool moves_retell(const Rules *rules, const Layout *layout, const uint8_t *cells, int count,
                  Told *told) {
    if (!is_whole_fleet(rules, layout))
        return false;
    Referee referee;
    referee_start(&referee, rules, layout);
    for (int i = 0; i < count; i++) {
        if (referee_all_sunk(&referee) || !referee_allows(&referee, cells[i]))
            return false;
        Shot shot = referee_answer(&referee, cells[i]);
        told[i] = (Told){cells[i], shot.answer, (uint8_t)shot_length(rules, shot)};
    }
    return true;
}
