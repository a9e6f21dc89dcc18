#include "strategies/expert/plan.h"

#include "base/floats.h"

enum { ROUNDS = 8 };

/* How readily a cell is needed, and how far it moves towards that in a round. */
#define SHARPNESS 16.0f
#define DAMPING 0.6f
/* A cell's escaping weight is judged partly against its own weight, since even unlikely placements
 * must be caught in the end, and this much against the best cell's. */
#define SCALE_MIX 0.3f

/* For each cell, the weight through it that escapes every cell, itself included. */
static void find_escaping(Plan *plan, const Rules *rules, float *through) {
    for (int i = 0; i < plan->size_count; i++)
        weigh_by_product(rules, plan->weights[i], &plan->spared, plan->sizes[i], plan->escaping[i]);
    for (int i = 0; i < plan->size_count; i++)
        cover_both_ways(rules, plan->escaping[i], plan->sizes[i], i > 0, through);
}

void plan_search(Plan *plan, const Rules *rules, const float *restrict urgent) {
    enum { FIRST_SHARE, SECOND_SHARE, HALFWAY_SHARE, LAST_SHARE, NEEDED };
    int lanes = whole_floats(rules->cell_count);
    float *restrict spared = plan->spared.at;
    FLOAT_ALIGNED float scale[BOARD_BITS], through[BOARD_BITS];
    EACH_FLOAT (cell, lanes) {
        through[cell] = 0;
        scale[cell] = 1 / (urgent[cell] * (1 - SCALE_MIX) + SCALE_MIX);
        spared[cell] = 1 / (1 + 1.5f * urgent[cell] * urgent[cell]);
    }
    for (int round = 0; round < ROUNDS; round++) {
        find_escaping(plan, rules, through);
        int feature = round < 2 ? round : round < ROUNDS / 2 ? HALFWAY_SHARE : LAST_SHARE;
        float *restrict shares = plan->features[feature];
        EACH_FLOAT (cell, lanes) {
            float share = shares[cell] = through[cell] / spared[cell] * scale[cell];
            float need = SHARPNESS * share * share * share;
            spared[cell] += DAMPING * (1 / (1 + need) - spared[cell]);
        }
    }
    EACH_FLOAT (cell, lanes)
        plan->features[NEEDED][cell] = 1 - spared[cell];
}
