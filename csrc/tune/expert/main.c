/* Tunes the expert's network and prints the weights as C.
 *
 *     tune-expert learn|refine allowed|apart|large GAMES > weights.c
 *
 * The first two are the classic game, and the third is several large fleets with ships apart.
 * `learn` starts afresh. `refine` starts from the weights that were compiled in, and goes more
 * gently: two tuners each play GAMES games, and meet often to average what they have learnt. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "strategies/expert/policy.h"
#include "tune/expert/tuner.h"

enum { MOST_TUNERS = 2, ROUNDS = 100, REPORTS = 10, TEST_GAMES = 100000 };

/* Tuners, and the tests, each have this many layouts to themselves. */
#define STRETCH (UINT64_C(1) << 40)

typedef struct {
    int side, fleet[MAX_SHIPS];
} Sea;

typedef struct {
    const char *name, *declaration;
    bool apart;
    Sea seas[MOST_ENVS];
} Subject;

#define CLASSIC {10, {5, 4, 3, 3, 2}}
#define RUSSIAN {10, {4, 3, 3, 2, 2, 2, 1, 1, 1, 1}}
#define GERMAN {10, {5, 4, 4, 3, 3, 3, 2, 2, 2, 2}}

static const Subject SUBJECTS[] = {
    {"allowed", "WEIGHTS_ALLOWED[NETWORK_WEIGHTS]", false, {CLASSIC}},
    {"apart", "WEIGHTS_APART[NETWORK_WEIGHTS]", true, {CLASSIC}},
    {"large",
     "WEIGHTS_LARGE[NETWORK_WEIGHTS]",
     true,
     {GERMAN,
      RUSSIAN,
      GERMAN,
      {10, {5, 4, 3, 2, 2, 1, 1}},
      GERMAN,
      RUSSIAN,
      {11, {5, 4, 4, 3, 3, 2, 2}}}},
    {0},
};

static int create_seas(const Subject *subject, Rules **seas) {
    int count = 0;
    for (const Sea *sea = subject->seas; sea->side; sea++) {
        int ships = 0;
        while (sea->fleet[ships])
            ships++;
        seas[count++] =
            rules_create(sea->side, sea->side, sea->fleet, ships, subject->apart, SUNK_REVEAL);
    }
    return count;
}

typedef struct {
    Tuner *tuner;
    Schedule schedule;
    uint64_t from, to, offset;
} Job;

static void *work(void *argument) {
    const Job *job = argument;
    tuner_train(job->tuner, job->schedule, job->from, job->to, job->offset);
    return NULL;
}

static void average(Network *one, Network *other) {
    float *a = (float *)one, *b = (float *)other;
    for (int i = 0; i < NETWORK_WEIGHTS; i++)
        a[i] = b[i] = (a[i] + b[i]) / 2;
}

static void work_and_average(Job *jobs) {
    pthread_t thread;
    bool threaded = pthread_create(&thread, NULL, work, &jobs[1]) == 0;
    work(&jobs[0]);
    if (threaded)
        pthread_join(thread, NULL);
    else
        work(&jobs[1]);
    Tuner *one = jobs[0].tuner, *other = jobs[1].tuner;
    average(&one->policy.network, &other->policy.network);
    average(&one->critic.network, &other->critic.network);
    average(&one->luck.network, &other->luck.network);
}

static void report(Tuner *tuner, const char *doing) {
    fprintf(stderr, "%.0f games %s, shots and standard error:", tuner->envs->misses.count, doing);
    for (Environment *env = tuner->envs; env < tuner->envs + tuner->env_count; env++) {
        fprintf(stderr, "  %.3f %.3f", average_mean(env->misses) + env->placer.rules->ship_cells,
                average_error(env->misses));
        env->misses = (Average){0};
    }
    fprintf(stderr, "\n");
}

int main(int count, char **words) {
    long long games = count == 4 ? atoll(words[3]) : 0;
    bool refine = games > 0 && strcmp(words[1], "refine") == 0;
    const Subject *subject = SUBJECTS;
    while (games > 0 && subject->name && strcmp(subject->name, words[2]) != 0)
        subject++;
    if (games < ROUNDS || (!refine && strcmp(words[1], "learn") != 0) || !subject->name) {
        fprintf(stderr, "usage: tune-expert learn|refine allowed|apart|large GAMES\n");
        return 2;
    }

    Rules *seas[MOST_ENVS];
    int sea_count = create_seas(subject, seas);
    Schedule schedule = {(uint64_t)games, refine ? 0.002f : 0.003f, .entropy_bonus = 0.015f,
                         .lambda = 0.97f};
    /* Less of a large fleet's luck can be taken out, so it must learn more slowly. */
    if (is_large_fleet(seas[0]))
        schedule =
            (Schedule){(uint64_t)games, .rate = 0.0006f, .entropy_bonus = 0.002f, .lambda = 1};
    Job jobs[MOST_TUNERS];
    for (uint64_t i = 0; i < MOST_TUNERS; i++) {
        jobs[i] =
            (Job){tuner_create(seas, sea_count), schedule, .offset = refine * (i + 1) * STRETCH};
        if (!jobs[i].tuner) {
            fprintf(stderr, "out of memory\n");
            return 1;
        }
        if (refine)
            load_tuned_network(&jobs[i].tuner->policy.network, seas[0]);
    }

    Tuner *tuner = jobs[0].tuner;
    for (uint64_t round_number = 1; round_number <= ROUNDS; round_number++) {
        for (Job *job = jobs; job < jobs + MOST_TUNERS; job++)
            job->from = job->to, job->to = schedule.games * round_number / ROUNDS;
        if (refine)
            work_and_average(jobs);
        else
            work(jobs);
        if (round_number % (ROUNDS / REPORTS) == 0)
            report(tuner, "exploring");
    }
    print_weights("tune", "strategies/expert/network.h", subject->declaration,
                  (const float *)&tuner->policy.network, NETWORK_WEIGHTS, WEIGHT_SCALE);
    tuner_test(tuner, (MOST_TUNERS + 1) * STRETCH, TEST_GAMES);
    report(tuner, "playing its best");
    return 0;
}
