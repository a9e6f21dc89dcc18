/* Tunes luck's value network on many seas and shooters, and prints the weights as C.
 *
 *     tune-luck unnamed|named GAMES > weights.c
 *
 * `named` is for SUNK_NAMED, and `unnamed` for the other sunk rules. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "play/games.h"
#include "tune/common.h"
#include "tune/luck/trainer.h"

#define RATE 0.003f
#define CLASSIC_SHARE 0.6

enum { CLASSIC_SEAS = 4, SEAS = 300, BATCH_GAMES = 16, REPORTS = 10, MEMO = 1 << 18 };

/* `classic` and `other` are its shares of the games on those seas, in percent. With no name, it
 * reads the board like a page. Until their first hit `hunt` and `random` look alike, and what takes
 * luck from the one adds noise to the other, so `random` has the larger share. */
static const struct {
    const char *name;
    double mistakes;
    int classic, other;
} SHOOTERS[] = {
    {"hard", 0, 22, 33}, {"exact", 0, 10, 0},   {"expert", 0, 17, 0}, {"normal", 0, 15, 18},
    {"wary", 0, 6, 0},   {"hard", 0.05, 5, 5},  {"hard", 0.3, 3, 5},  {"hunt", 0, 4, 7},
    {"easy", 0, 2, 3},   {"random", 0, 14, 25}, {NULL, 0, 2, 4},
};
enum { SHOOTER_COUNT = sizeof SHOOTERS / sizeof *SHOOTERS };

typedef struct {
    Placer placer;
    Assessor *assessor;
    Player *players[SHOOTER_COUNT]; /* made when first needed */
    Average plain[SHOOTER_COUNT], adjusted[SHOOTER_COUNT];
} Environment;

static void *needed(void *memory) {
    if (!memory)
        abort();
    return memory;
}

static Rules *classic_sea(int index, bool named) {
    SunkRule sunk = named ? SUNK_NAMED : index / 2 ? SUNK_LENGTH : SUNK_REVEAL;
    return needed(rules_create(10, 10, (int[]){5, 4, 3, 3, 2}, 5, index % 2, sunk));
}

/* With room enough that the fleet is sure to fit. */
static Rules *random_sea(Rng *rng, bool named) {
    for (;;) {
        int width = 3 + rng_below(rng, 11), height = 2 + rng_below(rng, 10), fleet[MAX_SHIPS];
        int ships = 1 + rng_below(rng, 8), longest = 2 + rng_below(rng, 5);
        for (int length = longest, i = 0; i < ships; i++) {
            length -= i > 0 && length > 1 && rng_chance(rng, length > 2 ? 0.6 : 0.3);
            fleet[i] = length;
        }
        bool apart = rng_below(rng, 2);
        SunkRule sunk = named ? SUNK_NAMED : (SunkRule)rng_below(rng, SUNK_NAMED);
        Rules *rules = rules_create(width, height, fleet, ships, apart, sunk);
        if (rules && 2 * fleet_area(rules) <= sea_area(rules))
            return rules;
        rules_destroy(rules);
    }
}

static Player *create_player(const Rules *rules, int shooter) {
    const Strategy *const *strategy = STRATEGIES;
    while (strcmp((*strategy)->name, SHOOTERS[shooter].name))
        strategy++;
    double options[MAX_OPTIONS];
    for (int i = 0; i < MAX_OPTIONS; i++)
        options[i] = (*strategy)->options[i].standard;
    return needed(player_create(rules, *strategy, options, SHOOTERS[shooter].mistakes,
                                (*strategy)->memo_size ? MEMO : 0));
}

static int play(Environment *env, int shooter, const Layout *layout, uint64_t game,
                uint8_t *cells) {
    const Rules *rules = env->placer.rules;
    if (SHOOTERS[shooter].name) {
        if (!env->players[shooter])
            env->players[shooter] = create_player(rules, shooter);
        return play_game(env->players[shooter], layout, TUNING_SEED, game, cells);
    }
    int count = 0;
    for (Bitboard unhit = layout_cells(rules, layout); bb_any(unhit); count++)
        unhit &= ~bb_of(cells[count] = (uint8_t)count);
    return count;
}

static int pick_shooter(bool classic, Rng *rng) {
    int shooter = 0, left = rng_below(rng, 100);
    while ((left -= classic ? SHOOTERS[shooter].classic : SHOOTERS[shooter].other) >= 0)
        shooter++;
    return shooter;
}

/* The factor by which each shooter's variance has fallen, on the first two classic seas. */
static void report(Environment *envs, uint64_t game) {
    for (Environment *env = envs; env < envs + 2; env++) {
        fprintf(stderr, "%8llu", (unsigned long long)game);
        for (int i = 0; i < SHOOTER_COUNT; i++) {
            double ratio = average_error(env->plain[i]) / average_error(env->adjusted[i]);
            fprintf(stderr, "  %s %.1f", SHOOTERS[i].name ? SHOOTERS[i].name : "page",
                    ratio * ratio);
            env->plain[i] = env->adjusted[i] = (Average){0};
        }
        fprintf(stderr, "\n");
    }
}

int main(int argc, char **argv) {
    uint64_t games = argc == 3 ? strtoull(argv[2], NULL, 10) : 0;
    bool named = games && !strcmp(argv[1], "named");
    if (games < REPORTS || !(named || !strcmp(argv[1], "unnamed")))
        return fprintf(stderr, "usage: tune-luck unnamed|named GAMES\n"), 2;
    Rng rng = rng_for(TUNING_SEED, STREAM_STRATEGY, UINT64_MAX);
    Trainer *trainer = needed(allocate_zeros(sizeof *trainer));
    trainer_init(trainer, &rng);
    Environment *envs = needed(allocate_zeros(SEAS * sizeof *envs));
    for (int i = 0; i < SEAS; i++) {
        Rules *rules = i < CLASSIC_SEAS ? classic_sea(i, named) : random_sea(&rng, named);
        envs[i].placer = (Placer){.rules = rules, .uniform = needed(uniform_create(rules))};
        envs[i].assessor = needed(assessor_create(rules, 1));
        i -= envs[i].placer.uniform->method >= BY_MCMC;
    }

    for (uint64_t game = 1; game <= games; game++) {
        bool classic = rng_chance(&rng, CLASSIC_SHARE);
        Environment *env = &envs[rng_below(&rng, classic ? CLASSIC_SEAS : SEAS)];
        int shooter = pick_shooter(classic, &rng);
        Layout layout = placer_deal(&env->placer, TUNING_SEED, game);
        uint8_t cells[BOARD_BITS];
        int shots = play(env, shooter, &layout, game, cells);
        double luck = trainer_add_game(trainer, env->assessor, game, &layout, cells, shots);
        average_add(&env->plain[shooter], shots);
        average_add(&env->adjusted[shooter], shots - luck);
        if (game % BATCH_GAMES == 0)
            trainer_step(trainer, RATE * (1 - (float)game / (float)games));
        if (game % (games / REPORTS) == 0)
            report(envs, game);
    }
    print_weights("tune-luck", "luck/value_network.h",
                  named ? "WEIGHTS_OF_NAMED_LUCK[VALUE_WEIGHTS]" : "WEIGHTS_OF_LUCK[VALUE_WEIGHTS]",
                  (const float *)&trainer->network, VALUE_WEIGHTS, VALUE_WEIGHT_SCALE);
    return 0;
}
