/* The ways to train a shooter of `wary`'s shape. Each reports its progress on standard error. */
#pragma once

#include "placers/placer.h"
#include "tune/wary/guard.h"
#include "tune/wary/hider.h"
#include "tune/wary/trainer.h"

typedef struct {
    int games;
    float temperature;  /* a higher one guards against layouts that the hider did not find */
    double dealt_share; /* of the games; the hider has the rest */
    float margins[MARGINS];
    int restart_games; /* after so many the hider starts afresh; 0 for never */
    int elders;        /* the networks of the ensemble that come before it */
} Schedule;

/* Trains against a hider that adapts, and on some layouts of `placer`. The hider seeks the layouts
 * that cost the ensemble most, so a later network learns to make up for its elders. False when out
 * of memory. */
bool train_against_hider(Trainer *trainer, Hider *hider, const Placer *placer, Schedule schedule,
                         Rng *rng);

/* Trains the best reply to a weighted placer, whose weights it is told. */
void train_reply(Trainer *trainer, const Placer *placer, Rng *rng);

/* Trains such a reply and the weights of `guard` against each other. `placer` must deal by those.
 */
void train_guard(Trainer *trainer, Guard *guard, const Placer *placer, Rng *rng);
