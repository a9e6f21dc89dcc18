#include "luck/portrait.h"

#include <string.h>

enum {
    TRAIT_FREE, /* by length, as are the next five */
    TRAIT_DAMAGED = TRAIT_FREE + LENGTHS,
    TRAIT_SEARCH = TRAIT_DAMAGED + LENGTHS, /* about the shots that are sure to find such a ship */
    TRAIT_RARITY = TRAIT_SEARCH + LENGTHS,  /* one over the best chance of finding it */
    TRAIT_SHARE_OF_HIT = TRAIT_RARITY + LENGTHS,
    TRAIT_FINDS = TRAIT_SHARE_OF_HIT + LENGTHS,
    TRAIT_ONE = TRAIT_FINDS + LENGTHS,
    TRAIT_APART,
    TRAIT_SILENT,
    TRAIT_SMALL_SEA,
    TRAIT_WATER_LEFT,
    TRAIT_LIVE,
    TRAIT_UNHIT,
    TRAIT_ONE_LEFT,
    TRAIT_ALL_FOUND,
    TRAIT_A_HIT,
    TRAIT_HITS,
    TRAIT_LEADS,
    TRAIT_LIKELIEST,
    TRAIT_LONGEST_SEARCH,
    TRAIT_ALL_SEARCHES,
    TRAIT_ONE_COLOUR, /* the fewer cells of a checkerboard that the shortest ship can lie on */
    TRAIT_SEARCHING,
    TRAIT_SEARCHED,
    TRAIT_FOLLOWING,
    TRAIT_FOLLOWED,
    TRAIT_AIMING,
    TRAIT_SPACING,
    TRAIT_COLOURING,
    TRAIT_CHANCE,
    TRAIT_AGAINST_BEST,
    TRAIT_DAMAGED_SHARE,
    TRAIT_DAMAGED_LENGTH,
    TRAIT_SINKS,
    TRAIT_BALANCE,
    TRAIT_OPEN_SIDES,
    TRAIT_RING,
    TRAIT_HIT_SIDES,
    TRAIT_CROWDING,
    TRAIT_FEW_LIVE,
    TRAIT_COUNT
};
_Static_assert(TRAIT_COUNT == (int)TRAITS, "the network reads them all");

enum { MOST_LONE_HITS = 2 }; /* with more, their covers take too long to list */

void portrait_start(Portrait *portrait) {
    portrait->searching = portrait->following = portrait->aiming = portrait->spacing = (Knack){0};
    portrait->on_colour[0] = portrait->on_colour[1] = 0;
}

static void knack_add(Knack *knack, float merit) { knack->count++, knack->shortfall += 1 - merit; }
static float knack_shortfall(Knack knack) { return knack.shortfall / (knack.count + 0.5f); }

/* Rises from 0 towards 1, and is half way at `half`. */
static float squashed(float value, float half) { return value / (value + half); }

static float per_area(const Rules *rules) { return 1 / (float)(water_cells(rules) + 8); }

static void mark(const Rules *rules, Bitboard bows, float weight, FloatGrid *grid) {
    for (Cell bow = 0; bow < rules->cell_count; bow += FLOAT_LANES)
        *(Floats *)(grid->at + bow) = floats_where(bb_byte(bows, bow), (Floats){0} + weight);
}

