#include "tune/wary/lessons.h"

#include <stdio.h>
#include <string.h>

#include "game/referee.h"
#include "tune/common.h"

enum { BATCH_GAMES = 128, WARM_UP_GAMES = 10000, REPORTS = 10 };
enum { REPLY_GAMES = 2500000, GUARD_GAMES = 9000000, GUARD_BATCH_GAMES = 8192 };

#define LEAST_RATE 0.003f
#define EARLY_RATE 0.007f
#define REPLY_TEMPERATURE 0.025f
#define GUARD_RATE 0.03f
#define LAST_GUARD_RATE 0.006f

typedef struct {
    int game, games;
    Average shots;
} Progress;

static float share_left(const Progress *progress) {
    return 1 - (float)progress->game / (float)progress->games;
}

/* Plays a game and learns from it. The rate warms up while the critic learns, and then falls. */
static float practise(Trainer *trainer, const Rules *rules, const Layout *layout, float temperature,
                      Progress *progress, Rng *rng) {
    float shots = trainer_play(trainer, rules, layout, rng), left = share_left(progress);
    trainer_backward(trainer, temperature);
    if (++progress->game % BATCH_GAMES == 0)
        trainer_step(trainer, left * (LEAST_RATE + EARLY_RATE * left * left * left) *
                                  smaller((float)progress->game / WARM_UP_GAMES, 1));
    average_add(&progress->shots, shots);
    if (progress->game % (progress->games / REPORTS) == 0) {
        fprintf(stderr, "%d games: %.2f shots\n", progress->game, average_mean(progress->shots));
        progress->shots = (Average){0};
    }
    return shots;
}

static float shots_of(WarySampler *sampler, const Rules *rules, const Layout *layout, Rng *rng) {
    Referee referee;
    referee_start(&referee, rules, layout);
    Position position;
    position_start(&position, rules);
    wary_sampler_start_game(sampler);
    while (!referee_all_sunk(&referee))
        position_record(&position, referee_answer(&referee, wary_choose(sampler, &position, rng)));
    return (float)position.shot_count;
}

bool train_against_hider(Trainer *trainer, Hider *hider, const Placer *placer, Schedule schedule,
                         Rng *rng) {
    const Rules *rules = placer->rules;
    static WarySampler elders[MOST_NETWORKS];
    for (int i = 0; i < schedule.elders; i++) {
        wary_sampler_init(&elders[i], rules);
        wary_sampler_load(&elders[i], ensemble_for(rules).weights[i]);
    }
    memcpy(hider->margins, schedule.margins, sizeof schedule.margins);
    for (Progress progress = {.games = schedule.games}; progress.game < progress.games;) {
        if (schedule.restart_games && progress.game &&
            progress.game % schedule.restart_games == 0 &&
            !hider_restart(hider, placer->uniform, progress.game / schedule.restart_games, rng))
            return false;
        Layout layout = rng_chance(rng, schedule.dealt_share)
                            ? placer_deal(placer, TUNING_SEED, (uint64_t)progress.game)
                            : hider_draw(hider, rng);
        float shots = practise(trainer, rules, &layout, schedule.temperature, &progress, rng);
        for (int i = 0; i < schedule.elders; i++)
            shots += shots_of(&elders[i], rules, &layout, rng);
        hider_learn(hider, &layout, shots / (float)(1 + schedule.elders));
    }
    return true;
}

void train_reply(Trainer *trainer, const Placer *placer, Rng *rng) {
    if (placer->weights->trained)
        trainer_tell(trainer, placer->rules, placer->weights);
    else
        trainer->sampler.features.prior = &placer->weights->prior;
    for (Progress progress = {.games = REPLY_GAMES}; progress.game < progress.games;) {
        Layout layout = placer_deal(placer, TUNING_SEED, (uint64_t)progress.game);
        practise(trainer, placer->rules, &layout, REPLY_TEMPERATURE * share_left(&progress),
                 &progress, rng);
    }
}

void train_guard(Trainer *trainer, Guard *guard, const Placer *placer, Rng *rng) {
    trainer_tell(trainer, placer->rules, placer->weights);
    for (Progress progress = {.games = GUARD_GAMES}; progress.game < progress.games;) {
        Layout layout = placer_deal(placer, TUNING_SEED + 1, (uint64_t)progress.game);
        guard_learn(guard, &layout,
                    practise(trainer, placer->rules, &layout, REPLY_TEMPERATURE, &progress, rng));
        if (progress.game % GUARD_BATCH_GAMES == 0) {
            guard_step(guard, LAST_GUARD_RATE + GUARD_RATE * share_left(&progress),
                       3 * progress.game > progress.games);
            trainer_tell(trainer, placer->rules, placer->weights);
        }
    }
    guard_settle(guard);
}
