#include "placers/guarded.h"

#include <string.h>

#include "placers/gaps.h"

static bool is_classic(const Rules *rules) {
    static const int LENGTHS[CLASSIC_SIZES] = {5, 4, 3, 2}, SHIPS[CLASSIC_SIZES] = {1, 1, 2, 1};
    return !rules->apart && rules->width == CLASSIC_SIDE && rules->height == CLASSIC_SIDE &&
           rules->size_count == CLASSIC_SIZES && !memcmp(rules->length, LENGTHS, sizeof LENGTHS) &&
           !memcmp(rules->ships_of, SHIPS, sizeof SHIPS);
}

bool load_guarded_weights(float *weights, const Rules *rules) {
    for (int i = 0; i < GUARDED_WEIGHTS; i++)
        weights[i] = (float)TRAINED_GUARDED[i] / GUARDED_WEIGHT_SCALE;
    return is_classic(rules);
}

static int from_border(int middle, int length) {
    return (CLASSIC_SIDE - length - __builtin_abs(middle - (CLASSIC_SIDE - 1))) / 2;
}

int place_index(const Rules *rules, Placement ship) {
    Middle middle = middle_of(rules, CLASSIC_SIDE, ship);
    Direction way = placement_direction(ship);
    int size = placement_size(ship), from_side = from_border(middle.along[!way], 1);
    return (size * HALF_SIDE + from_side) * HALF_SIDE +
           from_border(middle.along[way], rules->length[size]);
}

int bearing_index(const Rules *rules, Placement one, Placement other) {
    /* Only the third size has two ships. */
    static const int PAIR[CLASSIC_SIZES][CLASSIC_SIZES] = {
        {0, 0, 1, 2}, {0, 0, 3, 4}, {0, 0, 5, 6}};
    Placement longer = one < other ? one : other, shorter = one < other ? other : one;
    Middle from = middle_of(rules, CLASSIC_SIDE, longer),
           to = middle_of(rules, CLASSIC_SIDE, shorter);
    Direction way = placement_direction(longer);
    int along = __builtin_abs(to.along[way] - from.along[way]) / 2,
        sideways = __builtin_abs(to.along[!way] - from.along[!way]) / 2;
    bool crosses = way != placement_direction(shorter);
    /* Of twins that cross, either could be the one to measure from. */
    bool swaps = crosses && placement_size(one) == placement_size(other) && along < sideways;
    int kind = PAIR[placement_size(longer)][placement_size(shorter)] * DIRECTIONS + crosses;
    return GUARDED_PLACES + (kind * CLASSIC_SIDE + (swaps ? sideways : along)) * CLASSIC_SIDE +
           (swaps ? along : sideways);
}

void apply_guarded_weights(const float *weights, const Rules *rules, Prior *prior, Spaced *spaced) {
    for (int size = 0; size < rules->size_count; size++) {
        Placement ships[MAX_PER_SIZE];
        for (int i = pset_list(rules->on_board[size], size, ships); i-- > 0;)
            prior->of[ships[i]] = weights[place_index(rules, ships[i])];
    }
    spaced->pairs = weights, spaced->index_of = bearing_index;
    spaced_weigh(spaced, rules, prior);
}
