#include "odds/aim.h"

#include <stddef.h>

#include "odds/approximating/hit_groups.h"
#include "odds/silent_sinkings.h"

const AimWeights WEIGHTS_TO_HIT = {.finishing = 1, .kept_on_hit = 1.0f / 3, .kept_free = 0.05f};

/* The more cells a sinking rules out, the less it pays to put it off. */
const AimWeights *weights_to_win(const Rules *rules, const Salvo *salvo) {
    static const AimWeights TOUCHING = {0.3f, 0.2f, 0.1f, true}, APART = {0.5f, 0.3f, 0.1f, true},
                            CROWDED = {0.8f, 0.2f, 0.1f, true}, DISARMING = {1, 0.55f, 0.1f, false};
    return salvo->disarms          ? &DISARMING
           : is_large_fleet(rules) ? &CROWDED
           : rules->apart          ? &APART
                                   : &TOUCHING;
}

ALWAYS_INLINE bool is_on_hit(const Position *position, Placement ship) {
    return bb_any(position->rules->cells[ship] & position->hits);
}

ALWAYS_INLINE void add_score(Aim *aim, Placement ship, float score) {
    float *sums = is_on_hit(aim->position, ship) ? aim->finishing : aim->searching;
    EACH_CELL_OF (cell, aim->position->rules, ship)
        sums[cell] += score;
}

void aim_start(Aim *aim, const Position *position, float *chances, const AimWeights *weights) {
    const Rules *rules = position->rules;
    *aim = (Aim){position, weights, position->unshot, position_live_cells(position),
                 .scores = chances};
    EACH_FLOAT (cell, BOARD_BITS)
        aim->bias[cell] = 1;
    for (int size = 0; size < rules->size_count; size++) {
        float free = weights->short_first ? __builtin_sqrtf(3 / (float)rules->length[size]) : 1;
        Placement ships[MAX_PER_SIZE];
        int count = pset_list(position->known.candidates[size], size, ships);
        for (const Placement *ship = ships; ship < ships + count; ship++)
            add_score(aim, *ship,
                      chances[*ship] *= is_on_hit(position, *ship) ? weights->finishing : free);
    }
}

Cell aim_best(const Aim *aim) {
    float scores[BOARD_BITS];
    int lanes = whole_floats(aim->position->rules->cell_count);
    Bitboard cells = bb_any(aim->untaken & aim->live) ? aim->untaken & aim->live : aim->untaken;
    for (Cell first = 0; first < lanes; first += FLOAT_LANES) {
        Floats sum =
            *(const Floats *)(aim->finishing + first) +
            *(const Floats *)(aim->searching + first) * *(const Floats *)(aim->bias + first);
        /* Rounding may have taken a sum below zero. */
        *(Floats *)(scores + first) =
            floats_where(bb_byte(&cells, first), floats_larger(sum, (Floats){0}));
    }
    return bb_first(cells & cells_from(scores, lanes, floats_highest(scores, lanes)));
}

void aim_take(Aim *aim, Cell cell) {
    const Position *position = aim->position;
    const PlacementSet *through = placements_through(position->rules, cell);
    aim->untaken ^= bb_of(cell);
    for (int size = 0; size < position->rules->size_count; size++) {
        Placement ships[DIRECTIONS * MAX_SIDE];
        int count =
            pset_list(pset_and(position->known.candidates[size], through[size]), size, ships);
        for (const Placement *ship = ships; ship < ships + count; ship++) {
            float kept =
                is_on_hit(position, *ship) ? aim->weights->kept_on_hit : aim->weights->kept_free;
            add_score(aim, *ship, aim->scores[*ship] * (kept - 1));
            aim->scores[*ship] *= kept;
        }
    }
}

void aim_fill(Aim *aim, Salvo *salvo) {
    for (int i = 0; i < salvo->count; i++)
        aim_take(aim, salvo->cells[i] = aim_best(aim));
}

void aim_salvo(const Position *position, float *chances, const AimWeights *weights, Salvo *salvo) {
    Aim aim;
    aim_start(&aim, position, chances, weights);
    aim_fill(&aim, salvo);
}

void aim_by_density(const Position *position, const AimWeights *weights, Salvo *salvo) {
    Position guess;
    float chances[MAX_PLACEMENTS];
    position = presume_sinkings(position, &guess);
    chances_by_density(position, chances);
    aim_salvo(position, chances, weights, salvo);
}

void aim_to_win(const Position *position, Salvo *salvo) {
    float chances[MAX_PLACEMENTS];
    if (chances_by_hit_groups(position, NULL, chances) > 0)
        aim_salvo(position, chances, weights_to_win(position->rules, salvo), salvo);
    else
        aim_by_density(position, weights_to_win(position->rules, salvo), salvo);
}
