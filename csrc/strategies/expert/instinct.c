#include "strategies/expert/instinct.h"

void load_tuned_network(Network *network, const Rules *rules) {
    const int16_t *weights = rings_matter(rules) ? WEIGHTS_LARGE
                             : rules->apart      ? WEIGHTS_APART
                                                 : WEIGHTS_ALLOWED;
    for (int i = 0; i < NETWORK_WEIGHTS; i++)
        ((float *)network)[i] = (float)weights[i] / WEIGHT_SCALE;
}

bool instinct_init(Instinct *instinct, const Rules *rules) {
    load_tuned_network(&instinct->network, rules);
    return surveyor_init(&instinct->surveyor, rules);
}

void instinct_free(Instinct *instinct) { surveyor_free(&instinct->surveyor); }

int instinct_rank(Instinct *instinct, const Position *position, int most, float margin,
                  Cell *cells) {
    Survey *survey = &instinct->survey;
    if (!survey_position(&instinct->surveyor, position, survey))
        return 0;
    if (survey->count == 1) {
        cells[0] = survey->cells[0];
        return 1;
    }

    Context context;
    network_context(&instinct->network, survey->position, survey->position, &context);
    float scores[BOARD_BITS], hidden[WIDTH], lowest = -__builtin_inff();
    for (int i = 0; i < survey->count; i++)
        scores[i] = network_score(&instinct->network, &context, survey->features[i], hidden);

    int ranked = 0;
    for (; ranked < most && ranked < survey->count; ranked++) {
        int best = 0;
        for (int i = 1; i < survey->count; i++)
            best = scores[i] > scores[best] ? i : best;
        if (scores[best] < lowest)
            break;
        lowest = larger(lowest, scores[best] - margin);
        cells[ranked] = survey->cells[best];
        scores[best] = -__builtin_inff();
    }
    return ranked;
}
