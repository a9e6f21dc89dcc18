#include "luck/features.h"

#include <string.h>

enum {
    INPUT_FREE, /* by length, as are the next five */
    INPUT_DAMAGED = INPUT_FREE + LENGTHS,
    INPUT_SEARCH = INPUT_DAMAGED + LENGTHS, /* about the shots that are sure to find such a ship */
    INPUT_RARITY = INPUT_SEARCH + LENGTHS,  /* one over the best chance of finding it */
    INPUT_SHARE_OF_HIT = INPUT_RARITY + LENGTHS,
    INPUT_FINDS = INPUT_SHARE_OF_HIT + LENGTHS,
    INPUT_ONE = INPUT_FINDS + LENGTHS,
    INPUT_APART,
    INPUT_SILENT,
    INPUT_SMALL_SEA,
    INPUT_WATER_LEFT,
    INPUT_LIVE,
    INPUT_UNHIT,
    INPUT_ONE_LEFT,
    INPUT_ALL_FOUND,
    INPUT_A_HIT,
    INPUT_HITS,
    INPUT_LEADS,
    INPUT_LIKELIEST,
    INPUT_LONGEST_SEARCH,
    INPUT_ALL_SEARCHES,
    INPUT_ONE_COLOUR, /* the fewer cells of a checkerboard that the shortest ship can lie on */
    INPUT_SEARCHING,
    INPUT_SEARCHED,
    INPUT_FOLLOWING,
    INPUT_FOLLOWED,
    INPUT_AIMING,
    INPUT_SPACING,
    INPUT_COLOURING,
    INPUT_CHANCE,
    INPUT_AGAINST_BEST,
    INPUT_DAMAGED_SHARE,
    INPUT_DAMAGED_LENGTH,
    INPUT_SINKS,
    INPUT_BALANCE,
    INPUT_OPEN_SIDES,
    INPUT_RING,
    INPUT_HIT_SIDES,
    INPUT_CROWDING,
    INPUT_FEW_LIVE,
    INPUT_COUNT
};
_Static_assert(INPUT_COUNT == (int)INPUTS, "the network reads them all");

enum { MOST_LONE_HITS = 2 }; /* with more, their covers take too long to list */

void luck_features_start(LuckFeatures *features) {
    features->searching = features->following = features->aiming = features->spacing =
        (RunningMean){0};
    features->on_colour[0] = features->on_colour[1] = 0;
}

static void running_add(RunningMean *mean, float merit) {
    mean->count++, mean->shortfall += 1 - merit;
}
static float running_shortfall(RunningMean mean) { return mean.shortfall / (mean.count + 0.5f); }

/* Rises from 0 towards 1, and is half way at `half`. */
static float squashed(float value, float half) { return value / (value + half); }

static float per_area(const Rules *rules) { return 1 / (float)(water_cells(rules) + 8); }

static void mark(const Rules *rules, Bitboard bows, float weight, FloatGrid *grid) {
    for (Cell bow = 0; bow < rules->cell_count; bow += FLOAT_LANES)
        *(Floats *)(grid->at + bow) = floats_where(bb_byte(&bows, bow), (Floats){0} + weight);
}

/* A shot rules out as many placements as cover its cell, so each takes that share of a shot. */
static float search_length(LuckFeatures *features, const Rules *rules, PlacementSet set, int size) {
    Floats shots = {0};
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        mark(rules, set.along[direction], 1, &features->marks);
        weigh_by_sum(rules, features->marks.at, &features->covering, size, direction,
                     &features->sums);
        for (Cell bow = 0; bow < rules->cell_count; bow += FLOAT_LANES)
            shots += *(Floats *)(features->marks.at + bow) /
                     (*(Floats *)(features->sums.at + bow) + 1e-3f);
    }
    return floats_total(shots) * (float)rules->length[size];
}

static float one_colour(const Rules *rules, const float *covering) {
    int cells[2] = {0};
    for (int row = 0; row < rules->height; row++)
        for (int column = 0; column < rules->width; column++)
            cells[(row + column) & 1] += covering[row * rules->width + column] > 0;
    return (float)(cells[0] < cells[1] ? cells[0] : cells[1]);
}

