#include "tune/wary/guard.h"

#include <math.h>
#include <string.h>

/* A weight that is seldom used moves more slowly, as if it had these uses more. */
#define PSEUDO_USES 30.0f

/* A layout has twice as many bearings as places, so each takes half the step. */
#define BEARING_SHARE 0.5f

#define MOST_LOG 3.0f

/* The least part that a step has in the usual uses, and a game in the usual shots. */
#define STEP_SHARE 0.1f
#define GAME_SHARE 2e-4f

static void deal_by(Guard *guard, const float *logs, float scale) {
    Weights *weights = guard->weights;
    for (int i = 0; i < GUARDED_WEIGHTS; i++)
        weights->table[i] = expf(scale * logs[i]);
    apply_guarded_weights(weights->table, guard->rules, &weights->prior, &weights->spaced);
}

void guard_init(Guard *guard, const Rules *rules, Weights *weights) {
    *guard = (Guard){.rules = rules, .weights = weights};
    deal_by(guard, guard->logs, 1);
}

static void credit(Guard *guard, int weight, float shots) {
    guard->uses[weight]++;
    guard->extra_shots[weight] += shots - guard->usual_shots;
}

void guard_learn(Guard *guard, const Layout *layout, float shots) {
    guard->usual_shots += (shots - guard->usual_shots) * larger(1 / ++guard->games, GAME_SHARE);
    for (int i = 0; i < guard->rules->ship_count; i++) {
        credit(guard, place_index(guard->rules, layout->ships[i]), shots);
        for (int other = 0; other < i; other++)
            credit(guard, bearing_index(guard->rules, layout->ships[i], layout->ships[other]),
                   shots);
    }
}

void guard_step(Guard *guard, float rate, bool counts) {
    for (int i = 0; i < GUARDED_WEIGHTS; i++) {
        guard->usual_uses[i] += (guard->uses[i] - guard->usual_uses[i]) * STEP_SHARE;
        float uses = larger(guard->usual_uses[i], guard->uses[i] / 2) + PSEUDO_USES;
        float step = (i < GUARDED_PLACES ? 1 : BEARING_SHARE) * rate * guard->extra_shots[i] / uses;
        guard->logs[i] = smaller(larger(guard->logs[i] + step, -MOST_LOG), MOST_LOG);
        guard->summed_logs[i] += counts ? guard->logs[i] : 0;
    }
    guard->summed += counts;
    memset(guard->uses, 0, sizeof guard->uses);
    memset(guard->extra_shots, 0, sizeof guard->extra_shots);
    deal_by(guard, guard->logs, 1);
}

void guard_settle(Guard *guard) { deal_by(guard, guard->summed_logs, 1 / guard->summed); }
