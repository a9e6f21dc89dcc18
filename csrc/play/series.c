#include "play/series.h"

#include <stddef.h>

#include "base/memory.h"
#include "play/sliced/hard.h"

/* One side's part in a duel. */
typedef struct {
    const Side *side;
    SoloGame *game; /* against the other's layout */
    bool is_whole;  /* whether that was played to its end, which may be past the duel's */
    Bitboard target;
    int shots, turns; /* in the duel; `turns` stays 0 unless it sinks the fleet */
} Seat;

static void start_seat(const Seat *seat, Referee *referee) {
    start_in_view(seat->side->player, &seat->game->layout, seat->game->seed, seat->game->number,
                  referee);
}

/* This and the next are false if a shot is illegal. */
static bool play_in_turns(Seat *seats, Firing firing) {
    Duel duel;
    for (int seat = 0; seat < SEATS; seat++)
        start_seat(&seats[seat], &duel.targets[seat]);
    duel_start(&duel, SEATS, firing);
    uint16_t fired[BOARD_BITS];
    while (!duel_won(&duel))
        if (!play_salvo(seats[duel.seat].side->player, &duel, fired))
            return false;
    for (int seat = 0; seat < SEATS; seat++) {
        seats[seat].shots = list_fired(seats[seat].side->player, seats[seat].game->cells);
        seats[seat].turns = referee_all_sunk(&duel.targets[seat]) ? duel.turn : 0;
    }
    return true;
}

static int turns_to_sink(const Seat *seat, int shots, bool again) {
    return again ? shots - bb_count(seat->target) + 1 : shots;
}

/* Cuts a whole game short after `turns`. */
static void stop_after(Seat *seat, int turns, bool again) {
    int all = seat->game->shot_count, needed = turns_to_sink(seat, all, again);
    seat->turns = needed <= turns ? needed : 0;
    seat->shots = needed <= turns ? all : again ? 0 : turns;
    while (again && !seat->turns && turns > 0)
        turns -= !bb_has(seat->target, seat->game->cells[seat->shots++]);
}

/* With one shot at a time, neither game depends on the other, and it is quicker to play them one
 * after the other. One seat's game must be whole, and the other's stops where that would win. */
static bool play_separately(Seat *seats, bool again) {
    int whole = !seats[0].is_whole;
    Seat *ahead = &seats[whole], *other = &seats[!whole];
    int turns = turns_to_sink(ahead, ahead->game->shot_count, again);
    int allowed = turns - !whole; /* the second seat must be quicker than the first */
    if (other->is_whole) {
        stop_after(other, allowed, again);
    } else {
        Referee referee;
        start_seat(other, &referee);
        if (allowed &&
            !play_shots(other->side->player, &referee, again ? BOARD_BITS : allowed, allowed))
            return false;
        other->shots = list_fired(other->side->player, other->game->cells);
        other->turns = referee_all_sunk(&referee) ? turns_to_sink(other, other->shots, again) : 0;
    }
    stop_after(ahead, other->turns ? other->turns - whole : turns, again);
    return true;
}

static void write_cells(uint8_t *bytes, Bitboard cells) {
    for (int i = 0; i < BOARD_BITS / 8; i++)
        bytes[i] = bb_byte(&cells, 8 * i);
}

static void end_duel(const Seat *seat, const Seat *other, bool shown, SideRecord *record,
                     Moves *moves) {
    const SoloGame *game = seat->game;
    write_cells(record->fleet, other->target);
    for (int i = 0; i < seat->shots && i < OPENING_SHOTS; i++)
        record->opening[game->cells[i] / 8] |= (uint8_t)(1 << game->cells[i] % 8);
    record->shots = (uint16_t)seat->shots, record->turns = (uint16_t)seat->turns;
    record->won = seat->turns && !other->turns;
    player_end_duel(seat->side->player, shown ? &game->layout : NULL);
    if (other->side->adaptive) {
        uint16_t cells[BOARD_BITS];
        for (int i = 0; i < seat->shots; i++)
            cells[i] = game->cells[i];
        adaptive_observe(other->side->adaptive, cells, seat->shots);
    }
    if (moves) {
        moves->layout = game->layout;
        memcpy(moves->cells, game->cells, (size_t)seat->shots);
    }
}

static bool is_separable(const Pairing *pairing) {
    return pairing->firing.shots == 1 && !pairing->sides[0].placer->rules->equal_turns;
}