static void describe_size(LuckFeatures *features, const Position *position, int size) {
    const Rules *rules = position->rules;
    int lanes = whole_floats(rules->cell_count), index = length_index(rules, size);
    float *inputs = features->inputs, *covering = features->covering.at;
    PlacementSet set = position_free_candidates(position, size);
    float room = (float)pset_count(set);
    float ships =
        room > 0 ? larger(position->known.left[size] - features->damage.ships[size], 0) : 0;
    inputs[INPUT_DAMAGED + index] += features->damage.ships[size];
    if (ships < 1e-3f)
        return;

    float share = ships / room;
    memset(covering, 0, sizeof features->covering.at);
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        mark(rules, set.along[direction], 1, &features->marks);
        add_covering(rules, &features->marks, size, direction, covering);
        if (direction == ACROSS)
            EACH_FLOAT (cell, lanes)
                features->across[cell] += share * covering[cell];
    }
    EACH_FLOAT (cell, lanes)
        features->free[index][cell] += share * covering[cell];

    float any = smaller(ships, 1), unit = 3 * any * per_area(rules);
    float search = unit * search_length(features, rules, set, size);
    features->free_ships[index] += ships;
    inputs[INPUT_FREE + index] = __builtin_sqrtf(features->free_ships[index]);
    inputs[INPUT_SEARCH + index] = search;
    inputs[INPUT_RARITY + index] = unit * room * inverse(floats_highest(covering, lanes));
    inputs[INPUT_LONGEST_SEARCH] = larger(inputs[INPUT_LONGEST_SEARCH], search);
    inputs[INPUT_ALL_SEARCHES] += search * larger(ships, 1) / 4;
    if (size == position_shortest_afloat(position))
        inputs[INPUT_ONE_COLOUR] = unit * one_colour(rules, covering);
}

static void describe_chances(LuckFeatures *features, const Position *position) {
    const Rules *rules = position->rules;
    Damage *damage = &features->damage;
    Bitboard open = position_open_hits(position);
    bool scattered = bb_count(open & ~neighbours(rules, open)) > MOST_LONE_HITS;
    if (scattered || !damage_find(damage, position, NULL)) {
        *damage = (Damage){.has_hits = true};
        Bitboard leads = neighbours(rules, open) & features->live;
        while (bb_any(leads))
            damage->chance[bb_pop(&leads)] = 0.4f;
    }
    memset(features->free, 0, sizeof features->free);
    memset(features->across, 0, sizeof features->across);
    memset(features->free_ships, 0, sizeof features->free_ships);
    for (int size = 0; size < rules->size_count; size++)
        if (position->known.left[size])
            describe_size(features, position, size);
    int lanes = whole_floats(rules->cell_count);
    EACH_FLOAT (cell, lanes) {
        float free = 0;
        for (int index = 0; index < LENGTHS; index++)
            free += features->free[index][cell];
        features->chance[cell] =
            damage->chance[cell] + larger(1 - damage->chance[cell], 0) * smaller(free, 1);
    }
    features->likeliest = floats_highest(features->chance, lanes);
}

