#include "play/series.h"

static void write_cells(uint8_t *bytes, Bitboard cells) {
    for (int i = 0; i < BOARD_BITS / 8; i++)
        bytes[i] = (uint8_t)(cells[i / 8] >> i % 8 * 8);
}

static bool play_duel(const Side *sides, Firing firing, int opener, uint64_t game,
                      SideRecord *records) {
    Duel duel = {.seats = SEATS, .firing = firing, .turn = 1};
    for (int side = 0; side < SEATS; side++) {
        Layout layout = placer_deal(sides[side].placer, sides[side].seed, game);
        Referee *target = &duel.targets[side == opener];
        referee_start(target, sides[side].placer->rules, &layout);
        write_cells(records[side].fleet, target->unhit);
        player_start(sides[side].player, sides[side].seed, game);
    }
    while (!duel_won(&duel)) {
        int side = duel.seat ^ opener;
        Cell cell = player_choose(sides[side].player);
        if (!referee_allows(&duel.targets[duel.seat], cell))
            return false;
        player_record(sides[side].player, duel_fire(&duel, cell));
        if (records[side].shots++ < OPENING_SHOTS)
            records[side].opening[cell / 8] |= (uint8_t)(1 << cell % 8);
    }
    records[duel.seat ^ opener].won = true;
    records[duel.seat ^ opener].turns = (uint16_t)duel.turn;
    return true;
}

bool play_series(const Side *sides, Firing firing, int opener, uint64_t first_game, int duels,
                 SideRecord *records) {
    for (int duel = 0; duel < duels; duel++)
        if (!play_duel(sides, firing, (opener + duel) % SEATS, first_game + (uint64_t)duel,
                       records + SEATS * duel))
            return false;
    return true;
}
