#include "strategies/wary/judge.h"

void load_tuned_judges(Judges *judges, const Rules *rules) {
    const int16_t *weights = rules->apart ? JUDGES_APART : JUDGES_ALLOWED;
    for (int i = 0; i < JUDGES_WEIGHTS; i++)
        ((float *)judges)[i] = (float)weights[i] / JUDGES_SCALE;
}

static void take_stance(const Judge *judge, const float *gates, Stance *stance) {
    enum { VECTORS = STANCE_FLOATS / FLOAT_LANES };
    Floats sums[VECTORS] = {{0}};
    for (int gate = 0; gate < GATES; gate++)
        for (int v = 0; v < VECTORS; v++)
            sums[v] += gates[gate] * ((const Floats *)&judge->gate_to_stance[gate])[v];
    for (int v = 0; v < VECTORS; v++)
        ((Floats *)stance)[v] = sums[v];
}

/* `used` lists the maps that are not all zeros. */
ALWAYS_INLINE Floats score_cells(const Judge *judge, const Stance *stance, const Outlook *outlook,
                                 const int *used, int count, Cell first) {
    Floats units[UNITS], score = {0};
    for (int unit = 0; unit < UNITS; unit++)
        units[unit] = (Floats){0} + stance->unit_bias[unit];
    for (const int *map = used; map < used + count; map++) {
        Floats values = *(const Floats *)(outlook->maps[*map] + first);
        score += values * stance->map_weight[*map];
        for (int unit = 0; unit < UNITS; unit++)
            units[unit] += values * judge->map_to_unit[*map][unit];
    }
    for (int unit = 0; unit < UNITS; unit++)
        score += floats_larger(units[unit], (Floats){0}) * stance->unit_weight[unit];
    return score;
}

void lottery_open(Lottery *lottery, const Judges *judges, const Outlook *outlook) {
    const Judge *judge = &judges->of[outlook->finishing];
    take_stance(judge, outlook->gates, &lottery->stance);
    int used[MAPS], count = 0;
    for (int map = 0; map < MAPS; map++)
        if (outlook->maps[map])
            used[count++] = map;

    const float lowest = -1e6f;
    Floats *odds = (Floats *)lottery->odds, highest = (Floats){0} + lowest;
    lottery->lanes = outlook->lattices.lanes;
    for (int v = 0; v < lottery->lanes / FLOAT_LANES; v++) {
        uint8_t choices = bb_byte(outlook->choices, v * FLOAT_LANES);
        odds[v] = floats_where((uint8_t)~choices, (Floats){0} + lowest);
        if (choices)
            odds[v] += score_cells(judge, &lottery->stance, outlook, used, count, v * FLOAT_LANES);
        highest = floats_larger(highest, odds[v]);
    }
    float best = lowest;
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        best = larger(best, highest[lane]);
    lottery->total = 0;
    for (int v = 0; v < lottery->lanes / FLOAT_LANES; v++) {
        odds[v] =
            floats_where(bb_byte(outlook->choices, v * FLOAT_LANES), floats_exp2(odds[v] - best));
        lottery->running[v] = lottery->total += floats_total(odds[v]);
    }
}

Cell lottery_draw(const Lottery *lottery, Rng *rng) {
    double left = rng_fraction(rng) * lottery->total;
    int v = 0;
    while (lottery->running[v] <= left)
        v++;
    left -= v ? lottery->running[v - 1] : 0;
    /* Rounding may leave a little over, which goes to the vector's last choice. */
    Cell drawn = NO_CELL;
    for (Cell cell = v * FLOAT_LANES; cell < (v + 1) * FLOAT_LANES && left >= 0; cell++)
        if (lottery->odds[cell] > 0)
            left -= lottery->odds[drawn = cell];
    return drawn;
}
