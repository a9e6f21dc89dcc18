#include "strategies/wary/policy.h"

void load_wary_policy(WaryPolicy *policy, const Rules *rules) {
    const int16_t *weights = rules->apart ? WARY_WEIGHTS_APART : WARY_WEIGHTS_ALLOWED;
    for (int i = 0; i < WARY_WEIGHTS; i++)
        ((float *)policy)[i] = (float)weights[i] / WARY_WEIGHT_SCALE;
}

static void apply_gates(const WaryNetwork *network, const float *gates, GatedWeights *gated) {
    enum { VECTORS = GATED_FLOATS / FLOAT_LANES };
    Floats sums[VECTORS] = {{0}};
    for (int gate = 0; gate < GATES; gate++)
        for (int v = 0; v < VECTORS; v++)
            sums[v] += gates[gate] * ((const Floats *)&network->by_gate[gate])[v];
    for (int v = 0; v < VECTORS; v++)
        ((Floats *)gated)[v] = sums[v];
}

/* `used` lists the maps that are not all zeros. */
ALWAYS_INLINE Floats score_cells(const WaryNetwork *network, const GatedWeights *gated,
                                 const WaryFeatures *features, const int *used, int count,
                                 Cell first) {
    Floats units[UNITS], score = {0};
    for (int unit = 0; unit < UNITS; unit++)
        units[unit] = (Floats){0} + gated->unit_bias[unit];
    for (const int *map = used; map < used + count; map++) {
        Floats values = *(const Floats *)(features->maps[*map] + first);
        score += values * gated->map_weight[*map];
        for (int unit = 0; unit < UNITS; unit++)
            units[unit] += values * network->map_to_unit[*map][unit];
    }
    for (int unit = 0; unit < UNITS; unit++)
        score += floats_larger(units[unit], (Floats){0}) * gated->unit_weight[unit];
    return score;
}

void softmax_init(Softmax *softmax, const WaryPolicy *policy, const WaryFeatures *features) {
    const WaryNetwork *network = &policy->of[features->finishing];
    apply_gates(network, features->gates, &softmax->gated);
    int used[MAPS], count = 0;
    for (int map = 0; map < MAPS; map++)
        if (features->maps[map])
            used[count++] = map;

    const float lowest = -1e6f;
    Floats *odds = (Floats *)softmax->odds, highest = (Floats){0} + lowest;
    softmax->lanes = features->lattices.lanes;
    for (int v = 0; v < softmax->lanes / FLOAT_LANES; v++) {
        uint8_t choices = bb_byte(&features->choices, v * FLOAT_LANES);
        odds[v] = floats_where((uint8_t)~choices, (Floats){0} + lowest);
        if (choices)
            odds[v] +=
                score_cells(network, &softmax->gated, features, used, count, v * FLOAT_LANES);
        highest = floats_larger(highest, odds[v]);
    }
    float best = lowest;
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        best = larger(best, highest[lane]);
    softmax->total = 0;
    for (int v = 0; v < softmax->lanes / FLOAT_LANES; v++) {
        odds[v] =
            floats_where(bb_byte(&features->choices, v * FLOAT_LANES), floats_exp2(odds[v] - best));
        softmax->running[v] = softmax->total += floats_total(odds[v]);
    }
}

Cell softmax_draw(const Softmax *softmax, Rng *rng) {
    double left = rng_fraction(rng) * softmax->total;
    int v = 0;
    while (softmax->running[v] <= left)
        v++;
    left -= v ? softmax->running[v - 1] : 0;
    /* Rounding may leave a little over, which goes to the vector's last choice. */
    Cell drawn = NO_CELL;
    for (Cell cell = v * FLOAT_LANES; cell < (v + 1) * FLOAT_LANES && left >= 0; cell++)
        if (softmax->odds[cell] > 0)
            left -= softmax->odds[drawn = cell];
    return drawn;
}
