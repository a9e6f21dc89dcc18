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

/* The next functions give network_score of every cell on the shortlist, to the bit: each sum is
 * made in the same order, less the features that are zeros. */

/* The part of the scores that weighs the cells' features themselves. */
static void score_directly(const ExpertFeatures *inputs, const Context *context, int cell_count,
                           float *scores) {
    static const float ZEROS[BOARD_BITS];
    const float *maps[WIDTH];
    for (int feature = 0; feature < WIDTH; feature++)
        maps[feature] = inputs->used >> feature & 1 ? inputs->maps[feature] : ZEROS;
    EACH_FLOAT_VECTOR (first, cell_count) {
        if (!bb_byte(&inputs->shortlist, first))
            continue;
        Floats parts[FLOAT_LANES] = {{0}};
#pragma GCC unroll 32
        for (int feature = 0; feature < WIDTH; feature++)
            parts[feature % FLOAT_LANES] +=
                FLOATS_AT(maps[feature] + first) * context->cell_weight[feature];
        FLOATS_AT(scores + first) = ((parts[0] + parts[4]) + (parts[2] + parts[6])) +
                                    ((parts[1] + parts[5]) + (parts[3] + parts[7]));
    }
}

/* Cells are scored in groups, which share the loads of the weights and hide the sums' latency. */
enum { GROUP_CELLS = VECTOR_BYTES == sizeof(Floats) ? 2 : 1, LAYER_VECTORS = WIDTH / FLOAT_LANES };

typedef struct {
    const float *map, *weights;
} Input;

/* The part that goes through the hidden layer. */
ALWAYS_INLINE void score_group(const Input *used, int used_count, const Context *context,
                               const uint16_t *cells, float *scores) {
    Floats hidden[GROUP_CELLS][LAYER_VECTORS] = {{{0}}};
    for (const Input *input = used; input < used + used_count; input++)
        for (int v = 0; v < LAYER_VECTORS; v++) {
            Floats weights = floats_in_register(FLOATS_AT(input->weights + v * FLOAT_LANES));
            for (int i = 0; i < GROUP_CELLS; i++)
                hidden[i][v] += input->map[cells[i]] * weights;
        }
    for (int i = 0; i < GROUP_CELLS; i++) {
        Floats parts = {0};
        for (int v = 0; v < LAYER_VECTORS; v++) {
            Floats unit = hidden[i][v] + FLOATS_AT(context->hidden_bias + v * FLOAT_LANES);
            parts += floats_larger(unit, floats_of(0)) *
                     FLOATS_AT(context->hidden_weight + v * FLOAT_LANES);
        }
        scores[i] = floats_total(parts);
    }
}

/* `scores` is in the order of the shortlist. */
static void score_shortlist(const Network *network, const ExpertFeatures *inputs, int cell_count,
                            float *scores) {
    Context context;
    network_context(network, inputs->position, inputs->position, &context);
    Input used[WIDTH];
    int used_count = 0;
    for (uint32_t features = inputs->used; features; features &= features - 1) {
        int feature = __builtin_ctz(features);
        used[used_count++] = (Input){inputs->maps[feature], network->cell_to_hidden.rows[feature]};
    }
    /* The last group overlaps the one before it. */
    for (int next = 0; next < inputs->count; next += GROUP_CELLS) {
        int first = next + GROUP_CELLS <= inputs->count ? next : inputs->count - GROUP_CELLS;
        score_group(used, used_count, &context, inputs->cells + first, scores + first);
    }
    FLOAT_ALIGNED float direct[BOARD_BITS];
    score_directly(inputs, &context, cell_count, direct);
    for (int i = 0; i < inputs->count; i++)
        scores[i] += direct[inputs->cells[i]];
}

int policy_rank(ExpertPolicy *policy, const Position *position, int most, float margin,
                Cell *cells) {
    ExpertFeatures *inputs = &policy->inputs;
    if (!extract_features(&policy->extractor, position, inputs))
        return 0;
    if (inputs->count == 1) {
        cells[0] = inputs->cells[0];
        return 1;
    }

    float scores[BOARD_BITS], lowest = -__builtin_inff();
    score_shortlist(&policy->network, inputs, position->rules->cell_count, scores);

    int ranked = 0;
    for (; ranked < most && ranked < inputs->count; ranked++) {
        int best = 0;
        float highest = scores[0];
        for (int i = 1; i < inputs->count; i++)
            highest = larger(scores[i], highest);
        while (scores[best] < highest)
            best++;
        if (scores[best] < lowest)
            break;
        lowest = larger(lowest, scores[best] - margin);
        cells[ranked] = inputs->cells[best];
        scores[best] = -__builtin_inff();
    }
    return ranked;
}