void luck_features_update(LuckFeatures *features, const Position *position) {
    const Rules *rules = position->rules;
    float *inputs = memset(features->inputs, 0, sizeof features->inputs), area = per_area(rules);
    features->live = position_live_cells(position);
    describe_chances(features, position);
    int open = hits_afloat(position);
    features->damaged =
        open > 0 && bb_any(neighbours(rules, position_open_hits(position)) & features->live);

    int unhit = rules->ship_cells - bb_count(position->hits);
    float live = (float)(bb_count(features->live) - unhit), free_ships = 0;
    for (int index = 0; index < LENGTHS; index++)
        free_ships += features->free_ships[index];
    Bitboard leads = cells_from(features->damage.chance, whole_floats(rules->cell_count), 1e-6f);
    inputs[INPUT_ONE] = 1;
    inputs[INPUT_APART] = rules->apart;
    inputs[INPUT_SILENT] = rules->sunk == SUNK_SILENT;
    inputs[INPUT_SMALL_SEA] = __builtin_sqrtf(90 * area) - 1;
    inputs[INPUT_CROWDING] = 3 * (float)rules->ship_cells / (float)rules->cell_count - 0.5f;
    inputs[INPUT_WATER_LEFT] = 2 * area * (float)(bb_count(position->unshot) - unhit) - 1;
    inputs[INPUT_LIVE] = 2 * area * live - 1;
    inputs[INPUT_FEW_LIVE] = 1 - squashed(live, 6);
    inputs[INPUT_UNHIT] = 2 * squashed((float)unhit, 8) - 1;
    inputs[INPUT_ONE_LEFT] = larger(1 - larger(free_ships - 1, 1 - free_ships), 0);
    inputs[INPUT_ALL_FOUND] = larger(1 - free_ships, 0);
    inputs[INPUT_A_HIT] = open > 0;
    inputs[INPUT_HITS] = open > 1 ? 2 * squashed((float)open - 1, 2) : 0;
    inputs[INPUT_LEADS] = 2 * squashed((float)bb_count(leads), 8);
    inputs[INPUT_LIKELIEST] = 2 * features->likeliest - 1;
    inputs[INPUT_SEARCHING] = 3 * running_shortfall(features->searching);
    inputs[INPUT_FOLLOWING] = 2 * running_shortfall(features->following);
    inputs[INPUT_SEARCHED] = 1 - squashed(features->searching.count, 3);
    inputs[INPUT_FOLLOWED] = 1 - squashed(features->following.count, 2);
    inputs[INPUT_AIMING] = 2 * squashed(running_shortfall(features->aiming), 0.1f);
    inputs[INPUT_SPACING] = 2 * running_shortfall(features->spacing);
    inputs[INPUT_COLOURING] =
        2 * squashed(smaller(features->on_colour[0], features->on_colour[1]), 1);
}

void luck_features_of_shot(const LuckFeatures *features, const Position *position, Cell cell,
                           float *inputs) {
    const Rules *rules = position->rules;
    const Damage *damage = &features->damage;
    memcpy(inputs, features->inputs, sizeof features->inputs);
    float chance = features->chance[cell], damaged = damage->chance[cell], free = 0;
    for (int index = 0; index < LENGTHS; index++)
        free += features->free[index][cell];
    float damaged_share = damaged * inverse(chance), per_free = inverse(free);
    for (int index = 0; index < LENGTHS; index++) {
        float own = features->free[index][cell];
        inputs[INPUT_SHARE_OF_HIT + index] = 2 * (1 - damaged_share) * own * per_free;
        inputs[INPUT_FINDS + index] =
            2 * squashed(own * inverse(features->free_ships[index]), 0.15f);
    }
    float across = features->across[cell] * per_free;
    Bitboard sides = neighbours(rules, bb_of(cell));
    inputs[INPUT_CHANCE] = 2 * chance - 0.5f;
    inputs[INPUT_AGAINST_BEST] = 2 - 2 * chance * inverse(features->likeliest);
    inputs[INPUT_DAMAGED_SHARE] = damaged_share;
    inputs[INPUT_DAMAGED_LENGTH] =
        damaged > 0 ? 3 * smaller(damage->by_length[cell] * inverse(damaged), 1.4f) - 2 : 0;
    inputs[INPUT_SINKS] = 2 * damage->sinks[cell] * inverse(chance);
    inputs[INPUT_BALANCE] = 2 * smaller(across, 1 - across);
    inputs[INPUT_OPEN_SIDES] = (float)bb_count(sides & features->live) / 2 - 1;
    inputs[INPUT_HIT_SIDES] = (float)bb_count(sides & position_open_hits(position));
    inputs[INPUT_RING] = (float)bb_count(with_ring(rules, bb_of(cell)) & features->live) / 4 - 1;
}

float luck_features_aimlessness(const LuckFeatures *features) {
    RunningMean searching = features->searching, following = features->following;
    float straying = searching.shortfall * inverse(searching.count);
    float pursuit = (following.count - following.shortfall) / (following.count + 1);
    return smaller(6 * straying, 1) * larger(1 - 1.5f * pursuit, 0);
}

void luck_features_observe(LuckFeatures *features, const Position *position, Cell cell) {
    running_add(features->damaged ? &features->following : &features->searching,
                features->chance[cell] * inverse(features->likeliest));
    running_add(&features->aiming, bb_has(features->live, cell));
    if (features->damaged)
        return;
    const Rules *rules = position->rules;
    running_add(&features->spacing, !bb_any(neighbours(rules, bb_of(cell)) & ~position->unshot));
    features->on_colour[(cell / rules->width + cell % rules->width) & 1]++;
}