/* The arrays are by side. */
static bool play_duel(const Pairing *pairing, int opener, SoloGame *const *games,
                      const bool *are_whole, SideRecord *records, Moves *moves) {
    Seat seats[SEATS];
    for (int side = 0; side < SEATS; side++) {
        const Side *other = &pairing->sides[!side];
        if (other->adaptive)
            games[side]->layout =
                adaptive_deal(other->adaptive, games[!side]->seed, games[side]->number);
        seats[side ^ opener] =
            (Seat){&pairing->sides[side], games[side], are_whole[side],
                   .target = layout_cells(other->placer->rules, &games[side]->layout)};
    }
    /* A player that keeps no state is quick and learns nothing, so it may play past the end. */
    Player *first = seats[0].side->player;
    if (is_separable(pairing) && !first->state && !seats[0].is_whole && !seats[1].is_whole &&
        !(seats[0].is_whole = play_solo(first, seats[0].game)))
        return false;
    if (!(seats[0].is_whole || seats[1].is_whole ? play_separately(seats, pairing->firing.again)
                                                 : play_in_turns(seats, pairing->firing)))
        return false;
    for (int side = 0; side < SEATS; side++)
        end_duel(&seats[side ^ opener], &seats[!side ^ opener], pairing->shown, &records[side],
                 moves ? &moves[side] : NULL);
    return true;
}

enum { DEALT_AT_ONCE = 128 };

/* Sets up one side's games of `count` duels, which are numbered through all the series. */
static void deal_games(const Pairing *pairing, int side, const Series *series, int64_t first,
                       int count, SoloGame *games) {
    const Side *other = &pairing->sides[!side];
    for (int done = 0, part; done < count; done += part) {
        const Series *own = &series[(first + done) / pairing->duels];
        int duel = (int)((first + done) % pairing->duels);
        part = count - done < pairing->duels - duel ? count - done : pairing->duels - duel;
        part = part < DEALT_AT_ONCE ? part : DEALT_AT_ONCE;
        uint64_t number = own->first_game + (uint64_t)duel;
        Layout layouts[DEALT_AT_ONCE];
        if (!other->adaptive)
            placer_deal_many(other->placer, own->seeds[!side], number, part, layouts);
        for (int i = 0; i < part; i++) {
            SoloGame *game = &games[done + i];
            game->seed = own->seeds[side], game->number = number + (uint64_t)i;
            if (!other->adaptive)
                game->layout = layouts[i];
        }
    }
}

/* A side that is `sliced` plays a batch of whole games before their duels. */
static bool play_batches(const Pairing *pairing, SlicedHard *const *sliced, const Series *series,
                         int64_t duels, SideRecord *records, Moves *moves) {
    SoloGame own_games[SEATS][DEALT_AT_ONCE];
    const bool are_whole[SEATS] = {sliced[0], sliced[1]};
    int listed = moves || pairing->firing.again ? BOARD_BITS : OPENING_SHOTS;
    for (int64_t done = 0; done < duels; done++) {
        int duel = (int)(done % pairing->duels);
        SoloGame *games[SEATS];
        for (int side = 0; side < SEATS; side++) {
            SoloGame *batch = sliced[side] ? sliced_hard_games(sliced[side]) : own_games[side];
            int size = sliced[side] ? SLICED_BATCH : DEALT_AT_ONCE, slot = (int)(done % size);
            if (slot == 0) {
                int count = duels - done < size ? (int)(duels - done) : size;
                deal_games(pairing, side, series, done, count, batch);
                if (sliced[side])
                    sliced_hard_play(sliced[side], count, listed);
            }
            if (duel == 0)
                player_start_series(pairing->sides[side].player);
            games[side] = &batch[slot];
        }
        if (!play_duel(pairing, (series[done / pairing->duels].opener + duel) % SEATS, games,
                       are_whole, records + SEATS * done, moves ? moves + SEATS * done : NULL))
            return false;
    }
    return true;
}

bool play_series(const Pairing *pairing, const Series *series, int count, SideRecord *records,
                 Moves *moves) {
    int64_t duels = (int64_t)count * pairing->duels;
    SlicedHard *sliced[SEATS] = {NULL, NULL};
    for (int side = 0; side < SEATS; side++) {
        assert(count <= 1 || !pairing->sides[side].adaptive);
        if (is_separable(pairing) && !pairing->sides[!side].adaptive)
            sliced[side] = sliced_hard_create(pairing->sides[side].player, duels);
    }
    bool legal = play_batches(pairing, sliced, series, duels, records, moves);
    release(sliced[0]), release(sliced[1]);
    return legal;
}
