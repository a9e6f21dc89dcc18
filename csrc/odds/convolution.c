#include "odds/convolution.h"

/* As `at`, but it may be indexed into the margins. */
ALWAYS_INLINE const float *with_margins(const FloatGrid *grid) {
    return (const float *)grid + BOARD_BITS;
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

ALWAYS_INLINE void sum_shifts(const float *restrict weights, const float *restrict cells, int step,
                              int length, int lanes, float *restrict placements) {
    EACH_FLOAT (bow, lanes) {
        float sum = 0;
        for (int i = 0; i < length; i++)
            sum += cells[bow + i * step];
        placements[bow] = weights[bow] * sum;
    }
}

ALWAYS_INLINE void multiply_shifts(const float *restrict weights, const float *restrict cells,
                                   int step, int length, int lanes, float *restrict placements) {
    EACH_FLOAT (bow, lanes) {
        float product = weights[bow];
        for (int i = 0; i < length; i++)
            product *= cells[bow + i * step];
        placements[bow] = product;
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

void add_covering(const Rules *rules, const FloatGrid *placements, int size, Direction direction,
                  float *cells) {
    int lanes = whole_floats(rules->cell_count), step = rules->step[direction];
#define ADD(length) add_shifts(with_margins(placements), step, length, lanes, cells)
    WITH_CONSTANT(length_along(rules, size, direction), ADD)
}

void weigh_by_sum(const Rules *rules, const float *weights, const FloatGrid *cells, int size,
                  Direction direction, FloatGrid *placements) {
    int lanes = whole_floats(rules->cell_count), step = rules->step[direction];
#define SUM(length) sum_shifts(weights, with_margins(cells), step, length, lanes, placements->at)
    WITH_CONSTANT(length_along(rules, size, direction), SUM)
}

void weigh_by_product(const Rules *rules, const float *weights, const FloatGrid *cells, int size,
                      Direction direction, FloatGrid *placements) {
    int lanes = whole_floats(rules->cell_count), step = rules->step[direction];
#define MULTIPLY(length)                                                                           \
    multiply_shifts(weights, with_margins(cells), step, length, lanes, placements->at)
    WITH_CONSTANT(length_along(rules, size, direction), MULTIPLY)
}
