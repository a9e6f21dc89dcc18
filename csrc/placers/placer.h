/* Hides fleets: uniformly, by a heuristic, by weights, or as a list says. A placer never changes
 * once made, so threads may share it. */
#pragma once

#include "placers/heuristic.h"
#include "placers/uniform.h"
#include "placers/weighted.h"

/* One of `uniform`, `heuristic` and `listed` is set; `weights` go with `uniform`. The placer owns
 * none of them. */
typedef struct {
    const Rules *rules;
    const Uniform *uniform;
    const Weights *weights;
    const Heuristic *heuristic;
    const Layout *listed; /* used in turn */
    uint64_t listed_count;
} Placer;

/* The layout of game number `game`, longest ship first. */
Layout placer_deal(const Placer *placer, uint64_t seed, uint64_t game);

/* The same for `count` games from number `first` on. In a crowded sea, many are dealt faster than
 * one by one. */
void placer_deal_many(const Placer *placer, uint64_t seed, uint64_t first, int count,
                      Layout *layouts);
