#include "tune/wary/hunt.h"

#include <stdio.h>
#include <stdlib.h>

#include "tune/common.h"

/* Successive halving among the hider's last layouts: each round drops the cheaper half. */
enum { HUNTING_GAMES = 700000, RUNNERS = 1024, ROUND_GAMES = 20480, FRESH_GAMES = 30000 };

typedef struct {
    Layout layout;
    Average shots;
} Runner;

static int costliest_first(const void *one, const void *other) {
    double a = ((const Runner *)one)->shots.sum, b = ((const Runner *)other)->shots.sum;
    return (a < b) - (a > b);
}

static void run(Runner *runner, Trainer *trainer, const Rules *rules, int games, Rng *rng) {
    while (games-- > 0)
        average_add(&runner->shots, trainer_play(trainer, rules, &runner->layout, rng));
}

void hunt(Trainer *trainer, Hider *hider, Rng *rng) {
    const Rules *rules = hider->rules;
    static Runner runners[RUNNERS];
    for (int game = 0; game < HUNTING_GAMES; game++) {
        Layout layout = runners[game / 16 % RUNNERS].layout = hider_draw(hider, rng);
        hider_learn(hider, &layout, trainer_play(trainer, rules, &layout, rng));
        /* Only the critic learns from this, as no step is taken. */
        if (game < HUNTING_GAMES / 8)
            trainer_backward(trainer, 0);
    }
    for (int field = RUNNERS; field > 1; field /= 2) {
        for (int i = 0; i < field; i++)
            run(&runners[i], trainer, rules, ROUND_GAMES / field, rng);
        qsort(runners, (size_t)field, sizeof *runners, costliest_first);
    }
    Runner best = {.layout = runners[0].layout};
    run(&best, trainer, rules, FRESH_GAMES, rng);
    sort_ships(best.layout.ships, rules->ship_count);
    for (int i = 0; i < rules->ship_count; i++) {
        Cell bow = placement_bow(best.layout.ships[i]),
             stern = placement_stern(rules, best.layout.ships[i]);
        printf("%c%d-%c%d ", 'A' + bow % rules->width, 1 + bow / rules->width,
               'A' + stern % rules->width, 1 + stern / rules->width);
    }
    printf(" # %.2f shots, standard error %.2f, in %d fresh games\n", average_mean(best.shots),
           average_error(best.shots), FRESH_GAMES);
}