/* A shot rules out as many placements as cover its cell, so each takes that share of a shot. */
static float search_length(Portrait *portrait, const Rules *rules, PlacementSet set, int size) {
    Floats shots = {0};
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        mark(rules, set.along[direction], 1, &portrait->marks);
        weigh_by_sum(rules, portrait->marks.at, &portrait->covering, size, direction,
                     &portrait->sums);
        for (Cell bow = 0; bow < rules->cell_count; bow += FLOAT_LANES)
            shots += *(Floats *)(portrait->marks.at + bow) /
                     (*(Floats *)(portrait->sums.at + bow) + 1e-3f);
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

static void draw_size(Portrait *portrait, const Position *position, int size) {
    const Rules *rules = position->rules;
    int lanes = whole_floats(rules->cell_count), index = length_index(rules, size);
    float *traits = portrait->traits, *covering = portrait->covering.at;
    PlacementSet set = position_free_candidates(position, size);
    float room = (float)pset_count(set);
    float ships =
        room > 0 ? larger(position->known.left[size] - portrait->damage.ships[size], 0) : 0;
    traits[TRAIT_DAMAGED + index] += portrait->damage.ships[size];
    if (ships < 1e-3f)
        return;

    float share = ships / room;
    memset(covering, 0, sizeof portrait->covering.at);
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        mark(rules, set.along[direction], 1, &portrait->marks);
        add_covering(rules, &portrait->marks, size, direction, covering);
        if (direction == ACROSS)
            EACH_FLOAT (cell, lanes)
                portrait->across[cell] += share * covering[cell];
    }
    EACH_FLOAT (cell, lanes)
        portrait->free[index][cell] += share * covering[cell];

    float any = smaller(ships, 1), unit = 3 * any * per_area(rules);
    float search = unit * search_length(portrait, rules, set, size);
    portrait->free_ships[index] += ships;
    traits[TRAIT_FREE + index] = __builtin_sqrtf(portrait->free_ships[index]);
    traits[TRAIT_SEARCH + index] = search;
    traits[TRAIT_RARITY + index] = unit * room * inverse(floats_highest(covering, lanes));
    traits[TRAIT_LONGEST_SEARCH] = larger(traits[TRAIT_LONGEST_SEARCH], search);
    traits[TRAIT_ALL_SEARCHES] += search * larger(ships, 1) / 4;
    if (size == position_shortest_afloat(position))
        traits[TRAIT_ONE_COLOUR] = unit * one_colour(rules, covering);
}

static void draw_chances(Portrait *portrait, const Position *position) {
    const Rules *rules = position->rules;
    Damage *damage = &portrait->damage;
    Bitboard open = position_open_hits(position);
    bool scattered = bb_count(open & ~neighbours(rules, open)) > MOST_LONE_HITS;
    if (scattered || !damage_find(damage, position, NULL)) {
        memset(damage, 0, sizeof *damage);
        Bitboard leads = neighbours(rules, open) & portrait->live;
        while (bb_any(leads))
            damage->chance[bb_pop(&leads)] = 0.4f;
    }
    memset(portrait->free, 0, sizeof portrait->free);
    memset(portrait->across, 0, sizeof portrait->across);
    memset(portrait->free_ships, 0, sizeof portrait->free_ships);
    for (int size = 0; size < rules->size_count; size++)
        if (position->known.left[size])
            draw_size(portrait, position, size);
    int lanes = whole_floats(rules->cell_count);
    EACH_FLOAT (cell, lanes) {
        float free = 0;
        for (int index = 0; index < LENGTHS; index++)
            free += portrait->free[index][cell];
        portrait->chance[cell] =
            damage->chance[cell] + larger(1 - damage->chance[cell], 0) * smaller(free, 1);
    }
    portrait->likeliest = floats_highest(portrait->chance, lanes);
}

void portrait_draw(Portrait *portrait, const Position *position) {
    const Rules *rules = position->rules;
    float *traits = memset(portrait->traits, 0, sizeof portrait->traits), area = per_area(rules);
    portrait->live = position_live_cells(position);
    draw_chances(portrait, position);
    int open = hits_afloat(position);
    portrait->damaged =
        open > 0 && bb_any(neighbours(rules, position_open_hits(position)) & portrait->live);

    int unhit = rules->ship_cells - bb_count(position->hits);
    float live = (float)(bb_count(portrait->live) - unhit), free_ships = 0;
    for (int index = 0; index < LENGTHS; index++)
        free_ships += portrait->free_ships[index];
    Bitboard leads = cells_from(portrait->damage.chance, whole_floats(rules->cell_count), 1e-6f);
    traits[TRAIT_ONE] = 1;
    traits[TRAIT_APART] = rules->apart;
    traits[TRAIT_SILENT] = rules->sunk == SUNK_SILENT;
    traits[TRAIT_SMALL_SEA] = __builtin_sqrtf(90 * area) - 1;
    traits[TRAIT_CROWDING] = 3 * (float)rules->ship_cells / (float)rules->cell_count - 0.5f;
    traits[TRAIT_WATER_LEFT] = 2 * area * (float)(bb_count(position->unshot) - unhit) - 1;
    traits[TRAIT_LIVE] = 2 * area * live - 1;
    traits[TRAIT_FEW_LIVE] = 1 - squashed(live, 6);
    traits[TRAIT_UNHIT] = 2 * squashed((float)unhit, 8) - 1;
    traits[TRAIT_ONE_LEFT] = larger(1 - larger(free_ships - 1, 1 - free_ships), 0);
    traits[TRAIT_ALL_FOUND] = larger(1 - free_ships, 0);
    traits[TRAIT_A_HIT] = open > 0;
    traits[TRAIT_HITS] = open > 1 ? 2 * squashed((float)open - 1, 2) : 0;
    traits[TRAIT_LEADS] = 2 * squashed((float)bb_count(leads), 8);
    traits[TRAIT_LIKELIEST] = 2 * portrait->likeliest - 1;
    traits[TRAIT_SEARCHING] = 3 * knack_shortfall(portrait->searching);
    traits[TRAIT_FOLLOWING] = 2 * knack_shortfall(portrait->following);
    traits[TRAIT_SEARCHED] = 1 - squashed(portrait->searching.count, 3);
    traits[TRAIT_FOLLOWED] = 1 - squashed(portrait->following.count, 2);
    traits[TRAIT_AIMING] = 2 * squashed(knack_shortfall(portrait->aiming), 0.1f);
    traits[TRAIT_SPACING] = 2 * knack_shortfall(portrait->spacing);
    traits[TRAIT_COLOURING] =
        2 * squashed(smaller(portrait->on_colour[0], portrait->on_colour[1]), 1);
}

