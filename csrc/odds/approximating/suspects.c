#include "odds/approximating/suspects.h"

#include "odds/approximating/estimate.h"

enum { MOST_GROUPS = 512, GROUP_BUDGET = 20000 };

/* How much likelier a suspect is taken to be for each further hit. */
#define FOR_EACH_HIT 10.0f

/* No cell is taken to be certain, so that some free candidate keeps a chance. */
#define LEAST_VACANCY 0.001f

/* So that the room of a size with no free candidate can be divided by. */
#define NO_ROOM 1e-6f

typedef struct {
    Bitboard hits;
    int size;
    Bows members;
    double weight, covers; /* of its members over their size's room; of the covers that hold it */
} Group;

typedef struct {
    Group groups[MOST_GROUPS];
    struct {
        Group *first, *end;
    } from[BOARD_BITS]; /* those whose first hit is this cell */
    int group_count, budget;
    uint8_t left[MAX_SIZES];
    Bows free[MAX_SIZES];
    float room[MAX_SIZES];
} Lineup;

ALWAYS_INLINE float weight_of(const Prior *prior, Placement ship) {
    return prior ? prior->of[ship] : 1;
}

/* Its group is among those from number `first` on, or is new. */
static bool join_group(Lineup *lineup, int first, Bitboard hits, Placement ship, float weight) {
    Group *group = lineup->groups + first, *end = lineup->groups + lineup->group_count;
    while (group < end && bb_any(group->hits ^ hits))
        group++;
    if (group == end) {
        if (lineup->group_count++ == MOST_GROUPS)
            return false;
        *group = (Group){.hits = hits, .size = placement_size(ship)};
    }
    group->members = bows_or(group->members, bows_of(ship));
    group->weight += weight;
    return true;
}

static bool line_up(Lineup *lineup, const Position *position, const Prior *prior) {
    const Rules *rules = position->rules;
    Bitboard open = position_open_hits(position);
    lineup->group_count = 0, lineup->budget = GROUP_BUDGET;
    for (int size = 0; size < rules->size_count; size++) {
        lineup->left[size] = position->known.left[size];
        lineup->free[size] = position->known.candidates[size];
    }
    for (Bitboard hits = open; bb_any(hits);) {
        Cell hit = bb_pop(&hits);
        lineup->from[hit].first = lineup->groups + lineup->group_count;
        for (int size = 0; size < rules->size_count; size++) {
            Placement ships[DIRECTIONS * MAX_SIDE];
            Bows through = bows_through(rules, hit)[size];
            int count = bows_list(bows_and(lineup->free[size], through), size, ships);
            lineup->free[size] = bows_without(lineup->free[size], through);
            for (int i = 0, first = lineup->group_count; i < count; i++)
                if (!join_group(lineup, first, rules->cells[ships[i]] & open, ships[i],
                                weight_of(prior, ships[i])))
                    return false;
        }
        lineup->from[hit].end = lineup->groups + lineup->group_count;
    }
    for (int size = 0; size < rules->size_count; size++)
        lineup->room[size] = prior_sum(prior, lineup->free[size], size) + NO_ROOM;
    for (Group *group = lineup->groups; group < lineup->groups + lineup->group_count; group++)
        group->weight /= lineup->room[group->size];
    return true;
}

/* Returns the weight of the covers that go on from one of `weight`, which left `hits` bare. */
static double cover_by_groups(Lineup *lineup, Bitboard hits, double weight) {
    if (!bb_any(hits))
        return weight;
    Group *group = lineup->from[bb_first(hits)].first, *end = lineup->from[bb_first(hits)].end;
    double total = 0;
    for (; group < end && --lineup->budget > 0; group++) {
        if (!lineup->left[group->size] || bb_any(group->hits & ~hits))
            continue;
        double covers = cover_by_groups(lineup, hits ^ group->hits,
                                        weight * group->weight * lineup->left[group->size]--);
        lineup->left[group->size]++;
        group->covers += covers, total += covers;
    }
    return total;
}

/* Shares `ships` out among the free candidates, by their weights and the room left to them. */
static void share_out_free_ships(const Rules *rules, const Prior *prior, Bows free, int size,
                                 float ships, const float *vacant, float *chances) {
    Placement list[MAX_BOWS];
    int count = bows_list(free, size, list);
    float total = 0;
    for (const Placement *ship = list; ship < list + count; ship++) {
        float weight = weight_of(prior, *ship);
        EACH_CELL_OF (cell, rules, *ship)
            weight *= larger(vacant[cell], LEAST_VACANCY);
        total += chances[*ship] = weight;
    }
    float scale = larger(ships, 0) * inverse(total);
    for (int i = 0; i < count; i++)
        chances[list[i]] *= scale;
}

double suspects_by_covers(const Position *position, const Prior *prior, float *chances) {
    const Rules *rules = position->rules;
    Lineup lineup;
    if (!line_up(&lineup, position, prior))
        return 0;
    double covers = cover_by_groups(&lineup, position_open_hits(position), 1);
    if (lineup.budget <= 0 || !(covers > 0))
        return 0;

    float vacant[BOARD_BITS], on_hits[MAX_SIZES] = {0};
    EACH_FLOAT (cell, BOARD_BITS)
        vacant[cell] = 1;
    for (const Group *group = lineup.groups; group < lineup.groups + lineup.group_count; group++) {
        double share = group->covers / covers;
        double scale = share / (group->weight * lineup.room[group->size]);
        on_hits[group->size] += (float)share;
        Placement ships[DIRECTIONS * MAX_SIDE];
        for (int i = bows_list(group->members, group->size, ships); i-- > 0;) {
            chances[ships[i]] = (float)(scale * weight_of(prior, ships[i]));
            EACH_CELL_OF (cell, rules, ships[i])
                vacant[cell] -= chances[ships[i]];
        }
    }
    for (int size = 0; size < rules->size_count; size++)
        share_out_free_ships(rules, prior, lineup.free[size], size,
                             lineup.left[size] - on_hits[size], vacant, chances);
    return weight_of_layouts(position, prior, covers, lineup.room);
}

void suspects_by_density(const Position *position, float *chances) {
    const Rules *rules = position->rules;
    Bitboard open = position_open_hits(position);
    Placement suspects[MAX_PLACEMENTS];
    int count = 0;
    float on_hit[BOARD_BITS] = {0};
    for (int size = 0; size < rules->size_count; size++) {
        Bows free = position_free_candidates(position, size);
        float each = position->known.left[size] / ((float)bows_count(free) + NO_ROOM);
        for (int bow = 0; bow < MAX_BOWS; bow++)
            chances[size * MAX_BOWS + bow] = each;
        count +=
            bows_list(bows_without(position->known.candidates[size], free), size, suspects + count);
    }
    for (const Placement *ship = suspects; ship < suspects + count; ship++) {
        float weight = position->known.left[placement_size(*ship)];
        for (int hits = bb_count(rules->cells[*ship] & open); hits > 1; hits--)
            weight *= FOR_EACH_HIT;
        chances[*ship] = weight;
        for (Bitboard hits = rules->cells[*ship] & open; bb_any(hits);)
            on_hit[bb_pop(&hits)] += weight;
    }
    for (const Placement *ship = suspects; ship < suspects + count; ship++) {
        float most = 0;
        EACH_CELL_OF (cell, rules, *ship)
            most = larger(most, on_hit[cell]);
        chances[*ship] /= most;
    }
}
