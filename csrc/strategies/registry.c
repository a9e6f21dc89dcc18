#include <stddef.h>

#include "strategies/strategy.h"

extern const Strategy RANDOM, EASY, HUNT, NORMAL, HARD, MONTECARLO, EXACT, EXPERT;

const Strategy *const STRATEGIES[] = {&RANDOM,     &EASY,  &HUNT,   &NORMAL, &HARD,
                                      &MONTECARLO, &EXACT, &EXPERT, NULL};
