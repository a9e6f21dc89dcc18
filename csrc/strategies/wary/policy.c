#include "strategies/wary/policy.h"

#include <string.h>

#include "strategies/wary/wrecks.h"

Ensemble ensemble_for(const Rules *rules) {
    if (wrecks_mislead(rules))
        return (Ensemble){1, {WARY_WEIGHTS_SILENT}};
    if (!rules->apart)
        return (Ensemble){MOST_NETWORKS,
                          {WARY_WEIGHTS_ALLOWED, WARY_WEIGHTS_ALLOWED_2, WARY_WEIGHTS_ALLOWED_3,
                           WARY_WEIGHTS_ALLOWED_4, WARY_WEIGHTS_ALLOWED_5}};
    /* That network has only met the Russian fleet. */
    bool like_russian = rules->length[0] <= 4 && rules->length[rules->size_count - 1] == 1;
    return (Ensemble){1, {like_russian ? WARY_WEIGHTS_SINGLES : WARY_WEIGHTS_APART}};
}

void load_wary_policy(WaryPolicy *policy, const int16_t *weights) {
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
    const WaryNetwork *network = &policy->of[features->finishing];
    int used[MAPS], count = list_maps(features, used);
    for (Bitboard choices = features->choices; bb_any(choices);) {
        Cell cell = bb_pop(&choices);
        Floats units = FLOATS_AT(gated->unit_bias);
        float direct = 0;
        for (const int *map = used; map < used + count; map++) {
            float value = features->maps[*map][cell];
            units += value * FLOATS_AT(network->map_to_unit[*map]);
            direct += value * gated->map_weight[*map];
        }
        scores[cell] = direct + floats_total(floats_larger(units, floats_of(0)) *
                                             FLOATS_AT(gated->unit_weight));
    }
}

/* The bits after the point. Maps lie within 8 of zero, and weights are held to 16. */
enum { MAP_BITS = 12, WEIGHT_BITS = 11, UNIT_BITS = MAP_BITS + WEIGHT_BITS - 15 };

/* A fixed-point number twice over, as a vector is filled quickest from 32 bits. */
ALWAYS_INLINE uint32_t fixed_point(float value, int bits) {
    float scaled = smaller(larger(value * (float)(1 << bits), -INT16_MAX), INT16_MAX);
    return ((uint32_t)(int32_t)scaled & UINT16_MAX) * 0x10001u;
}

/* Half of a vector's worth of shorts, before and after they are packed into it. */
enum { HALF_LANES = SHORT_LANES / 2 };
typedef float HalfFloats __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
typedef int32_t HalfInts __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t HalfBits __attribute__((vector_size(VECTOR_BYTES)));

ALWAYS_INLINE SignedShorts in_every_lane(uint32_t twice) {
    return (SignedShorts)((HalfBits){0} + twice);
}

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

static bool is_border_map(int map) { return MAP_BORDER <= map && map < MAP_HITS_BESIDE; }

void quantise_weights(const WaryPolicy *policy, const WaryFeatures *features,
                      QuantisedWeights *quantised) {
    memset(quantised->by_border, 0, sizeof quantised->by_border);
    for (int map = 0; map < MAPS; map++)
        for (int unit = 0; unit < UNITS; unit++) {
            SignedShorts weight = quantised->map_to_unit[map][unit] =
                in_every_lane(fixed_point(policy->of[0].map_to_unit[map][unit], WEIGHT_BITS));
            for (Cell first = 0; first < BOARD_BITS && is_border_map(map); first += SHORT_LANES)
                quantised->by_border[first / SHORT_LANES][unit] +=
                    shorts_times(pack_cells(features->own[map] + first), weight);
        }
}

void score_board(const QuantisedWeights *quantised, const GatedWeights *gated,
                 const WaryFeatures *features, float *scores) {
    int used[MAPS], count = 0;
    for (int map = 0; map < MAP_DAMAGE; map++) {
        used[count] = map;
        count += features->maps[map] && !is_border_map(map);
    }
    uint32_t biases[UNITS], direct_weights[MAP_SLOTS];
    for (int unit = 0; unit < UNITS; unit++)
        biases[unit] = fixed_point(gated->unit_bias[unit], UNIT_BITS);
    for (int map = 0; map < MAP_SLOTS; map++)
        direct_weights[map] = fixed_point(gated->map_weight[map], WEIGHT_BITS);
    for (Cell first = 0; first < features->lattices.lanes; first += SHORT_LANES) {
        SignedShorts units[UNITS], direct = {0};
        for (int unit = 0; unit < UNITS; unit++)
            units[unit] =
                quantised->by_border[first / SHORT_LANES][unit] + in_every_lane(biases[unit]);
        for (int map = MAP_BORDER; map < MAP_HITS_BESIDE; map++)
            direct += shorts_times(pack_cells(features->own[map] + first),
                                   in_every_lane(direct_weights[map]));
        for (const int *map = used; map < used + count; map++) {
            SignedShorts values = pack_cells(features->maps[*map] + first);
            direct += shorts_times(values, in_every_lane(direct_weights[*map]));
            for (int unit = 0; unit < UNITS; unit++)
                units[unit] += shorts_times(values, quantised->map_to_unit[*map][unit]);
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
