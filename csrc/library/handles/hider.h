/* A placer that is chosen by name and owns its parts. Making those may take a while, so it waits
 * until the placer is needed. */
#pragma once

#include "learning/adaptive_placer.h"
#include "library/handles/rules.h"

/* With neither a heuristic nor a weighting, it is the uniform placer. */
typedef struct {
    const Heuristic *heuristic;
    const Weighting *weighting;
    bool adapts;
} PlacerChoice;

battlesim_status choose_placer(const char *name, PlacerChoice *choice);

/* It must start as zeros, but for `choice`. */
typedef struct {
    PlacerChoice choice;
    Placer placer; /* has no rules until it is ready */
    AdaptivePlacer *adaptive;
} Hider;

/* May be called again. */
battlesim_status hider_prepare(Hider *hider, const battlesim_rules *rules);

/* It must be ready. */
Layout hider_deal(Hider *hider, uint64_t seed, uint64_t game);

void hider_free(Hider *hider);
