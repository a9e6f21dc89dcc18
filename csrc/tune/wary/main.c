/* Tunes wary's policy on the classic game.
 *
 *     tune-wary learn allowed|apart > weights.c
 *     tune-wary refine|polish allowed > weights.c
 *     tune-wary hunt allowed|apart
 *     tune-wary reply PLACER
 *
 * `learn` plays against a hider that adapts, and prints the weights as C. `refine` and then
 * `polish` go on, more gently and with a new hider, from the weights that were compiled in. `hunt`
 * sets a new hider on those. `reply` tunes the same shooter to one placer, with no care for any
 * other, and says how many shots it then needs. */
#include <stdio.h>
#include <string.h>

#include "placers/placer.h"
#include "tune/common.h"
#include "tune/wary/hunt.h"

enum { BATCH_GAMES = 128, WARM_UP_GAMES = 30000, REPORTS = 10, TEST_GAMES = 100000 };

/* The entropy bonus keeps the shots spread, which guards against layouts that the hider did not
 * find. */
typedef struct {
    int games;
    float first_entropy_bonus, last_entropy_bonus;
    double dealt_share;     /* of the games; the hider has the rest */
    float rate, early_rate; /* both fall to zero, the second sooner */
    float margins[MARGINS];
} Schedule;

static const Schedule ALLOWED = {6000000, 0.12f, 0.075f, 0.08, 0.003f, 0.006f, {0}};
static const Schedule REFINING = {2000000, 0.08f, 0.08f, 0.03, 0.0015f, 0, {0.4f}};
static const Schedule POLISHING = {3000000, 0.085f, 0.085f, 0.02, 0.001f, 0, {0.15f, 0.2f}};
static const Schedule APART = {2500000, 0.08f, 0.04f, 0.3, 0.003f, 0.006f, {0}};
static const Schedule REPLY = {1500000, 0.03f, 0.002f, 1, 0.003f, 0.006f, {0}};

static void train(Trainer *trainer, Hider *hider, const Placer *placer, Schedule schedule,
                  Rng *rng) {
    Average shots[2] = {{0}};
    memcpy(hider->margins, schedule.margins, sizeof schedule.margins);
    for (int game = 1; game <= schedule.games; game++) {
        bool dealt = rng_chance(rng, schedule.dealt_share);
        Layout layout =
            dealt ? placer_deal(placer, TUNING_SEED, (uint64_t)game) : hider_draw(hider, rng);
        float result = trainer_play(trainer, placer->rules, &layout, rng);
        average_add(&shots[dealt], result);
        if (schedule.dealt_share < 1)
            hider_learn(hider, &layout, result);
        float left = 1 - (float)game / (float)schedule.games;
        trainer_backward(trainer,
                         schedule.last_entropy_bonus +
                             (schedule.first_entropy_bonus - schedule.last_entropy_bonus) * left);
        /* The policy's rate warms up while the critic learns. */
        if (game % BATCH_GAMES == 0)
            trainer_step(trainer, left * (schedule.rate + schedule.early_rate * left * left) *
                                      smaller((float)game / WARM_UP_GAMES, 1));
        if (game % (schedule.games / REPORTS) == 0) {
            fprintf(stderr, "%s, %d games: %.2f shots on dealt layouts",
                    placer->rules->apart ? "apart" : "allowed", game, average_mean(shots[1]));
            fprintf(stderr, shots[0].count > 0 ? ", %.2f on the hider's\n" : "\n",
                    average_mean(shots[0]));
            shots[0] = shots[1] = (Average){0};
        }
    }
}

static void test(Trainer *trainer, const Placer *placer, Rng *rng) {
    Average shots = {0};
    for (uint64_t game = 0; game < TEST_GAMES; game++) {
        Layout layout = placer_deal(placer, TUNING_SEED + 1, game);
        average_add(&shots, trainer_play(trainer, placer->rules, &layout, rng));
    }
    fprintf(stderr, "%d fresh games: %.2f shots, standard error %.2f\n", TEST_GAMES,
            average_mean(shots), average_error(shots));
}

int main(int count, char **words) {
    const char *what = count == 3 ? words[2] : "";
    const Weighting *weighting = WEIGHTINGS;
    while (weighting->name && strcmp(weighting->name, what) != 0)
        weighting++;
    bool apart = strcmp(what, "apart") == 0, rule = apart || strcmp(what, "allowed") == 0;
    bool polish = rule && !apart && strcmp(words[1], "polish") == 0;
    bool refine = polish || (rule && !apart && strcmp(words[1], "refine") == 0);
    bool learn = refine || (rule && strcmp(words[1], "learn") == 0);
    bool hunting = rule && strcmp(words[1], "hunt") == 0;
    bool reply =
        (weighting->name || strcmp(what, "uniform") == 0) && strcmp(words[1], "reply") == 0;
    if (!learn && !hunting && !reply) {
        fprintf(stderr, "usage: tune-wary learn|hunt allowed|apart, refine|polish allowed, "
                        "or reply uniform|human|guarded\n");
        return 2;
    }

    Rng rng = rng_for(TUNING_SEED, STREAM_STRATEGY, polish ? 3 : refine ? 2 : hunting);
    Rules *rules = rules_create(10, 10, (int[]){5, 4, 3, 3, 2}, 5, apart, SUNK_LENGTH);
    Placer placer = {.rules = rules, .uniform = rules ? uniform_create(rules) : NULL};
    Trainer *trainer = placer.uniform ? trainer_create(rules, &rng) : NULL;
    Hider *hider = trainer ? hider_create(rules, placer.uniform, &rng) : NULL;
    if (!hider ||
        (weighting->name && !(placer.weights = weights_fit(weighting, rules, placer.uniform)))) {
        fprintf(stderr, "out of memory\n");
        return 1;
    }
    if (hunting || refine)
        load_wary_policy(&trainer->policy, rules);
    if (hunting) {
        hunt(trainer, hider, &rng);
        return 0;
    }
    Schedule learning = polish ? POLISHING : refine ? REFINING : apart ? APART : ALLOWED;
    train(trainer, hider, &placer, reply ? REPLY : learning, &rng);
    if (learn)
        print_weights("tune-wary", "strategies/wary/policy.h",
                      apart ? "WARY_WEIGHTS_APART[WARY_WEIGHTS]"
                            : "WARY_WEIGHTS_ALLOWED[WARY_WEIGHTS]",
                      (const float *)&trainer->policy, WARY_WEIGHTS, WARY_WEIGHT_SCALE);
    test(trainer, &placer, &rng);
    return 0;
}
