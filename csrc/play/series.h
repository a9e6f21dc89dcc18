/* Plays series of live duels between two built-ins, each of which hides its own fleet. */
#pragma once

#include "game/duel.h"
#include "game/moves.h"
#include "learning/adaptive_placer.h"
#include "play/player.h"

enum { OPENING_SHOTS = 10, CELL_SET_BYTES = 32 };

/* One side of one duel. simcli/players/series.py has the same fields. */
typedef struct {
    uint8_t fleet[CELL_SET_BYTES];   /* where it hid, a bit for each cell */
    uint8_t opening[CELL_SET_BYTES]; /* where its first shots fell */
    uint16_t shots, turns;           /* only a winner has turns, or both sides of a draw */
    uint8_t fault, won;
} SideRecord;

typedef struct {
    Player *player;
    const Placer *placer;
    AdaptivePlacer
        *adaptive; /* or NULL. It hides in place of the placer, and must have seen nothing */
} Side;

/* Duel d is game `first_game + d` of each side's seed, and side `(opener + d) % 2` fires first. */
typedef struct {
    uint64_t seeds[SEATS], first_game;
    int opener;
} Series;

typedef struct {
    Side sides[SEATS];
    Firing firing;
    bool shown; /* whether each side sees the other's layout after a duel */
    int duels;  /* in a series */
} Pairing;

/* Plays `count` series, or one if a side has an adaptive placer. `records` is [series][duel][side],
 * and starts as zeros. `moves` is alike, or NULL. False if a strategy fires an illegal shot. */
bool play_series(const Pairing *pairing, const Series *series, int count, SideRecord *records,
                 Moves *moves);
