/* The policy of `wary`: a small neural network that scores the cells for a draw (sparsemax.h).
 *
 * One hidden layer reads a cell's maps. The score weighs that layer and the maps themselves.
 * Those weights, and the layer's biases, are linear in the gates, so each stage of the game can
 * value a cell in its own way. */
#pragma once

#include "base/shorts.h"
#include "strategies/wary/features.h"

enum { UNITS = FLOAT_LANES, MAP_SLOTS = 32 };
_Static_assert((int)MAPS <= MAP_SLOTS, "every map has a weight");

/* The part that all the cells of a position share. */
typedef struct {
    float unit_bias[UNITS], unit_weight[UNITS], map_weight[MAP_SLOTS];
} GatedWeights;

enum { GATED_FLOATS = sizeof(GatedWeights) / sizeof(float) };
_Static_assert(GATED_FLOATS % FLOAT_LANES == 0, "they are whole vectors");

typedef struct {
    float map_to_unit[MAPS][UNITS];
    GatedWeights by_gate[GATES];
} WaryNetwork;

typedef struct {
    WaryNetwork of[2]; /* indexed by WaryFeatures.finishing */
} WaryPolicy;

enum { WARY_WEIGHTS = sizeof(WaryPolicy) / sizeof(float) };

/* `make tune-wary` writes these, in units of 1 / WARY_WEIGHT_SCALE. */
enum { WARY_WEIGHT_SCALE = 1024 };
/* For ships that may touch. Each makes up for the blind spots of those before it. */
extern const int16_t WARY_WEIGHTS_ALLOWED[WARY_WEIGHTS], WARY_WEIGHTS_ALLOWED_2[WARY_WEIGHTS],
    WARY_WEIGHTS_ALLOWED_3[WARY_WEIGHTS], WARY_WEIGHTS_ALLOWED_4[WARY_WEIGHTS],
    WARY_WEIGHTS_ALLOWED_5[WARY_WEIGHTS];
extern const int16_t WARY_WEIGHTS_SILENT[WARY_WEIGHTS]; /* the same, where sinkings are silent */
extern const int16_t WARY_WEIGHTS_APART[WARY_WEIGHTS];
extern const int16_t WARY_WEIGHTS_SINGLES[WARY_WEIGHTS]; /* the same, with some ships of one cell */

/* The networks for one kind of sea. Each game is played by one of them, drawn in secret. */
enum { MOST_NETWORKS = 5 };
typedef struct {
    int count;
    const int16_t *weights[MOST_NETWORKS];
} Ensemble;

Ensemble ensemble_for(const Rules *rules);
void load_wary_policy(WaryPolicy *policy, const int16_t *weights);

/* The weights for the position of `features`, which must have several choices. */
void apply_gates(const WaryPolicy *policy, const WaryFeatures *features, GatedWeights *gated);

/* Writes the scores of the choices, one cell after another. */
void score_choices(const WaryPolicy *policy, const GatedWeights *gated,
                   const WaryFeatures *features, float *scores);

/* The hidden weights of the searching network in fixed point, each in every lane. */
typedef struct {
    _Alignas(VECTOR_BYTES) SignedShorts map_to_unit[MAPS][UNITS];
    /* What the maps of the border add, as they never change. */
    SignedShorts by_border[BOARD_BITS / SHORT_LANES][UNITS];
} QuantisedWeights;

void quantise_weights(const WaryPolicy *policy, const WaryFeatures *features,
                      QuantisedWeights *quantised);

/* The same scores within about 0.1, for a search, in which most cells are choices. It takes
 * sixteen cells at a time, in 16-bit fixed point. */
void score_board(const QuantisedWeights *quantised, const GatedWeights *gated,
                 const WaryFeatures *features, float *scores);
