#include <stddef.h>

#include "strategies/strategy.h"

extern const Strategy RANDOM, EASY, HUNT, NORMAL, WARY, HARD, MONTECARLO, EXACT, EXPERT, CHAMPION;

const Strategy *const STRATEGIES[] = {&RANDOM,     &EASY,  &HUNT,   &NORMAL,   &WARY, &HARD,
                                      &MONTECARLO, &EXACT, &EXPERT, &CHAMPION, NULL};
