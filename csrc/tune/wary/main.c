/* Trains and measures both sides of the game: the shooter `wary`, and the placer `guarded`.
 *
 *     tune-wary learn NAME > weights.c   trains a network of `wary` against a hider that adapts
 *     tune-wary guard SEA > weights.c    trains `guarded` against a shooter that adapts
 *     tune-wary hunt SEA                 searches for the layouts that `wary` is slowest on
 *     tune-wary reply SEA                trains the best reply to `guarded`, and measures it
 *     tune-wary floor SEA                estimates what no shooter can avoid on a packed fleet
 *     tune-wary rivals SEA               plays `champion` against rivals built to beat it */
#include <stdio.h>
#include <string.h>

#include "play/games.h"
#include "tune/common.h"
#include "tune/wary/floor.h"
#include "tune/wary/hunt.h"
#include "tune/wary/lessons.h"
#include "tune/wary/rivals.h"

extern const Strategy WARY;

enum { TEST_GAMES = 40000, RIVAL_SERIES = 60 };

typedef struct {
    int ship_count, fleet[MAX_SHIPS];
    bool apart;
    SunkRule sunk;
    int hunts, hunting_games;
} Sea;

#define CLASSIC 5, {5, 4, 3, 3, 2}
#define RUSSIAN 10, {4, 3, 3, 2, 2, 2, 1, 1, 1, 1}

static const Sea TOUCHING_SEA = {CLASSIC, false, SUNK_LENGTH, 16, 400000},
                 APART_SEA = {CLASSIC, true, SUNK_LENGTH, 4, 200000},
                 RUSSIAN_SEA = {RUSSIAN, true, SUNK_LENGTH, 4, 80000},
                 SILENT_SEA = {CLASSIC, false, SUNK_SILENT, 4, 50000};

typedef struct {
    const char *name, *suffix; /* the latter ends the name of its weights */
    const Sea *sea;
    Schedule schedule;
} Network;

/* The classic game has an ensemble. Its middle networks lower the mean, and its last spends some of
 * that on the worst layouts. */
static const Network NETWORKS[] = {
    {"allowed", "ALLOWED", &TOUCHING_SEA, {7000000, 0.06f, 0.2, {0.12f, 0.12f}, 0, 0}},
    {"allowed_2", "ALLOWED_2", &TOUCHING_SEA, {3000000, 0.05f, 0.3, {0.08f, 0.08f}, 0, 1}},
    {"allowed_3", "ALLOWED_3", &TOUCHING_SEA, {3000000, 0.05f, 0.3, {0.08f, 0.08f}, 0, 2}},
    {"allowed_4", "ALLOWED_4", &TOUCHING_SEA, {3000000, 0.05f, 0.3, {0.08f, 0.08f}, 0, 3}},
    {"allowed_5", "ALLOWED_5", &TOUCHING_SEA, {2400000, 0.06f, 0.05, {0.08f, 0.08f}, 400000, 4}},
    {"apart", "APART", &APART_SEA, {1000000, 0.045f, 0.25, {0, 0.05f}, 0, 0}},
    {"russian", "SINGLES", &RUSSIAN_SEA, {500000, 0.05f, 0.2, {0}, 0, 0}},
    {"silent", "SILENT", &SILENT_SEA, {600000, 0.07f, 0.05, {0.1f, 0.1f}, 0, 0}},
    {0},
};

typedef struct {
    const Network *network;
    const Rules *rules;
    Placer uniform, guarded;
    Weights *weights; /* of `guarded` */
    Trainer *trainer;
    Hider *hider;
    Player *wary;
    Rng rng;
} Workshop;

static bool set_up(Workshop *shop, const Network *network) {
    const Sea *sea = network->sea;
    const Rules *rules = rules_create(10, 10, sea->fleet, sea->ship_count, sea->apart, sea->sunk);
    const Uniform *uniform = rules ? uniform_create(rules) : NULL;
    if (!uniform)
        return false;
    const Weighting *guarded = WEIGHTINGS;
    while (!guarded->has_trained)
        guarded++;
    *shop = (Workshop){
        network, rules,
        .rng = rng_for(TUNING_SEED, STREAM_STRATEGY, (uint64_t)network->schedule.elders)};
    shop->uniform = shop->guarded = (Placer){.rules = rules, .uniform = uniform};
    return (shop->guarded.weights = shop->weights = weights_fit(guarded, rules, uniform)) &&
           (shop->trainer = trainer_create(rules, &shop->rng)) &&
           (shop->hider = hider_create(rules, uniform, &shop->rng)) &&
           (shop->wary = player_create(rules, &WARY, (double[MAX_OPTIONS]){0}, 0, 0));
}

