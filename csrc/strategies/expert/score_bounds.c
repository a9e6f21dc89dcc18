#include "strategies/expert/score_bounds.h"

#include <string.h>

/* A score and its bound take some 150 roundings between them, each of at most 2^-24 of the sum of
 * the terms' sizes. */
#define ROUNDING_SHARE 0x1p-16f

void relaxation_init(Relaxation *relaxation, const Network *network) {
    for (int unit = 0; unit < WIDTH; unit++) {
        relaxation->gains[unit] = 0;
        for (int feature = 0; feature < WIDTH; feature++) {
            float weight = network->cell_to_hidden.rows[feature][unit];
            relaxation->transposed.rows[unit][feature] = weight;
            relaxation->gains[unit] += __builtin_fabsf(weight);
        }
    }
}

/* The features are taken in groups, which share a pass over the cells. */
enum { GROUP = 4 };
#define EACH_OF_GROUP(i) _Pragma("GCC unroll 4") for (int i = 0; i < GROUP; i++)

/* The vectors with a cell on the shortlist. */
typedef struct {
    int count;
    const Natives *maps[BOARD_VECTORS];
    NativeMasks others[BOARD_VECTORS]; /* all ones for the cells that are not on it */
} Listed;

/* Makes the other cells' values not a number. Given first, they are never the larger or smaller. */
ALWAYS_INLINE Natives only_listed(const Listed *listed, int vector, Natives values) {
    return (Natives)((NativeMasks)values | listed->others[vector]);
}

/* Sets the middle of each feature's range over the shortlist, and half its width. */
static void find_ranges(const Listed *listed, uint32_t used, float *middles, float *radii) {
    for (int group = 0; group < WIDTH; group += GROUP) {
        Natives lows[GROUP], highs[GROUP];
        EACH_OF_GROUP (i)
            lows[i] = natives_of(__builtin_inff()), highs[i] = -lows[i];
        for (int vector = 0; vector < listed->count; vector++)
            EACH_OF_GROUP (i) {
                Natives values = only_listed(listed, vector, listed->maps[vector][group + i]);
                lows[i] = natives_smaller(values, lows[i]);
                highs[i] = natives_larger(values, highs[i]);
            }
        Floats extremes[2 * GROUP];
        EACH_OF_GROUP (i)
            extremes[i] = natives_narrowed(highs[i]),
            extremes[GROUP + i] = natives_narrowed(-lows[i]);
        Floats ends = floats_highest_of_each(extremes);
        ends = floats_where((uint8_t)((used >> group & 0xF) * 0x11), ends / 2);
        Floats swapped = FLOATS_PICKED(ends, ends, 4, 5, 6, 7, 0, 1, 2, 3);
        memcpy(middles + group, &(Floats[]){ends - swapped}, GROUP * sizeof(float));
        memcpy(radii + group, &(Floats[]){ends + swapped}, GROUP * sizeof(float));
    }
}

/* Sets the weights of the linear function, and returns its constant. */
static float relax(const Relaxation *relaxation, const Network *network, const Context *context,
                   uint32_t used, const float *middles, const float *radii, float *weights) {
    Natives middle[LAYER_VECTORS], radius[LAYER_VECTORS], largest = {0};
    EACH_LAYER_VECTOR (v) {
        middle[v] = LAYER_AT(context->hidden_bias, v), radius[v] = (Natives){0};
        largest = natives_larger(largest, natives_size(LAYER_AT(middles, v)) + LAYER_AT(radii, v));
    }
    for (; used; used &= used - 1) {
        int feature = __builtin_ctz(used);
        EACH_LAYER_VECTOR (v) {
            Natives row = LAYER_AT(network->cell_to_hidden.rows[feature], v);
            middle[v] += middles[feature] * row;
            radius[v] += radii[feature] * natives_size(row);
        }
    }
    float largest_feature = floats_maximum(natives_narrowed(largest));
    FLOAT_ALIGNED float slopes[WIDTH];
    Natives constant = {0}, sizes = {0}, zeros = {0};
    EACH_LAYER_VECTOR (v) {
        Natives weight = LAYER_AT(context->hidden_weight, v),
                bias = LAYER_AT(context->hidden_bias, v);
        Natives above = natives_larger(middle[v] + radius[v], zeros);
        Natives below = natives_larger(radius[v] - middle[v], zeros);
        Natives slope = above / (above + below + 1e-20f);
        LAYER_AT(slopes, v) = weight * slope;
        constant += slope * (weight * bias + natives_larger(weight, zeros) * below);
        sizes += natives_size(weight) *
                     (natives_size(bias) + largest_feature * LAYER_AT(relaxation->gains, v)) +
                 largest_feature * natives_size(LAYER_AT(context->cell_weight, v));
    }
    multiply(slopes, &relaxation->transposed, weights);
    EACH_LAYER_VECTOR (v)
        LAYER_AT(weights, v) += LAYER_AT(context->cell_weight, v);
    return floats_total(plus_natives((Floats){0}, constant + ROUNDING_SHARE * sizes));
}

float bound_scores(const Relaxation *relaxation, const Network *network, const Context *context,
                   const ExpertFeatures *inputs, int cell_count, float *bounds) {
    Listed listed;
    listed.count = inputs->vector_count;
    for (int i = 0; i < listed.count; i++) {
        listed.maps[i] = inputs->maps[inputs->vectors[i]];
        listed.others[i] =
            ~native_masks(bb_bits(&inputs->shortlist, inputs->vectors[i] * NATIVE_LANES));
    }
    FLOAT_ALIGNED float middles[WIDTH], radii[WIDTH], weights[WIDTH];
    find_ranges(&listed, inputs->used, middles, radii);
    float constant = relax(relaxation, network, context, inputs->used, middles, radii, weights);

    Natives none = natives_of(-__builtin_inff()), highest = none, factors[WIDTH];
    for (int feature = 0; feature < WIDTH; feature++)
        factors[feature] = natives_of(inputs->used >> feature & 1 ? weights[feature] : 0);
    EACH_NATIVE_VECTOR (first, cell_count)
        NATIVES_AT(bounds + first) = none;
    for (int vector = 0; vector < listed.count; vector++) {
        Natives sums[GROUP] = {natives_of(constant)};
#pragma GCC unroll 32
        for (int feature = 0; feature < WIDTH; feature++)
            sums[feature % GROUP] += factors[feature] * listed.maps[vector][feature];
        Natives sum = only_listed(&listed, vector, (sums[0] + sums[1]) + (sums[2] + sums[3]));
        NATIVES_AT(bounds + inputs->vectors[vector] * NATIVE_LANES) = natives_larger(sum, none);
        highest = natives_larger(sum, highest);
    }
    return floats_maximum(natives_narrowed(highest));
}
