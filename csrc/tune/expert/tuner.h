/* Tunes `expert`'s policy by actor-critic policy gradient, with generalised advantage estimation
 * (GAE).
 *
 * Shots are drawn from a softmax of the scores, and each is made more or less likely by how the
 * game went on. A game's length is mostly luck, so two more networks take that out: a critic
 * predicts the misses to come, and another predicts how far each answer moves the critic. Weighted
 * by the residuals, that has mean zero and can be subtracted. */
#pragma once

#include "odds/sampling/sampler.h"
#include "placers/placer.h"
#include "strategies/expert/features.h"
#include "tune/common.h"
#include "tune/expert/trainer.h"

typedef struct {
    Pass policy, critic, luck;
    float chances[BOARD_BITS]; /* of each cell under the softmax */
    int chosen;
    int misses;
} Move;

/* One of the seas that the games are played on in turn. */
typedef struct {
    Placer placer;
    Layout layout; /* the last one */
    FeatureExtractor extractor;
    Sampler *sampler;
    Average misses; /* less their luck, over the games since it was last cleared */
} Environment;

enum { MOST_ENVS = 8 };

typedef struct {
    int env_count;
    Environment envs[MOST_ENVS];
    ExpertFeatures inputs;
    Trainer policy, critic, luck;
    Move moves[BOARD_BITS];
    float sharpness; /* of the softmax */
} Tuner;

/* Over `games` games, the policy's learning rate and entropy bonus decay from these values. */
typedef struct {
    uint64_t games;
    float rate, entropy_bonus;
    /* GAE's lambda. A lower one relies more on the critic, and measured worse: the critic cannot
     * see all that a shot does to a lattice, or to the rings. */
    float lambda;
} Schedule;

/* The first policy prefers a likely hit and an urgent ship. NULL when out of memory. */
Tuner *tuner_create(Rules *const *seas, int count);

/* Learns from games `from` + 1 to `to` of the schedule, on the layouts from `offset` further on. */
void tuner_train(Tuner *tuner, Schedule schedule, uint64_t from, uint64_t to, uint64_t offset);

/* Plays the best shot each time, and learns nothing. */
void tuner_test(Tuner *tuner, uint64_t first, uint64_t games);
