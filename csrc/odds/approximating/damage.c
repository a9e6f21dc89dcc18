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

/* The cells that are hit already get the weight too, and lose it at the end. */
ALWAYS_INLINE void add_ship(Damage *damage, const Position *position, Placement ship,
                            float weight) {
    const Rules *rules = position->rules;
    int size = placement_size(ship), length = rules->length[size];
    int step = rules->step[placement_direction(ship)];
    float by_length = weight * (float)length * 0.2f;
    float sinks = weight * (float)(bb_count(rules->cells[ship] & position->unshot) == 1);
    damage->ships[size] += weight;
    for (Cell cell = placement_bow(ship); length-- > 0; cell += step) {
        damage->chance[cell] += weight;
        damage->by_length[cell] += by_length;
        damage->sinks[cell] += sinks;
    }
}

/* Covers `hits` with one more ship that keeps off `taken`, and returns those covers' weight. */
static float add_last_ships(Covering *covering, Bitboard hits, Bitboard taken, float weight) {
    const Position *position = covering->position;
    const Rules *rules = position->rules;
    float total = 0;
    for (int size = 0; size < rules->size_count && covering->budget > 0; size++) {
        if (!covering->left[size])
            continue;
        Bitboard others = hits;
        PlacementSet set = pset_and(position->known.candidates[size],
                                    placements_through(rules, bb_pop(&others))[size]);
        covering->budget -= pset_count(set);
        while (bb_any(others))
            set = pset_and(set, placements_through(rules, bb_pop(&others))[size]);
        Placement list[DIRECTIONS * MAX_SIDE];
        int count = pset_list(set, size, list);
        float each = weight * covering->left[size] * covering->rarity[size];
        for (const Placement *ship = list; ship < list + count; ship++) {
            if (bb_any(rules->cells[*ship] & taken))
                continue;
            float own = covering->prior ? each * covering->prior->of[*ship] : each;
            add_ship(covering->damage, position, *ship, own);
            total += own;
        }
    }
    return total;
}

/* Covers `hits` with `ships` more ships that keep off `taken`, and returns those covers' weight. */
static float add_covers(Covering *covering, Bitboard hits, Bitboard taken, int ships,
                        float weight) {
    const Position *position = covering->position;
    const Rules *rules = position->rules;
    if (ships == 1)
        return add_last_ships(covering, hits, taken, weight);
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
            if (bb_any(rules->cells[*ship] & taken) || !bb_any(rest))
                continue;
            float own = covering->prior ? each * covering->prior->of[*ship] : each;
            float all = add_covers(covering, rest, taken | rules->halo[*ship], ships - 1, own);
            if (all > 0)
                add_ship(covering->damage, position, *ship, all);
            total += all;
        }
        covering->left[size]++;
    }
    return total;
}

bool damage_find(Damage *damage, const Position *position, const Prior *prior) {
    int lanes = whole_floats(position->rules->cell_count);
    EACH_FLOAT_VECTOR (first, damage->has_hits ? lanes : 0)
        FLOATS_AT(damage->chance + first) = FLOATS_AT(damage->by_length + first) =
            FLOATS_AT(damage->sinks + first) = (Floats){0};
    memset(damage->ships, 0, sizeof damage->ships);
    memset(damage->room, 0, sizeof damage->room);
    damage->highest = 0;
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
    if (!(damage->has_hits = bb_any(hits)))
        return true;
    for (int ships = 1; ships <= bb_count(hits) && !(damage->weight > 0); ships++)
        damage->weight = add_covers(&covering, hits, NO_CELLS, ships, 1);
    float share = inverse(damage->weight);
    if (covering.budget <= 0 || !(share > 0))
        return false;
    for (int size = 0; size < position->rules->size_count; size++)
        damage->ships[size] *= share;
    EACH_FLOAT_VECTOR (first, lanes) {
        Floats scale = floats_where(bb_byte(&position->unshot, first), floats_of(share));
        FLOATS_AT(damage->chance + first) *= scale;
        FLOATS_AT(damage->by_length + first) *= scale;
        FLOATS_AT(damage->sinks + first) *= scale;
    }
    damage->highest = floats_highest(damage->chance, lanes);
    return true;
}
