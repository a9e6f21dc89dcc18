#include "odds/approximating/damage.h"

#include <string.h>

#include "base/floats.h"

enum { COVERING_BUDGET = 5000 };

int hits_afloat(const Position *position) {
    return bb_count(position->hits) - (position->rules->ship_cells - position->afloat_cells);
}

typedef struct {
    const Position *position;
    const Prior *prior;
    Damage *damage;
    uint8_t left[MAX_SIZES];
    float rarity[MAX_SIZES]; /* one over the room */
    int budget;
} Covering;

static void add_ship(Damage *damage, const Position *position, Placement ship, float weight) {
    const Rules *rules = position->rules;
    uint16_t cells[MAX_SIDE];
    int count = bb_list(rules->cells[ship] & position->unshot, 0, cells);
    float by_length = weight * (float)rules->length[placement_size(ship)] * 0.2f;
    damage->ships[placement_size(ship)] += weight;
    if (count == 1)
        damage->sinks[cells[0]] += weight;
    while (count-- > 0) {
        damage->chance[cells[count]] += weight;
        damage->by_length[cells[count]] += by_length;
    }
}

/* Covers `hits` with `ships` more ships that keep off `taken`, and returns those covers' weight. */
static float add_covers(Covering *covering, Bitboard hits, Bitboard taken, int ships,
                        float weight) {
    const Position *position = covering->position;
    const Rules *rules = position->rules;
    const PlacementSet *through = placements_through(rules, bb_first(hits));
    float total = 0;
    for (int size = 0; size < rules->size_count && covering->budget > 0; size++) {
        if (!covering->left[size])
            continue;
        Placement list[DIRECTIONS * MAX_SIDE];
        int count =
            pset_list(pset_and(position->known.candidates[size], through[size]), size, list);
        float each = weight * covering->left[size]-- * covering->rarity[size];
        covering->budget -= count;
        for (const Placement *ship = list; ship < list + count; ship++) {
            Bitboard rest = hits & ~rules->cells[*ship];
            if (bb_any(rules->cells[*ship] & taken) || bb_any(rest) != (ships > 1))
                continue;
            float own = covering->prior ? each * covering->prior->of[*ship] : each;
            float all =
                ships == 1 ? own
                           : add_covers(covering, rest, taken | rules->halo[*ship], ships - 1, own);
            if (all > 0)
                add_ship(covering->damage, position, *ship, all);
            total += all;
        }
        covering->left[size]++;
    }
    return total;
}

bool damage_find(Damage *damage, const Position *position, const Prior *prior) {
    memset(damage, 0, sizeof *damage);
    Covering covering = {position, prior, damage, .budget = COVERING_BUDGET};
    memcpy(covering.left, position->known.left, sizeof covering.left);
    for (int size = 0; size < position->rules->size_count; size++)
        if (covering.left[size]) {
            damage->room[size] = prior_sum(prior, position_free_candidates(position, size), size) +
                                 (prior ? 1e-6f : 0.1f);
            covering.rarity[size] = 1 / damage->room[size];
        }
    Bitboard hits = position_open_hits(position);
    damage->weight = !bb_any(hits);
    if (!bb_any(hits))
        return true;
    for (int ships = 1; ships <= bb_count(hits) && !(damage->weight > 0); ships++)
        damage->weight = add_covers(&covering, hits, NO_CELLS, ships, 1);
    float share = inverse(damage->weight);
    if (covering.budget <= 0 || !(share > 0))
        return false;
    for (int size = 0; size < position->rules->size_count; size++)
        damage->ships[size] *= share;
    int lanes = whole_floats(position->rules->cell_count);
    EACH_FLOAT (cell, lanes) {
        damage->chance[cell] *= share;
        damage->by_length[cell] *= share;
        damage->sinks[cell] *= share;
    }
    damage->highest = floats_highest(damage->chance, lanes);
    return true;
}
