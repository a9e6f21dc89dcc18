/* The stochastic policy of `wary`: a small neural network that scores eight cells at a time, and a
 * softmax over the scores.
 *
 * One hidden layer reads a cell's maps. The score weighs that layer and the maps themselves, and
 * the odds are two to its power. Those weights, and the layer's biases, are linear in the gates, so
 * each stage of the game can value a cell in its own way. */
#pragma once

#include "strategies/wary/features.h"

enum { UNITS = 12, MAP_SLOTS = 32 };
_Static_assert((int)MAPS <= MAP_SLOTS, "every map has a weight");

/* The part that all the cells of a position share. */
typedef struct {
    float unit_bias[UNITS], unit_weight[UNITS], map_weight[MAP_SLOTS];
} GatedWeights;

enum { GATED_FLOATS = sizeof(GatedWeights) / sizeof(float) };
_Static_assert(GATED_FLOATS % FLOAT_LANES == 0, "a stance is whole vectors");

typedef struct {
    float map_to_unit[MAPS][UNITS];
    GatedWeights by_gate[GATES];
} WaryNetwork;

typedef struct {
    WaryNetwork of[2]; /* indexed by WaryFeatures.finishing */
} WaryPolicy;

enum { WARY_WEIGHTS = sizeof(WaryPolicy) / sizeof(float) };

/* For ships that may touch and for ships apart, in units of 1 / WARY_WEIGHT_SCALE. `make tune-wary`
 * writes them. */
enum { WARY_WEIGHT_SCALE = 1024 };
extern const int16_t WARY_WEIGHTS_ALLOWED[WARY_WEIGHTS], WARY_WEIGHTS_APART[WARY_WEIGHTS];

void load_wary_policy(WaryPolicy *policy, const Rules *rules);

typedef struct {
    GatedWeights gated;
    int lanes;
    float total, odds[BOARD_BITS];           /* zero for a cell that is no choice */
    float running[BOARD_BITS / FLOAT_LANES]; /* the total so far, after each vector */
} Softmax;

/* `features` must have several choices. */
void softmax_init(Softmax *softmax, const WaryPolicy *policy, const WaryFeatures *features);

Cell softmax_draw(const Softmax *softmax, Rng *rng);
