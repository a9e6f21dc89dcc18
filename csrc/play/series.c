#include "play/series.h"

#include <stddef.h>

#include "play/games.h"

static void write_cells(uint8_t *bytes, Bitboard cells) {
    for (int i = 0; i < BOARD_BITS / 8; i++)
        bytes[i] = (uint8_t)(cells[i / 8] >> i % 8 * 8);
}

__attribute__((flatten)) static bool play_duel(const Side *sides, Firing firing, bool shown,
                                               int opener, uint64_t game, SideRecord *records,
                                               Moves *moves) {
    Duel duel;
    Layout targets[SEATS]; /* by the side that fires at them */
    for (int side = 0; side < SEATS; side++) {
        const Side *own = &sides[side], *other = &sides[!side];
        Layout *layout = &targets[!side];
        *layout = own->adaptive ? adaptive_deal(own->adaptive, own->seed, game)
                                : placer_deal(own->placer, own->seed, game);
        write_cells(records[side].fleet, layout_cells(own->placer->rules, layout));
        start_in_view(other->player, layout, other->seed, game, &duel.targets[side == opener]);
    }
    duel_start(&duel, SEATS, firing);
    uint16_t cells[SEATS][BOARD_BITS];
    while (!duel_won(&duel)) {
        int side = duel.seat ^ opener;
        int fired = play_salvo(sides[side].player, &duel, cells[side] + records[side].shots);
        if (!fired)
            return false;
        records[side].shots += (uint16_t)fired;
    }
    records[duel.seat ^ opener].won = true;
    records[duel.seat ^ opener].turns = (uint16_t)duel.turn;
    for (int side = 0; side < SEATS; side++) {
        for (int i = 0; i < records[side].shots && i < OPENING_SHOTS; i++)
            records[side].opening[cells[side][i] / 8] |= (uint8_t)(1 << cells[side][i] % 8);
        player_end_duel(sides[side].player, shown ? &targets[side] : NULL);
        if (sides[side].adaptive)
            adaptive_observe(sides[side].adaptive, cells[!side], records[!side].shots);
        if (moves) {
            moves[side].layout = targets[side];
            for (int i = 0; i < records[side].shots; i++)
                moves[side].cells[i] = (uint8_t)cells[side][i];
        }
    }
    return true;
}

bool play_series(const Side *sides, Firing firing, bool shown, int opener, uint64_t first_game,
                 int duels, SideRecord *records, Moves *moves) {
    for (int side = 0; side < SEATS; side++)
        player_start_series(sides[side].player);
    for (int duel = 0; duel < duels; duel++)
        if (!play_duel(sides, firing, shown, (opener + duel) % SEATS, first_game + (uint64_t)duel,
                       records + SEATS * duel, moves ? moves + SEATS * duel : NULL))
            return false;
    return true;
}
