#include "odds/convolution.h"

ALWAYS_INLINE Floats times_shifts(Floats product, const float *values, int step, int count) {
    for (int i = 0; i < count; i++)
        product *= FLOATS_AT(values + i * step);
    return product;
}

/* Runs a statement for each vector of cells, from `first` on, as in WITH_LENGTHS. */
#define EACH_VECTOR_OF_SIZE(rules, size, ...)                                                      \
    WITH_LENGTHS(rules, size, EACH_FLOAT_VECTOR (first, (rules)->cell_count) __VA_ARGS__)

void add_covering(const Rules *rules, const FloatGrid *placements, int size, Direction direction,
                  float *cells) {
    int step = rules->step[direction];
    EACH_VECTOR_OF_SIZE(rules, size, {
        FLOATS_AT(cells + first) =
            plus_shifts(FLOATS_AT(cells + first), with_margins(placements) + first, -step,
                        direction == ACROSS ? across : down);
    })
}

void cover_both_ways(const Rules *rules, const FloatGrid placements[DIRECTIONS], int size, bool add,
                     float *cells) {
    int width = rules->width;
    EACH_VECTOR_OF_SIZE(rules, size, {
        Floats sum = add ? FLOATS_AT(cells + first) : (Floats){0};
        sum = plus_shifts(sum, with_margins(&placements[ACROSS]) + first, -1, across);
        FLOATS_AT(cells + first) =
            plus_shifts(sum, with_margins(&placements[DOWN]) + first, -width, down);
    })
}

void weigh_by_sum(const Rules *rules, const float *weights, const FloatGrid *cells, int size,
                  Direction direction, FloatGrid *placements) {
    int step = rules->step[direction];
    EACH_VECTOR_OF_SIZE(rules, size, {
        Floats sum = plus_shifts((Floats){0}, with_margins(cells) + first, step,
                                 direction == ACROSS ? across : down);
        FLOATS_AT(placements->at + first) = FLOATS_AT(weights + first) * sum;
    })
}

void weigh_by_product(const Rules *rules, const FloatGrid weights[DIRECTIONS],
                      const FloatGrid *cells, int size, FloatGrid placements[DIRECTIONS]) {
    int width = rules->width;
    EACH_VECTOR_OF_SIZE(rules, size, {
        const float *values = with_margins(cells) + first;
        Floats lying_across =
            times_shifts(FLOATS_AT(weights[ACROSS].at + first), values, 1, across);
        Floats lying_down = times_shifts(FLOATS_AT(weights[DOWN].at + first), values, width, down);
        FLOATS_AT(placements[ACROSS].at + first) = lying_across;
        FLOATS_AT(placements[DOWN].at + first) = lying_down;
    })
}
