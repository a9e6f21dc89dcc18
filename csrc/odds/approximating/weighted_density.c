#include "odds/approximating/weighted_density.h"

#include <string.h>

double weight_of_layouts(const Position *position, const Prior *prior, double covers,
                         const float *room) {
    double weight = covers;
    for (int i = 0; prior && i < position->known.placed; i++)
        weight *= prior->of[position->known.ships[i]];
    for (int size = 0; size < position->rules->size_count; size++)
        for (int twin = 1; twin <= position->known.left[size]; twin++)
            weight *= (double)room[size] / twin;
    return weight;
}

bool weighted_density_total(WeightedDensity *estimate, const Position *position,
                            const Prior *prior) {
    const Damage *damage = &estimate->damage;
    if (!damage_find(&estimate->damage, position, prior))
        return false;
    estimate->weight = weight_of_layouts(position, prior, damage->weight, damage->room);
    return true;
}

void weighted_density_cells(WeightedDensity *estimate, const Position *position, const Prior *prior,
                            FloatGrid *space) {
    const Rules *rules = position->rules;
    const Damage *damage = &estimate->damage;
    int lanes = whole_floats(rules->cell_count);
    float *restrict chance = estimate->chance;
    memset(chance, 0, sizeof estimate->chance);
    for (int size = 0; size < rules->size_count; size++) {
        if (!position->known.left[size])
            continue;
        PlacementSet free = position_free_candidates(position, size);
        float share =
            larger(position->known.left[size] - damage->ships[size], 0) / damage->room[size];
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
            const float *weights = prior->of + placement_at(size, direction, 0);
            for (Cell bow = 0; bow < lanes; bow += FLOAT_LANES)
                *(Floats *)(space->at + bow) = floats_where(
                    bb_byte(&free.along[direction], bow), *(const Floats *)(weights + bow) * share);
            add_covering(rules, space, size, direction, chance);
        }
    }
    EACH_FLOAT (cell, lanes)
        chance[cell] = damage->chance[cell] + (1 - damage->chance[cell]) * smaller(chance[cell], 1);
}
