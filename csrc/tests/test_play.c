#include <string.h>

#include "base/memory.h"
#include "learning/opponent_model.h"
#include "play/episodes.h"
#include "play/games.h"
#include "play/rows.h"
#include "play/series.h"
#include "play/sliced/hard.h"
#include "tests/check.h"

static void check_games(const Placer *placer, const Strategy *strategy, double mistakes) {
    enum { GAMES = 2, TINY_MEMO = 20 };
    const Rules *rules = placer->rules;
    double options[MAX_OPTIONS];
    for (int i = 0; i < MAX_OPTIONS; i++)
        options[i] = strategy->options[i].standard < 100 ? strategy->options[i].standard : 100;
    if (strategy->options[0].whole && mistakes > 0)
        options[0] = 2; /* a tiny pool, or an effort that plays shots out */
    Player *player =
        player_create(rules, strategy, options, mistakes, strategy->memo_size ? TINY_MEMO : 0);
    uint16_t shots[GAMES];
    Moves moves[GAMES];
    Told told[BOARD_BITS];
    CHECK(play_games(player, placer, 5, 0, GAMES, shots, moves));
    for (int game = 0; game < GAMES; game++) {
        CHECK(rules->ship_cells <= shots[game] && shots[game] <= rules->cell_count);
        CHECK(moves_retell(rules, &moves[game].layout, moves[game].cells, shots[game], told));
        CHECK(told[shots[game] - 1].answer != MISS);
    }
    const int salvos[] = {2, 5, rules->cell_count / 3 + 1};
    for (int i = 0; i < 3; i++)
        CHECK(play_salvos(player, salvos[i], &moves[0].layout, 5, 0) >= rules->ship_cells);
    player_destroy(player);
}

void test_every_strategy_finishes(void) {
    Rng rng = rng_for(5, STREAM_LAYOUT, 0);
    for (int round = 0; round < 20; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, round % 4 ? 5 : MAX_SHIPS);
        for (int i = 0; STRATEGIES[i]; i++)
            check_games(&placer, STRATEGIES[i], round % 3 ? 0 : 0.3);
        close_sea(&placer);
    }
}

/* The observation has just the room that it needs, so that the sanitisers see any write beyond
 * it. */
void test_episodes_end(void) {
    Rng rng = rng_for(16, STREAM_LAYOUT, 0);
    for (int round = 0; round < 20; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, 8);
        int cells = placer.rules->cell_count;
        Episode episode = {.placer = &placer,
                           .observation = allocate((size_t)(OBSERVATION_PLANES * cells)),
                           .unshot = allocate((size_t)cells)};
        episode_begin(&episode);
        while (episode_step(&episode, rng_cell(&rng, episode.position.unshot)) == EPISODE_GOING) {
        }
        CHECK(episode.stage == EPISODE_WON);
        CHECK(episode_step(&episode, 0) == EPISODE_BEGUN &&
              !memchr(episode.unshot, 0, (size_t)cells));
        while (episode_step(&episode, 0) == EPISODE_GOING) {
        }
        CHECK(episode.stage == EPISODE_WON ? placer.rules->ship_cells == 1
                                           : episode.steps == cells);
        release(episode.observation);
        release(episode.unshot);
        close_sea(&placer);
    }
}

void test_rows(void) {
    const int64_t numbers[] = {-INT64_MAX, BLANK_FIELD, 7, 100}, first = 0, length = 3;
    const char label[LABEL_ALIGNMENT] = "a b";
    Column columns[] = {
        {.values = &first, .labels = label, .lengths = &length, .width = sizeof label},
        {.values = numbers, .group_stride = 2, .row_stride = 1},
        {.values = numbers, .group_stride = 2, .decimals = 4},
    };
    const char expected[] = "a b,-9223372036854775807,-922337203685477.5807\n"
                            "a b,,-922337203685477.5807\na b,7,0.0007\na b,100,0.0007\n";
    char *text = allocate(4 * (sizeof label + 1 + 2 * MAX_NUMBER_FIELD));
    CHECK(format_rows(columns, 3, 2, 2, text) == strlen(expected));
    CHECK(memcmp(text, expected, strlen(expected)) == 0);
    release(text);
}

