#include "strategies/expert/plan.h"

#include <string.h>

#include "strategies/expert/floats.h"

enum { ROUNDS = 8 };

/* How readily a cell is needed, and how far it moves towards that in a round. */
#define SHARPNESS 16.0f
#define DAMPING 0.6f
/* A cell's escaping weight is judged partly against its own weight, since even unlikely placements
 * must be caught in the end, and this much against the best cell's. */
#define SCALE_MIX 0.3f

/* The values that lie `offset` cells further on. */
ALWAYS_INLINE const float *shifted(const Sheet *sheet, int offset) {
    return (const float *)sheet + BOARD_BITS + offset;
}

/* A ship too long to lie this way has no placements, and must not be followed off the sheet. */
ALWAYS_INLINE int length_along(const Rules *rules, int size, Direction direction) {
    return direction == DOWN && rules->length[size] > rules->height ? 0 : rules->length[size];
}

ALWAYS_INLINE void add_shifts(const float *restrict values, int step, int length, int lanes,
                              float *restrict cells) {
    EACH_FLOAT (cell, lanes) {
        float sum = cells[cell];
        for (int i = 0; i < length; i++)
            sum += values[cell - i * step];
        cells[cell] = sum;
    }
}

ALWAYS_INLINE void multiply_shifts(const float *restrict weights, const float *restrict spared,
                                   int step, int length, int lanes, float *restrict escaping) {
    EACH_FLOAT (bow, lanes) {
        float product = weights[bow];
        for (int i = 0; i < length; i++)
            product *= spared[bow + i * step];
        escaping[bow] = product;
    }
}

/* The usual lengths get loops of constant length, which vectorise. */
#define WITH_CONSTANT(length, call)                                                                \
    switch (length) {                                                                              \
    case 2: call(2); break;                                                                        \
    case 3: call(3); break;                                                                        \
    case 4: call(4); break;                                                                        \
    case 5: call(5); break;                                                                        \
    default: call(length);                                                                         \
    }

void add_covering(const Rules *rules, const Sheet *placements, int size, Direction direction,
                  float *cells) {
    int lanes = whole_floats(rules->cell_count), step = rules->step[direction];
#define ADD(length) add_shifts(shifted(placements, 0), step, length, lanes, cells)
    WITH_CONSTANT(length_along(rules, size, direction), ADD)
}

/* For each cell, the weight through it that escapes every cell, itself included. */
static void find_escaping(Plan *plan, const Rules *rules, float *through) {
    int lanes = whole_floats(rules->cell_count);
    for (int i = 0; i < plan->size_count; i++)
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
#define MULTIPLY(length)                                                                           \
    multiply_shifts(plan->weights[i][direction].at, shifted(&plan->spared, 0),                     \
                    rules->step[direction], length, lanes, plan->escaping[i][direction].at)
            WITH_CONSTANT(length_along(rules, plan->sizes[i], direction), MULTIPLY)
        }
    memset(through, 0, BOARD_BITS * sizeof *through);
    for (int i = 0; i < plan->size_count; i++)
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
            add_covering(rules, &plan->escaping[i][direction], plan->sizes[i], direction, through);
}

void plan_search(Plan *plan, const Rules *rules, const float *restrict urgent) {
    enum { FIRST_SHARE, SECOND_SHARE, HALFWAY_SHARE, LAST_SHARE, NEEDED };
    int lanes = whole_floats(rules->cell_count);
    float *restrict spared = plan->spared.at;
    float scale[BOARD_BITS], through[BOARD_BITS];
    EACH_FLOAT (cell, lanes) {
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
