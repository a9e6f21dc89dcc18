#include "odds/convolution.h"

/* Runs a statement for each vector of cells, from `first` on, as in WITH_LENGTHS. */
#define EACH_VECTOR_OF_SIZE(rules, size, ...)                                                      \
    WITH_LENGTHS(rules, size, EACH_NATIVE_VECTOR (first, (rules)->cell_count) __VA_ARGS__)

void add_covering(const Rules *rules, const FloatGrid *placements, int size, Direction direction,
                  float *cells) {
    int step = rules->step[direction];
    EACH_VECTOR_OF_SIZE(rules, size, {
        NATIVES_AT(cells + first) =
            plus_shifts(NATIVES_AT(cells + first), with_margins(placements) + first, -step,
                        direction == ACROSS ? across : down);
    })
}

void cover_both_ways(const Rules *rules, const FloatGrid placements[DIRECTIONS], int size, bool add,
                     float *cells) {
    int width = rules->width;
    EACH_VECTOR_OF_SIZE(rules, size, {
        Natives sum = add ? NATIVES_AT(cells + first) : (Natives){0};
        sum = plus_shifts(sum, with_margins(&placements[ACROSS]) + first, -1, across);
        NATIVES_AT(cells + first) =
            plus_shifts(sum, with_margins(&placements[DOWN]) + first, -width, down);
    })
}

void weigh_by_sum(const Rules *rules, const float *weights, const FloatGrid *cells, int size,
                  Direction direction, FloatGrid *placements) {
    int step = rules->step[direction];
    EACH_VECTOR_OF_SIZE(rules, size, {
        Natives sum = plus_shifts((Natives){0}, with_margins(cells) + first, step,
                                  direction == ACROSS ? across : down);
        NATIVES_AT(placements->at + first) = NATIVES_AT(weights + first) * sum;
    })
}
