/* Tunes the expert's network on the classic game, and prints the weights as C.
 *
 *     tune-expert learn|refine allowed|apart GAMES > weights.c
 *
 * `learn` starts afresh. `refine` starts from the weights that were compiled in, and goes more
 * gently: two tuners each play GAMES games, and meet often to average what they have learnt. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "strategies/expert/instinct.h"
#include "tune/expert/tuner.h"

enum { MOST_TUNERS = 2, MEETINGS = 100, REPORTS = 10, TEST_GAMES = 100000 };

/* Tuners, and the tests, each have this many layouts to themselves. */
#define STRETCH (UINT64_C(1) << 40)

typedef struct {
    Tuner *tuner;
    Course course;
    uint64_t from, to, offset;
} Stint;

static void *work(void *argument) {
    const Stint *stint = argument;
    tuner_train(stint->tuner, stint->course, stint->from, stint->to, stint->offset);
    return NULL;
}

static void average(Network *one, Network *other) {
    float *a = (float *)one, *b = (float *)other;
    for (int i = 0; i < NETWORK_WEIGHTS; i++)
        a[i] = b[i] = (a[i] + b[i]) / 2;
}

static void work_and_meet(Stint *stints) {
    pthread_t thread;
    bool threaded = pthread_create(&thread, NULL, work, &stints[1]) == 0;
    work(&stints[0]);
    if (threaded)
        pthread_join(thread, NULL);
    else
        work(&stints[1]);
    Tuner *one = stints[0].tuner, *other = stints[1].tuner;
    average(&one->policy.network, &other->policy.network);
    average(&one->critic.network, &other->critic.network);
    average(&one->luck.network, &other->luck.network);
}

static void report(Tuner *tuner, const char *doing) {
    const Rules *rules = tuner->placer.rules;
    Average misses = tuner->misses;
    fprintf(stderr, "%s, %.0f games %s: %.3f shots, standard error %.3f\n",
            rules->apart ? "apart" : "allowed", misses.count, doing,
            average_mean(misses) + rules->ship_cells, average_error(misses));
    tuner->misses = (Average){0};
}

int main(int count, char **words) {
    long long games = count == 4 ? atoll(words[3]) : 0;
    bool refine = games > 0 && strcmp(words[1], "refine") == 0;
    bool apart = games > 0 && strcmp(words[2], "apart") == 0;
    if (games < MEETINGS || (!refine && strcmp(words[1], "learn") != 0) ||
        (!apart && strcmp(words[2], "allowed") != 0)) {
        fprintf(stderr, "usage: tune-expert learn|refine allowed|apart GAMES\n");
        return 2;
    }

    Rules *rules = rules_create(10, 10, (int[]){5, 4, 3, 3, 2}, 5, apart, SUNK_REVEAL);
    Course course = {(uint64_t)games, .rate = refine ? 0.002f : 0.003f, .curiosity = 0.015f};
    Stint stints[MOST_TUNERS];
    for (uint64_t i = 0; i < MOST_TUNERS; i++) {
        stints[i] = (Stint){rules ? tuner_create(rules) : NULL, course,
                            .offset = refine * (i + 1) * STRETCH};
        if (!stints[i].tuner) {
            fprintf(stderr, "out of memory\n");
            return 1;
        }
        if (refine)
            load_tuned_network(&stints[i].tuner->policy.network, rules);
    }

    Tuner *tuner = stints[0].tuner;
    for (uint64_t meeting = 1; meeting <= MEETINGS; meeting++) {
        for (Stint *stint = stints; stint < stints + MOST_TUNERS; stint++)
            stint->from = stint->to, stint->to = course.games * meeting / MEETINGS;
        if (refine)
            work_and_meet(stints);
        else
            work(stints);
        if (meeting % (MEETINGS / REPORTS) == 0)
            report(tuner, "exploring");
    }
    print_weights("tune", "strategies/expert/network.h",
                  apart ? "WEIGHTS_APART[NETWORK_WEIGHTS]" : "WEIGHTS_ALLOWED[NETWORK_WEIGHTS]",
                  (const float *)&tuner->policy.network, NETWORK_WEIGHTS, WEIGHT_SCALE);
    tuner_test(tuner, (MOST_TUNERS + 1) * STRETCH, TEST_GAMES);
    report(tuner, "playing its best");
    return 0;
}
