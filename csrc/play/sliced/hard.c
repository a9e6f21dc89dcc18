#include "play/sliced/hard.h"

#include <stddef.h>

#include "base/memory.h"
#include "play/sliced/density.h"
#include "play/sliced/referee.h"

extern const Strategy HARD;

/* A step takes as long with any number of games in play. */
enum { FEWEST_GAMES = SLICE_LANES / 4 + 64, FEWEST_IN_PLAY = 3 };

typedef struct {
    SoloGame *game;
    const Symmetry *view;
    Layout layout; /* as seen through that */
} SlicedLane;

struct SlicedHard {
    SlicedDensity density;
    SlicedReferee referee;
    SlicedAnswers answers;
    Slice shot_counts[8];   /* in binary, without the step's own */
    Slice in_play, listing; /* the latter have cells still to be listed */
    Player *player;
    const Rules *rules;
    SlicedLane lanes[SLICE_LANES];
    SoloGame games[SLICED_BATCH];
};

static bool has_classic_fleet(const Rules *rules) {
    bool classic = rules->ship_count == SLICED_SHIPS && rules->ships_of[TWIN_SIZE] == 2;
    EACH_SLICED_SIZE (size)
        classic &= rules->length[size] == SLICED_LENGTH(size);
    return classic;
}

SlicedHard *sliced_hard_create(Player *player, int64_t games) {
    const Rules *rules = player->position.rules;
    if (player->strategy != &HARD || player->errs || games < FEWEST_GAMES ||
        !has_classic_fleet(rules) || rules->sunk == SUNK_SILENT || rules->sunk == SUNK_UNNAMED)
        return NULL;
    SlicedHard *hard = allocate(sizeof *hard);
    if (hard) {
        memset(hard, 0, offsetof(SlicedHard, player));
        hard->player = player, hard->rules = rules;
    }
    return hard;
}

SoloGame *sliced_hard_games(SlicedHard *hard) { return hard->games; }

/* Starts `count` games in free lanes, and returns those. */
static Slice start_games(SlicedHard *hard, SoloGame *games, int count) {
    Slice started = NO_LANES;
    uint16_t free[SLICE_LANES];
    if (count)
        slice_list(~hard->in_play, free);
    for (int i = 0; i < count; i++) {
        SlicedLane *lane = &hard->lanes[free[i]];
        SoloGame *game = lane->game = &games[i];
        game->shot_count = 0;
        lane->view = player_view_of(hard->player, game->seed, game->number, &(Rng){0});
        lane->layout = symmetry_move_all(lane->view, hard->rules, game->layout.ships);
        sliced_referee_set(&hard->referee, hard->rules, free[i], &lane->layout, true);
        slice_set(&started, free[i], true);
    }
    hard->in_play |= started, hard->listing |= started;
    for (int bit = 0; bit < 8; bit++)
        hard->shot_counts[bit] &= ~started;
    return started;
}

/* Adds each lane's shot to its game's cells, until that has `most`. */
static void list_shots(SlicedHard *hard, int most) {
    enum { GROUP_BITS = 2 };
    Slice bits[8] = {NO_LANES}, cells[8];
    for (Cell group = 0; group < hard->rules->cell_count; group += 1 << GROUP_BITS) {
        const Slice *own = hard->density.shots + group;
        Slice odd = own[1] | own[3], high = own[2] | own[3];
        bits[0] |= odd, bits[1] |= high;
        FOR_UNROLLED (int bit = GROUP_BITS; bit < 8; bit++)
            bits[bit] |= (own[0] | odd | high) & -(uint64_t)(group >> bit & 1);
    }
    slices_to_bytes(bits, cells);
    uint16_t list[SLICE_LANES];
    for (int i = slice_list(hard->density.firing & hard->listing, list); i-- > 0;) {
        const SlicedLane *lane = &hard->lanes[list[i]];
        lane->game->cells[lane->game->shot_count++] = lane->view->undo[slice_byte(cells, list[i])];
    }
    Slice has_all = hard->density.firing;
    for (int bit = 0; bit < 8; bit++)
        has_all &= (most - 1) >> bit & 1 ? hard->shot_counts[bit] : ~NO_LANES;
    hard->listing &= ~has_all;
}

/* Frees these lanes, and returns how many they are. A game `given_up` is played in the usual way.
 */
static int finish_games(SlicedHard *hard, Slice won, Slice given_up) {
    Slice counts[8];
    slices_to_bytes(hard->shot_counts, counts);
    uint16_t list[SLICE_LANES];
    int count = slice_list(won | given_up, list);
    for (int i = 0; i < count; i++) {
        const SlicedLane *lane = &hard->lanes[list[i]];
        lane->game->shot_count = slice_byte(counts, list[i]) + 1;
        if (!slice_has(&won, list[i])) {
            sliced_referee_set(&hard->referee, hard->rules, list[i], &lane->layout, false);
            play_solo(hard->player, lane->game);
        }
    }
    hard->in_play &= ~(won | given_up), hard->listing &= hard->in_play;
    return count;
}

void sliced_hard_play(SlicedHard *hard, int count, int listed) {
    const Rules *rules = hard->rules;
    for (int begun = 0, finished = 0; begun < count || count - finished >= FEWEST_IN_PLAY;) {
        int free = SLICE_LANES - (begun - finished),
            starting = count - begun < free ? count - begun : free;
        Slice started = start_games(hard, hard->games + begun, starting);
        begun += starting;
        sliced_density_step(&hard->density, rules, &hard->answers, started);
        if (listed)
            list_shots(hard, listed);
        Slice won = sliced_referee_answer(&hard->referee, rules, hard->density.shots, started,
                                          &hard->answers);
        Slice doubts = sliced_density_doubts(&hard->density, rules, &hard->answers);
        finished += finish_games(hard, won, doubts & hard->in_play);
        Slice carry = hard->density.firing;
        for (int bit = 0; bit < 8; bit++)
            carry = slice_add_one(&hard->shot_counts[bit], carry);
    }
    finish_games(hard, NO_LANES, hard->in_play);
}
