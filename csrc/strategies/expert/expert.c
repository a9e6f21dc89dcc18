/* Plays to finish in the fewest shots, which is not the same as hitting most often. */
#include <stdlib.h>

#include "base/memory.h"
#include "odds/density.h"
#include "strategies/expert/survey.h"
#include "strategies/strategy.h"

enum { EFFORT };

typedef struct {
    Surveyor surveyor;
    Survey survey;
    Network network;
} Expert;

static void destroy(void *state) {
    surveyor_free(&((Expert *)state)->surveyor);
    free(state);
}

static void *create(const Rules *rules, const double *options) {
    (void)options;
    Expert *expert = allocate_zeros(sizeof *expert);
    if (!expert)
        return NULL;
    const int16_t *weights = rules->apart ? WEIGHTS_APART : WEIGHTS_ALLOWED;
    for (int i = 0; i < NETWORK_WEIGHTS; i++)
        ((float *)&expert->network)[i] = (float)weights[i] / WEIGHT_SCALE;
    if (surveyor_init(&expert->surveyor, rules))
        return expert;
    destroy(expert);
    return NULL;
}

static Cell choose(const Turn *turn) {
    Expert *expert = turn->state;
    Survey *survey = &expert->survey;
    if (!survey_position(&expert->surveyor, turn->position, survey))
        return bb_first(densest_cells(turn->position));
    if (survey->count == 1)
        return survey->cells[0];
    Context context;
    network_context(&expert->network, survey->position, survey->position, &context);
    int best = 0;
    float best_score = 0, hidden[WIDTH];
    for (int i = 0; i < survey->count; i++) {
        float score = network_score(&expert->network, &context, survey->features[i], hidden);
        if (i == 0 || score > best_score)
            best = i, best_score = score;
    }
    return survey->cells[best];
}

const Strategy EXPERT = {
    .name = "expert",
    .summary = "Plays to finish in the fewest shots, not to hit most often. The strongest.",
    .options = {[EFFORT] = {"effort", "more is stronger and slower", .whole = true, .lowest = 1,
                            .highest = 3, .standard = 1}},
    .choose = choose,
    .memo_size = 1 << 21,
    .create = create,
    .destroy = destroy,
};
