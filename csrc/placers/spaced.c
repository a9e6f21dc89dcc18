#include "placers/spaced.h"

void spaced_weigh(Spaced *spaced, const Rules *rules, const Prior *prior) {
    for (int size = 0; size < rules->size_count; size++) {
        float total = 0;
        for (int i = 0; i < MAX_PER_SIZE; i++) {
            if (bb_has(rules->on_board[size].along[i / BOARD_BITS], i % BOARD_BITS))
                total += prior->of[size * MAX_PER_SIZE + i];
            spaced->running[size][i] = total;
        }
    }
}

/* The point lies below the total, so the search ends on a placement that adds to it. */
static Placement draw_ship(const Spaced *spaced, int size, Rng *rng) {
    const float *running = spaced->running[size];
    double point = rng_fraction(rng) * running[MAX_PER_SIZE - 1];
    int drawn = 0;
    for (int span = MAX_PER_SIZE / 2; span > 0; span /= 2)
        drawn += span & -(running[drawn + span - 1] <= point);
    return placement_at(size, ACROSS, drawn);
}

/* The weight of `ship` with all but ship number `moved`; zero if it clashes. */
static float weight_of_pairs(const Spaced *spaced, const Rules *rules, const Layout *layout,
                             int moved, Placement ship) {
    float weight = 1;
    for (int i = 0; i < rules->ship_count; i++)
        if (i != moved)
            weight *= spaced->pairs[spaced->index_of(rules, ship, layout->ships[i])] *
                      (float)!bb_any(rules->halo[ship] & rules->cells[layout->ships[i]]);
    return weight;
}

void spaced_resample(const Spaced *spaced, const Rules *rules, int sweeps, Layout *layout,
                     Rng *rng) {
    for (int turn = 0; turn < sweeps * rules->ship_count; turn++) {
        int moved = turn % rules->ship_count;
        Placement *ship = &layout->ships[moved];
        Placement offer = draw_ship(spaced, placement_size(*ship), rng);
        if (rng_fraction(rng) * weight_of_pairs(spaced, rules, layout, moved, *ship) <
            weight_of_pairs(spaced, rules, layout, moved, offer))
            *ship = offer;
    }
    sort_ships(layout->ships, rules->ship_count);
}