/* Plays a duel again shot by shot, from the two sides' solo games. */
static void check_duel(const Pairing *pairing, const Series *series, int number,
                       const SideRecord *records, const Moves *moves) {
    int opener = (series->opener + number) % SEATS;
    uint64_t game = series->first_game + (uint64_t)number;
    Duel duel;
    uint8_t cells[SEATS][BOARD_BITS];
    for (int side = 0; side < SEATS; side++) {
        const Placer *placer = pairing->sides[!side].placer;
        Layout layout = placer_deal(placer, series->seeds[!side], game);
        CHECK(play_game(pairing->sides[side].player, &layout, series->seeds[side], game,
                        cells[side]));
        referee_start(&duel.targets[side ^ opener], placer->rules, &layout);
    }
    duel_start(&duel, SEATS, pairing->firing);
    SideRecord expected[SEATS] = {0};
    while (!duel_won(&duel)) {
        SideRecord *own = &expected[duel.seat ^ opener];
        uint8_t cell = cells[duel.seat ^ opener][own->shots];
        own->opening[cell / 8] |= (uint8_t)((own->shots++ < OPENING_SHOTS) << cell % 8);
        duel_fire(&duel, cell);
    }
    for (int side = 0; side < SEATS; side++) {
        bool won = side == (duel.seat ^ opener);
        CHECK(records[side].won == won && records[side].turns == (won ? duel.turn : 0));
        CHECK(records[side].shots == expected[side].shots);
        CHECK(!memcmp(records[side].opening, expected[side].opening, CELL_SET_BYTES));
        CHECK(!moves || !memcmp(moves[side].cells, cells[side], records[side].shots));
    }
}

static void check_series(const Placer *placer, const Strategy *one, const Strategy *other,
                         int round, int duels, Rng *rng) {
    enum { SERIES = 3 };
    Pairing pairing = {.firing = {1, round % 2}, .shown = true, .duels = duels};
    for (int side = 0; side < SEATS; side++)
        pairing.sides[side] =
            (Side){player_create(placer->rules, side ? other : one, (double[MAX_OPTIONS]){0}, 0, 0),
                   placer, NULL};
    Series series[SERIES];
    for (int i = 0; i < SERIES; i++)
        series[i] = (Series){{rng_next(rng), rng_next(rng)}, (uint64_t)(40 * i), i % 2};
    size_t sides = (size_t)(SERIES * duels * SEATS);
    SideRecord *records = allocate_zeros(sides * sizeof *records);
    Moves *moves = round / 2 % 2 ? allocate(sides * sizeof *moves) : NULL;
    CHECK(play_series(&pairing, series, SERIES, records, moves));
    for (int i = 0; i < SERIES * duels; i++)
        check_duel(&pairing, &series[i / duels], i % duels, records + SEATS * i,
                   moves ? moves + SEATS * i : NULL);
    release(records), release(moves);
    player_destroy(pairing.sides[0].player), player_destroy(pairing.sides[1].player);
}

/* A duel is two solo games, cut short where the shorter ends. */
void test_series_equal_solo_games(void) {
    extern const Strategy HARD, WARY;
    Rng rng = rng_for(14, STREAM_LAYOUT, 0);
    for (int round = 0; round < 20; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, 8);
        check_series(&placer, STRATEGIES[2], STRATEGIES[3], round, 2, &rng);
        close_sea(&placer);
    }
    /* These are enough for `hard` to play its games ahead. The first goes past a batch. */
    Placer placer = open_sea(10, 10, (int[]){5, 4, 3, 3, 2}, 5, false, SUNK_LENGTH);
    for (int round = 0; round < 8; round++)
        check_series(&placer, round < 4 ? &HARD : &WARY, &HARD, round,
                     round || WORK_DIVISOR > 1 ? 70 : SLICED_BATCH / 2, &rng);
    close_sea(&placer);
}