/* The later networks of an ensemble start from its first. So does the one for silent sinkings,
 * whose games are slow. */
static bool learn(Workshop *shop) {
    Schedule schedule = shop->network->schedule;
    if (schedule.elders || wrecks_mislead(shop->rules))
        wary_sampler_load(&shop->trainer->sampler, WARY_WEIGHTS_ALLOWED);
    if (!train_against_hider(shop->trainer, shop->hider, &shop->uniform, schedule, &shop->rng))
        return false;
    char name[64];
    snprintf(name, sizeof name, "WARY_WEIGHTS_%s[WARY_WEIGHTS]", shop->network->suffix);
    print_weights("tune-wary", "strategies/wary/policy.h", name,
                  (const float *)&shop->trainer->sampler.policy, WARY_WEIGHTS, WARY_WEIGHT_SCALE);
    return true;
}

static bool guard(Workshop *shop) {
    Guard guard;
    guard_init(&guard, shop->rules, shop->weights);
    train_guard(shop->trainer, &guard, &shop->guarded, &shop->rng);
    print_weights("tune-guarded", "placers/guarded.h", "TRAINED_GUARDED[GUARDED_WEIGHTS]",
                  shop->weights->table, GUARDED_WEIGHTS, GUARDED_WEIGHT_SCALE);
    return true;
}

/* A hunt tends to settle on one family of layouts, so there are several. */
static bool hunt_often(Workshop *shop) {
    for (int i = 0; i < shop->network->sea->hunts; i++) {
        if (i > 0 && !(shop->hider = hider_create(shop->rules, shop->uniform.uniform, &shop->rng)))
            return false;
        hunt(shop->wary, shop->hider, shop->network->sea->hunting_games, &shop->rng);
    }
    return true;
}

static bool reply(Workshop *shop) {
    train_reply(shop->trainer, &shop->guarded, &shop->rng);
    Average shots = {0};
    for (uint64_t game = 0; game < TEST_GAMES; game++) {
        Layout layout = placer_deal(&shop->guarded, TUNING_SEED + 2, game);
        average_add(&shots, trainer_play(shop->trainer, shop->rules, &layout, &shop->rng));
    }
    printf("The reply needs %.2f shots, standard error %.2f, in %d fresh games.\n",
           average_mean(shots), average_error(shots), TEST_GAMES);
    return true;
}

static bool floor_of_packing(Workshop *shop) { return print_floor(&shop->uniform, &shop->rng); }

static bool rivals(Workshop *shop) {
    enum { HARD_LAYOUTS = 4096, GAMES_A_LAYOUT = 32 };
    static Layout hard[HARD_LAYOUTS];
    /* The later half of a hunt overwrites the earlier. */
    for (int game = 0; game < 2 * HARD_LAYOUTS * GAMES_A_LAYOUT; game++) {
        Layout layout = hard[game / GAMES_A_LAYOUT % HARD_LAYOUTS] =
            hider_draw(shop->hider, &shop->rng);
        hider_learn(shop->hider, &layout,
                    (float)play_game(shop->wary, &layout, rng_next(&shop->rng), 0, NULL));
    }
    reply(shop);
    Placer listed = {shop->rules, .listed = hard, .listed_count = HARD_LAYOUTS};
    return play_rivals(&shop->guarded, shop->trainer, &listed, RIVAL_SERIES);
}

static const struct {
    const char *name, *seas;
    bool (*run)(Workshop *shop); /* false when out of memory */
} COMMANDS[] = {
    {"learn", "allowed allowed_2 allowed_3 allowed_4 allowed_5 apart russian silent", learn},
    {"guard", "allowed", guard},
    {"hunt", "allowed apart russian silent", hunt_often},
    {"reply", "allowed apart", reply},
    {"floor", "russian", floor_of_packing},
    {"rivals", "allowed", rivals},
    {0},
};

int main(int count, char **words) {
    for (int i = 0; COMMANDS[i].name && count == 3; i++)
        for (const Network *network = NETWORKS; network->name; network++) {
            if (strcmp(words[1], COMMANDS[i].name) || strcmp(words[2], network->name) ||
                !strstr(COMMANDS[i].seas, network->name))
                continue;
            Workshop shop;
            if (set_up(&shop, network) && COMMANDS[i].run(&shop))
                return 0;
            fprintf(stderr, "out of memory\n");
            return 1;
        }
    fprintf(stderr, "usage: tune-wary COMMAND SEA, where each command takes one of its seas:\n");
    for (int i = 0; COMMANDS[i].name; i++)
        fprintf(stderr, "  %-8s%s\n", COMMANDS[i].name, COMMANDS[i].seas);
    return 2;
}
