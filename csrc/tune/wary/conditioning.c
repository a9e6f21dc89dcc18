#include "tune/wary/conditioning.h"

#include <string.h>

enum { ROUNDS = 3 };

/* The bounds on a weight, against the mean of its size. They keep the features in range. */
#define LEAST_WEIGHT 1e-5f
#define MOST_WEIGHT 3.9f

static void multiply(float *restrict weights, const Row *factors, int size) {
    for (int i = 0; i < MAX_PER_SIZE; i++)
        weights[i] *= factors->of[size * MAX_PER_SIZE + i];
}

/* Weighs each placement of a size. `means` has the mean bearing to a ship of each size. */
static void weigh(const Conditioning *conditioning, const Partial *known, const Row *means,
                  int size, float *weights) {
    memcpy(weights, conditioning->weights->prior.of + size * MAX_PER_SIZE,
           MAX_PER_SIZE * sizeof *weights);
    for (int i = 0; i < known->placed; i++)
        multiply(weights, &conditioning->bearings[known->ships[i]], size);
    for (int other = 0; other < CLASSIC_SIZES; other++)
        for (int ship = other == size; ship < known->left[other]; ship++)
            multiply(weights, &means[other], size);
}

/* Takes the mean over the candidates that leave a placement room, as clashes are no bearings. */
static void find_means(const Conditioning *conditioning, const Partial *known, const Row *before,
                       Row *means) {
    for (int size = 0; size < CLASSIC_SIZES; size++) {
        if (!known->left[size])
            continue;
        float weights[MAX_PER_SIZE];
        weigh(conditioning, known, before, size, weights);
        Row sums = {{0}}, totals = {{0}};
        Placement ships[MAX_PER_SIZE];
        for (int i = pset_list(known->candidates[size], size, ships); i-- > 0;) {
            const float weight = weights[ships[i] % MAX_PER_SIZE];
            const float *restrict bearings = conditioning->bearings[ships[i]].of;
            for (int other = 0; other < CLASSIC_SIZES; other++)
                for (int k = other * MAX_PER_SIZE, end = k + MAX_PER_SIZE;
                     k < end && known->left[other] > (other == size); k += FLOAT_LANES) {
                    Floats row = FLOATS_AT(bearings + k);
                    FLOATS_AT(sums.of + k) += weight * row;
                    FLOATS_AT(totals.of + k) += (Floats)((row > 0) & (Masks)floats_of(weight));
                }
        }
        for (int k = 0; k < CLASSIC_PLACEMENTS; k++)
            means[size].of[k] = totals.of[k] > 0 ? sums.of[k] / totals.of[k] : 1;
    }
}

void conditioning_update(Conditioning *conditioning, const Rules *rules, const Weights *weights) {
    conditioning->weights = weights;
    Placement ships[CLASSIC_PLACEMENTS];
    int count = 0;
    for (int size = 0; size < CLASSIC_SIZES; size++)
        count += pset_list(rules->on_board[size], size, ships + count);
    for (const Placement *one = ships; one < ships + count; one++)
        for (const Placement *other = ships; other < ships + count; other++)
            conditioning->bearings[*one].of[*other] =
                bb_any(rules->cells[*one] & rules->cells[*other])
                    ? 0
                    : weights->table[bearing_index(rules, *one, *other)];
    Position empty;
    position_start(&empty, rules);
    for (int size = 0; size < CLASSIC_SIZES; size++)
        for (int k = 0; k < CLASSIC_PLACEMENTS; k++)
            conditioning->on_empty_sea[size].of[k] = 1;
    for (int round = 0; round < ROUNDS; round++)
        find_means(conditioning, &empty.known, conditioning->on_empty_sea,
                   conditioning->on_empty_sea);
}

void condition_on(Conditioning *conditioning, const Position *position) {
    const Partial *known = &position->known;
    Row means[CLASSIC_SIZES];
    memcpy(means, conditioning->on_empty_sea, sizeof means);
    if (known->placed > 0 && known->placed < position->rules->ship_count - 1)
        find_means(conditioning, known, conditioning->on_empty_sea, means);
    for (int size = 0; size < CLASSIC_SIZES; size++) {
        if (!known->left[size])
            continue;
        float *weights = conditioning->prior.of + size * MAX_PER_SIZE, possible = 0;
        weigh(conditioning, known, means, size, weights);
        for (int i = 0; i < MAX_PER_SIZE; i++)
            possible += weights[i] > 0;
        float scale = possible / floats_sum(weights, MAX_PER_SIZE);
        for (int i = 0; i < MAX_PER_SIZE; i++)
            weights[i] = smaller(weights[i] * scale, MOST_WEIGHT) + LEAST_WEIGHT;
    }
}
