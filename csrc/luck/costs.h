/* Sums what a game's shots gave away, by the kind of position that they were fired in.
 *
 * A shot's cost is how far its chance of a hit fell below the best on the board. The chances are
 * those of strategies/expert/chances.h, which take microseconds and are partly estimates. Where
 * that has none, or sinkings tell so little that its errors would pass for costs, the layouts are
 * counted or sampled. */
#pragma once

#include "game/layout.h"
#include "odds/odds.h"
#include "strategies/expert/chances.h"

typedef enum { SEARCHING, ONE_HIT, SEVERAL_HITS, AFTER_SINKING, SITUATIONS } Situation;

typedef struct {
    int shots, costliest; /* the latter counts the game's shots from 0 */
    double sum, most;
} Costs;

typedef struct {
    Position position, guess;
    Chances chances;
    Odds *odds;
} CostMeter;

/* NULL when out of memory. */
CostMeter *cost_meter_create(const Rules *rules);
void cost_meter_destroy(CostMeter *meter);

/* Writes the costs of each situation. The shots must be legal. */
void measure_costs(CostMeter *meter, const Layout *layout, const uint8_t *cells, int count,
                   Costs costs[SITUATIONS]);
