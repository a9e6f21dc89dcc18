#include <stddef.h>

#include "strategies/strategy.h"

extern const Strategy RANDOM, EASY, HUNT, NORMAL, WARY, HARD, MONTECARLO, EXACT, EXPERT;

const Strategy *const STRATEGIES[] = {&RANDOM, &EASY,       &HUNT,  &NORMAL, &WARY,
                                      &HARD,   &MONTECARLO, &EXACT, &EXPERT, NULL};