void portrait_of_shot(const Portrait *portrait, const Position *position, Cell cell,
                      float *traits) {
    const Rules *rules = position->rules;
    const Damage *damage = &portrait->damage;
    memcpy(traits, portrait->traits, sizeof portrait->traits);
    float chance = portrait->chance[cell], damaged = damage->chance[cell], free = 0;
    for (int index = 0; index < LENGTHS; index++)
        free += portrait->free[index][cell];
    float damaged_share = damaged * inverse(chance), per_free = inverse(free);
    for (int index = 0; index < LENGTHS; index++) {
        float own = portrait->free[index][cell];
        traits[TRAIT_SHARE_OF_HIT + index] = 2 * (1 - damaged_share) * own * per_free;
        traits[TRAIT_FINDS + index] =
            2 * squashed(own * inverse(portrait->free_ships[index]), 0.15f);
    }
    float across = portrait->across[cell] * per_free;
    Bitboard sides = neighbours(rules, bb_of(cell));
    traits[TRAIT_CHANCE] = 2 * chance - 0.5f;
    traits[TRAIT_AGAINST_BEST] = 2 - 2 * chance * inverse(portrait->likeliest);
    traits[TRAIT_DAMAGED_SHARE] = damaged_share;
    traits[TRAIT_DAMAGED_LENGTH] =
        damaged > 0 ? 3 * smaller(damage->by_length[cell] * inverse(damaged), 1.4f) - 2 : 0;
    traits[TRAIT_SINKS] = 2 * damage->sinks[cell] * inverse(chance);
    traits[TRAIT_BALANCE] = 2 * smaller(across, 1 - across);
    traits[TRAIT_OPEN_SIDES] = (float)bb_count(sides & portrait->live) / 2 - 1;
    traits[TRAIT_HIT_SIDES] = (float)bb_count(sides & position_open_hits(position));
    traits[TRAIT_RING] = (float)bb_count(with_ring(rules, bb_of(cell)) & portrait->live) / 4 - 1;
}

float portrait_aimlessness(const Portrait *portrait) {
    Knack searching = portrait->searching, following = portrait->following;
    float straying = searching.shortfall * inverse(searching.count);
    float pursuit = (following.count - following.shortfall) / (following.count + 1);
    return smaller(6 * straying, 1) * larger(1 - 1.5f * pursuit, 0);
}

void portrait_note(Portrait *portrait, const Position *position, Cell cell) {
    knack_add(portrait->damaged ? &portrait->following : &portrait->searching,
              portrait->chance[cell] * inverse(portrait->likeliest));
    knack_add(&portrait->aiming, bb_has(portrait->live, cell));
    if (portrait->damaged)
        return;
    const Rules *rules = position->rules;
    knack_add(&portrait->spacing, !bb_any(neighbours(rules, bb_of(cell)) & ~position->unshot));
    portrait->on_colour[(cell / rules->width + cell % rules->width) & 1]++;
}
