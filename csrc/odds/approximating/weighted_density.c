#include "odds/approximating/weighted_density.h"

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
                            FloatGrid space[DIRECTIONS]) {
    const Rules *rules = position->rules;
    const Damage *damage = &estimate->damage;
    int lanes = whole_floats(rules->cell_count);
    float *chance = estimate->chance;
    EACH_FLOAT_VECTOR (first, BOARD_BITS)
        FLOATS_AT(chance + first) = (Floats){0};
    for (int size = 0; size < rules->size_count; size++) {
        if (!position->known.left[size])
            continue;
        PlacementSet free = position_free_candidates(position, size);
        float share =
            larger(position->known.left[size] - damage->ships[size], 0) / damage->room[size];
        EACH_FLOAT_VECTOR (bow, lanes)
            for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
                Floats weights = prior ? FLOATS_AT(prior->of + placement_at(size, direction, bow))
                                       : floats_of(1);
                FLOATS_AT(space[direction].at + bow) =
                    floats_where(bb_byte(&free.along[direction], bow), weights * share);
            }
        cover_both_ways(rules, space, size, true, chance);
    }
    EACH_FLOAT (cell, lanes)
        estimate->chance[cell] =
            damage->chance[cell] + (1 - damage->chance[cell]) * smaller(chance[cell], 1);
}