/* Under the sanitisers, this takes every part of learning through odd seas. */
void test_learning_strategies_finish(void) {
    enum { DUELS = 5 };
    extern const Strategy CHAMPION, WARY;
    Rng rng = rng_for(15, STREAM_LAYOUT, 0);
    for (int round = 0; round < 12; round++) {
        Placer placer = random_sea(&rng, BOARD_BITS, round % 4 ? 4 : 9);
        const Rules *rules = placer.rules;
        placer.weights = weights_fit(&WEIGHTINGS[round % 2], rules, placer.uniform);
        CHECK(is_legal(rules, placer_deal(&placer, 0, 0).ships));
        Firing firing = {.shots = (int[]){1, ONE_FOR_EACH_SHIP, 4}[round / 4]};
        Pairing pairing = {.firing = firing, .shown = round / 2 % 2, .duels = DUELS};
        Side *sides = pairing.sides;
        for (int side = 0; side < SEATS; side++)
            sides[side] = (Side){
                player_create(rules, side ? &WARY : &CHAMPION, (double[MAX_OPTIONS]){0}, 0, 0),
                &placer, adaptive_create(&placer, firing)};
        if (round % 3 == 0)
            CHAMPION.learning->expect(sides[0].player->state, &placer);
        SideRecord records[DUELS][SEATS] = {0};
        Series series = {.seeds = {rng_next(&rng), rng_next(&rng)}};
        CHECK(play_series(&pairing, &series, 1, records[0], NULL));
        Findings findings = CHAMPION.learning->findings(sides[0].player->state);
        for (Hypothesis hypothesis = NO_BIAS; hypothesis < HYPOTHESES; hypothesis++)
            CHECK(0 < findings.mixture[hypothesis] && findings.mixture[hypothesis] <= 1);
        for (int side = 0; side < SEATS; side++) {
            CHECK(is_legal(rules, sides[side].adaptive->layout.ships));
            player_destroy(sides[side].player);
            release(sides[side].adaptive);
        }
        release((Weights *)placer.weights);
        close_sea(&placer);
    }
}

void test_sliced_hard_fires_as_hard(void) {
    enum { GAMES = WORK_DIVISOR > 1 ? 200 : SLICED_BATCH + 2 };
    extern const Strategy HARD;
    const int boards[][2] = {{10, 10}, {BOARD_BITS / 16, 16}, {26, 4}, {4, 26}, {7, 7}};
    const SunkRule sunk_rules[] = {SUNK_REVEAL, SUNK_LENGTH, SUNK_NAMED};
    static Moves moves[GAMES];
    for (int round = 0; round < 30; round++) {
        const int *board = boards[round % 5];
        Placer placer = open_sea(board[0], board[1], (int[]){5, 4, 3, 3, 2}, 5, round % 2,
                                 sunk_rules[round % 3]);
        Player *player = player_create(placer.rules, &HARD, (double[MAX_OPTIONS]){0}, 0, 0);
        SlicedHard *hard = sliced_hard_create(player, GAMES);
        CHECK(hard);
        release(hard);
        uint16_t shots[GAMES];
        CHECK(play_games(player, &placer, 3, 7, GAMES, shots, moves));
        for (uint64_t game = 0; game < GAMES; game++) {
            Layout layout = placer_deal(&placer, 3, 7 + game);
            uint8_t cells[BOARD_BITS];
            CHECK(shots[game] == play_game(player, &layout, 3, 7 + game, cells));
            CHECK(!memcmp(cells, moves[game].cells, shots[game]));
        }
        player_destroy(player);
        close_sea(&placer);
    }
}
