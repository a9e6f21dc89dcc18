#include "strategies/expert/policy.h"

void load_tuned_network(Network *network, const Rules *rules) {
    const int16_t *weights = rings_matter(rules) ? WEIGHTS_LARGE
                             : rules->apart      ? WEIGHTS_APART
                                                 : WEIGHTS_ALLOWED;
    for (int i = 0; i < NETWORK_WEIGHTS; i++)
        ((float *)network)[i] = (float)weights[i] / WEIGHT_SCALE;
}

bool policy_init(ExpertPolicy *policy, const Rules *rules) {
    load_tuned_network(&policy->network, rules);
    return extractor_init(&policy->extractor, rules);
}

void policy_free(ExpertPolicy *policy) { extractor_free(&policy->extractor); }

int policy_rank(ExpertPolicy *policy, const Position *position, int most, float margin,
                Cell *cells) {
    ExpertFeatures *inputs = &policy->inputs;
    if (!extract_features(&policy->extractor, position, inputs))
        return 0;
    if (inputs->count == 1) {
        cells[0] = inputs->cells[0];
        return 1;
    }

    Context context;
    network_context(&policy->network, inputs->position, inputs->position, &context);
    float scores[BOARD_BITS], hidden[WIDTH], lowest = -__builtin_inff();
    for (int i = 0; i < inputs->count; i++)
        scores[i] = network_score(&policy->network, &context, inputs->features[i], hidden);

    int ranked = 0;
    for (; ranked < most && ranked < inputs->count; ranked++) {
        int best = 0;
        for (int i = 1; i < inputs->count; i++)
            best = scores[i] > scores[best] ? i : best;
        if (scores[best] < lowest)
            break;
        lowest = larger(lowest, scores[best] - margin);
        cells[ranked] = inputs->cells[best];
        scores[best] = -__builtin_inff();
    }
    return ranked;
}
