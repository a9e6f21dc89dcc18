#include "strategies/wary/policy.h"

#include <stddef.h>

void load_wary_policy(WaryPolicy *policy, const Rules *rules) {
    const int16_t *weights = rules->apart ? WARY_WEIGHTS_APART : WARY_WEIGHTS_ALLOWED;
    for (int i = 0; i < WARY_WEIGHTS; i++)
        ((float *)policy)[i] = (float)weights[i] / WARY_WEIGHT_SCALE;
}

void apply_gates(const WaryPolicy *policy, const WaryFeatures *features, GatedWeights *gated) {
    enum { VECTORS = GATED_FLOATS / FLOAT_LANES };
    const WaryNetwork *network = &policy->of[features->finishing];
    Floats sums[VECTORS] = {{0}};
    int open[GATES], count = 0;
    for (int gate = 0; gate < GATES; gate++) {
        open[count] = gate;
        count += features->gates[gate] != 0;
    }
    for (const int *gate = open; gate < open + count; gate++)
        for (int v = 0; v < VECTORS; v++)
            sums[v] += features->gates[*gate] * ((const Floats *)&network->by_gate[*gate])[v];
    for (int v = 0; v < VECTORS; v++)
        ((Floats *)gated)[v] = sums[v];
}

/* Lists the maps that are not all zeros. */
static int list_maps(const WaryFeatures *features, int *used) {
    int count = 0;
    for (int map = 0; map < MAPS; map++) {
        used[count] = map;
        count += features->maps[map] != NULL;
    }
    return count;
}

void score_choices(const WaryPolicy *policy, const GatedWeights *gated,
                   const WaryFeatures *features, float *scores) {
    /* The units fill two vectors, which overlap. */
    enum { LAST = UNITS - FLOAT_LANES, NOT_IN_FIRST = 0xFF << (FLOAT_LANES - LAST) & 0xFF };
    const WaryNetwork *network = &policy->of[features->finishing];
    int used[MAPS], count = list_maps(features, used);
    for (Bitboard choices = features->choices; bb_any(choices);) {
        Cell cell = bb_pop(&choices);
        Floats first = FLOATS_AT(gated->unit_bias), last = FLOATS_AT(gated->unit_bias + LAST);
        float direct = 0;
        for (const int *map = used; map < used + count; map++) {
            float value = features->maps[*map][cell];
            first += value * FLOATS_AT(network->map_to_unit[*map]);
            last += value * FLOATS_AT(network->map_to_unit[*map] + LAST);
            direct += value * gated->map_weight[*map];
        }
        first = floats_larger(first, floats_of(0)) * FLOATS_AT(gated->unit_weight);
        last = floats_larger(last, floats_of(0)) * FLOATS_AT(gated->unit_weight + LAST);
        scores[cell] = direct + floats_total(first + floats_where(NOT_IN_FIRST, last));
    }
}

/* The bits after the point. Maps lie within 8 of zero, and weights are held to 16. */
enum { MAP_BITS = 12, WEIGHT_BITS = 11, UNIT_BITS = MAP_BITS + WEIGHT_BITS - 15 };

ALWAYS_INLINE SignedShorts fixed_point(float value, int bits) {
    int scaled = (int)(value * (float)(1 << bits));
    scaled = scaled > INT16_MAX ? INT16_MAX : scaled < -INT16_MAX ? -INT16_MAX : scaled;
    return (SignedShorts){0} + (int16_t)scaled;
}

void quantise_weights(const WaryPolicy *policy, QuantisedWeights *quantised) {
    for (int map = 0; map < MAPS; map++)
        for (int unit = 0; unit < UNITS; unit++)
            quantised->map_to_unit[map][unit] =
                fixed_point(policy->of[0].map_to_unit[map][unit], WEIGHT_BITS);
}

/* Half of a vector's worth of shorts, before and after they are packed into it. */
enum { HALF_LANES = SHORT_LANES / 2 };
typedef float HalfFloats __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
typedef int32_t HalfInts __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t HalfBits __attribute__((vector_size(VECTOR_BYTES)));

/* The first half of the cells go to the even lanes, and the others to the odd ones. Adding a large
 * number rounds a float, and leaves the fixed-point value in its lowest bits. */
ALWAYS_INLINE SignedShorts pack_cells(const float *values) {
    const float rounder = 3 << (22 - MAP_BITS);
    HalfBits even = (HalfBits)(*(const HalfFloats *)values + rounder);
    HalfBits odd = (HalfBits)(*(const HalfFloats *)(values + HALF_LANES) + rounder);
    return (SignedShorts)((even & UINT16_MAX) | odd << 16);
}

/* Adds `weight` times the cells of pack_cells to two sums. */
ALWAYS_INLINE void add_unpacked(HalfFloats sums[2], SignedShorts cells, float weight) {
    HalfInts even = (HalfInts)((HalfBits)cells << 16), odd = (HalfInts)cells & ~UINT16_MAX;
    sums[0] += weight * __builtin_convertvector(even, HalfFloats);
    sums[1] += weight * __builtin_convertvector(odd, HalfFloats);
}

void score_board(const QuantisedWeights *quantised, const GatedWeights *gated,
                 const WaryFeatures *features, float *scores) {
    int used[MAPS], count = list_maps(features, used);
    SignedShorts biases[UNITS], direct_weights[MAPS];
    for (int unit = 0; unit < UNITS; unit++)
        biases[unit] = fixed_point(gated->unit_bias[unit], UNIT_BITS);
    for (int i = 0; i < count; i++)
        direct_weights[i] = fixed_point(gated->map_weight[used[i]], WEIGHT_BITS);
    for (Cell first = 0; first < features->lattices.lanes; first += SHORT_LANES) {
        SignedShorts units[UNITS], direct = {0};
        for (int unit = 0; unit < UNITS; unit++)
            units[unit] = biases[unit];
        for (int i = 0; i < count; i++) {
            SignedShorts values = pack_cells(features->maps[used[i]] + first);
            direct += shorts_times(values, direct_weights[i]);
            for (int unit = 0; unit < UNITS; unit++)
                units[unit] += shorts_times(values, quantised->map_to_unit[used[i]][unit]);
        }
        HalfFloats sums[2] = {{0}};
        add_unpacked(sums, direct, 1);
        for (int unit = 0; unit < UNITS; unit++)
            add_unpacked(sums, units[unit] & (units[unit] > 0), gated->unit_weight[unit]);
        for (int half = 0; half < 2; half++)
            *(HalfFloats *)(scores + first + half * HALF_LANES) =
                sums[half] / (1 << (16 + UNIT_BITS));
    }
}
