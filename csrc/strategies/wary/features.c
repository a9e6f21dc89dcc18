#include "strategies/wary/features.h"

#include <string.h>

/* A cell is shortlisted to finish a ship when it has at least this share of the best cell's
 * chance. */
#define SHORTLIST_SHARE 0.2f
#define CERTAIN 0.9999f

void wary_features_init(WaryFeatures *features, const Rules *rules) {
    lattices_init(&features->lattices, rules);
    accumulator_init(&features->accumulator, rules);
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        int column = cell % rules->width, row = cell / rules->width;
        int gaps[] = {column, row, rules->width - 1 - column, rules->height - 1 - row};
        for (int side = 0; side < 4; side++)
            if (gaps[side] < MAP_HITS_BESIDE - MAP_BORDER)
                features->own[MAP_BORDER + gaps[side]][cell] =
                    smaller(features->own[MAP_BORDER + gaps[side]][cell] + 1, 2);
    }
}

void wary_features_start_game(WaryFeatures *features) {
    accumulator_clear(&features->accumulator);
    features->described_afloat = 0;
}

ALWAYS_INLINE float *use_own(WaryFeatures *features, int map) {
    features->maps[map] = features->own[map];
    return features->own[map];
}

static Bitboard choose_to_finish(const Damage *damage, int lanes) {
    if (damage->highest >= CERTAIN)
        return bb_of(bb_first(cells_from(damage->chance, lanes, damage->highest)));
    return cells_from(damage->chance, lanes, SHORTLIST_SHARE * damage->highest);
}

/* If one ship can lie on all of several open hits, and can go on from them at only one cell,
 * returns that. It would be the only choice, and this is much quicker than the chances. */
static Bitboard forced_end(const Position *position) {
    const Rules *rules = position->rules;
    Bitboard hits = position_open_hits(position), ends = NO_CELLS;
    int count = bb_count(hits);
    if (count < 2 || bb_any(position->unlocated))
        return NO_CELLS;
    Cell first = bb_first(hits), last = bb_nth(hits, count - 1);
    const PlacementSet *at_first = placements_through(rules, first),
                       *at_last = placements_through(rules, last);
    for (int size = 0; size < rules->size_count && rules->length[size] >= count; size++) {
        if (!position->known.left[size])
            continue;
        PlacementSet set =
            pset_and(position->known.candidates[size], pset_and(at_first[size], at_last[size]));
        for (Bitboard bows = pset_along(set, ACROSS); bb_any(bows);)
            ends |= rules->cells[placement_at(size, ACROSS, bb_pop(&bows))];
        for (Bitboard bows = pset_along(set, DOWN); bb_any(bows);)
            ends |= rules->cells[placement_at(size, DOWN, bb_pop(&bows))];
    }
    if (bb_any(hits & ~ends))
        return NO_CELLS;
    ends &= neighbours(rules, hits) & position->unshot;
    return bb_count(ends) == 1 ? ends : NO_CELLS;
}

static void describe_damage(WaryFeatures *features, const Position *position, int lanes) {
    const Damage *damage = &features->damage;
    float *restrict share = use_own(features, MAP_DAMAGE), scale = 1 / damage->highest;
    EACH_FLOAT (cell, lanes)
        share[cell] = 4 * (damage->chance[cell] * scale - 1);
    features->maps[MAP_DAMAGE_CHANCE] = damage->chance;
    features->maps[MAP_DAMAGE_BY_LENGTH] = damage->by_length;
    features->maps[MAP_DAMAGE_SINKS] = damage->sinks;
    features->gates[GATE_DAMAGE] = damage->highest;
    features->gates[GATE_HITS] = bb_count(position_open_hits(position)) > 1;
    accumulator_update(&features->accumulator, features->accumulator.spent, position->hits);
}

/* Weighs each placement by how few others share its cells. */
static void even_out(WaryFeatures *features, const Rules *rules, int size,
                     const float *restrict free, float *restrict even) {
    int lanes = whole_floats(rules->cell_count), length = rules->length[size];
    float *restrict rarity = features->cells.at, scale = 2 / (float)(length * length);
    EACH_FLOAT (cell, lanes) {
        rarity[cell] = scale / (free[cell] + 0.05f);
        even[cell] = -2;
    }
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
        weigh_by_sum(rules, features->present[direction].at, &features->cells, size, direction,
                     &features->placements[direction]);
    cover_both_ways(rules, features->placements, size, true, even);
}

/* Returns the cells left on the best lattice. */
ALWAYS_INLINE float compare_spacing(WaryFeatures *features, int spacing, Bitboard live, int map) {
    const Lattices *lattices = &features->lattices;
    float more[SLOPES][MAX_SPACING], fewest = (float)count_lattices(lattices, spacing, live, more);
    float *better = use_own(features, map),
          *worse = spacing > 2 ? use_own(features, map + 1) : NULL;
    EACH_NATIVE_VECTOR (first, lattices->lanes) {
        Natives rising = lattice_values(lattices, spacing, 0, more[0], first);
        /* The two slopes make the same checkerboard. */
        Natives falling = worse ? lattice_values(lattices, spacing, 1, more[1], first) : rising;
        NATIVES_AT(better + first) = 2 * natives_smaller(rising, falling);
        if (worse)
            NATIVES_AT(worse + first) = 2 * natives_larger(rising, falling);
    }
    return fewest;
}

/* With a constant spacing, the loops over it unroll. */
static float compare_lattices(WaryFeatures *features, int spacing, Bitboard live, int map) {
    return spacing == 2   ? compare_spacing(features, 2, live, map)
           : spacing == 3 ? compare_spacing(features, 3, live, map)
           : spacing == 4 ? compare_spacing(features, 4, live, map)
                          : compare_spacing(features, MAX_SPACING, live, map);
}

/* Marks a size's free placements in `present`. For each cell, `free` gets those through it over
 * their length, and `balance` twice the lesser of its parts across and down. `weight` times `free`
 * is added to `chance`. */
static void map_placements(WaryFeatures *features, const Rules *rules, int size, float weight,
                           float *free, float *balance, float *chance) {
    FloatGrid *present = features->present;
    EACH_NATIVE_VECTOR (bow, rules->cell_count)
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
            NATIVES_AT(present[direction].at + bow) =
                natives_where(bb_bits(&features->free[size].along[direction], bow), natives_of(1));
    if (features->prior)
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
            EACH_FLOAT (bow, whole_floats(rules->cell_count))
                present[direction].at[bow] *=
                    features->prior->of[placement_at(size, direction, bow)];
    float share = 1 / (float)rules->length[size];
    int width = rules->width;
    WITH_LENGTHS(
        rules, size, EACH_NATIVE_VECTOR (first, rules->cell_count) {
            Natives in_row =
                plus_shifts((Natives){0}, with_margins(&present[ACROSS]) + first, -1, across);
            Natives in_column =
                plus_shifts((Natives){0}, with_margins(&present[DOWN]) + first, -width, down);
            Natives both = share * (in_row + in_column);
            NATIVES_AT(free + first) = both;
            NATIVES_AT(balance + first) = 2 * share * natives_smaller(in_row, in_column);
            NATIVES_AT(chance + first) += weight * both;
        })
}

/* The shortest ship afloat stands for its class. No lattice helps to find a ship of one cell. */
static void describe_classes(WaryFeatures *features, const Position *position) {
    const Rules *rules = position->rules;
    int lanes = whole_floats(rules->cell_count), classes = 0, ships = 0;
    /* Unscaled, a smaller sea than it was trained on would look like the end of a game. */
    float sea = smaller((float)rules->cell_count, 100);
    float *gates = features->gates, *chance = use_own(features, MAP_CHANCE);
    EACH_NATIVE_VECTOR (first, lanes)
        NATIVES_AT(chance + first) = (Natives){0};
    for (int size = rules->size_count - 1; size >= 0; size--) {
        int length = rules->length[size], class = class_of_length(length);
        float candidates = prior_sum(features->prior, features->free[size], size);
        if (length == 1)
            gates[GATE_SINGLES] = 0.25f * position->afloat[size];
        if (candidates == 0 || length == 1)
            continue;
        bool stands = !features->maps[MAP_FREE + class];
        FLOAT_ALIGNED float unused[BOARD_BITS];
        float *free = stands ? use_own(features, MAP_FREE + class) : unused;
        map_placements(features, rules, size, (float)(position->afloat[size] * length) / candidates,
                       free, classes == 0 ? use_own(features, MAP_BALANCE) : unused, chance);
        ships += position->afloat[size];
        if (!stands)
            continue;
        gates[GATE_AFLOAT + class] = 1;
        if (class == 1)
            gates[GATE_TWINS] = position->afloat[size] > 1;
        if (classes == 0)
            gates[GATE_SHORTEST] = class == 1, gates[GATE_SHORTEST + 1] = class > 1;
        if (classes < 2)
            even_out(features, rules, size, free, use_own(features, MAP_EVEN + classes));
        int lattice = class < 2 ? class : 2,
            map = lattice ? MAP_LONG_LATTICES + 2 * lattice - 2 : MAP_LATTICE;
        if (!features->maps[map]) {
            float cells = compare_lattices(features, class + 2, features->live[size], map);
            gates[GATE_LATTICE + lattice] =
                smaller(cells * (float)(class + 2) / (0.7f * sea), 1.5f);
            if (classes == 0)
                gates[GATE_TIDY] = candidates / (2 * cells + 1) - 1;
        }
        classes++;
    }
    float scale = 3 * inverse(floats_highest(chance, lanes));
    EACH_FLOAT (cell, lanes)
        chance[cell] = chance[cell] * scale - 2;
    gates[GATE_ONLY_SINGLES] = ships == 0;
    gates[GATE_ONE_LEFT] = ships == 1, gates[GATE_TWO_LEFT] = ships == 2;
}

static void describe_surroundings(WaryFeatures *features, const Position *position) {
    const Accumulator *marked = &features->accumulator;
    for (int map = MAP_BORDER; map < MAP_HITS_BESIDE; map++)
        use_own(features, map);
    features->maps[MAP_HITS_BESIDE] = marked->counts[HITS_BESIDE];
    features->maps[MAP_HITS_AT_CORNERS] = marked->counts[HITS_AT_CORNERS];
    for (int ring = 0; ring < RINGS; ring++)
        features->maps[MAP_SPENT + ring] = marked->counts[ring];

    float *gates = features->gates;
    gates[GATE_ONE] = 1;
    gates[GATE_LIVE] =
        1 - 1.5f * (float)bb_count(marked->spent) / (float)position->rules->cell_count;
    gates[GATE_OPENING] = 4 / (4 + (float)position->shot_count);
    gates[GATE_FIRST_SHOT] = position->shot_count == 0;
    gates[GATE_HITS] = bb_count(position_open_hits(position)) > 1;
}

static void find_free_placements(WaryFeatures *features, const Position *position) {
    const Rules *rules = position->rules;
    Bitboard spent = rules->board;
    for (int size = 0; size < rules->size_count; size++) {
        PlacementSet free =
            position->afloat[size] ? position_free_candidates(position, size) : EMPTY_SET;
        PlacementSet reach = features->free[size] = free;
        for (int part = 1; part < rules->length[size]; part++)
            reach = pset_or(free, pset_forward(rules, reach));
        spent &= ~(features->live[size] = pset_along(reach, ACROSS) | pset_along(reach, DOWN));
    }
    accumulator_update(&features->accumulator, spent, position->hits);
}

/* The live cells, less those where only a ship of one cell can lie while longer ones are left. */
static Bitboard choose_to_search(const WaryFeatures *features, const Rules *rules) {
    Bitboard live = NO_CELLS;
    for (int size = 0; size < rules->size_count; size++)
        if (rules->length[size] > 1 || !bb_any(live))
            live |= features->live[size];
    return live;
}

static void describe_search(WaryFeatures *features, const Position *position) {
    memset(features->gates, 0, sizeof features->gates);
    memset(features->maps, 0, sizeof features->maps);
    find_free_placements(features, position);
    describe_classes(features, position);
    describe_surroundings(features, position);
    features->described_afloat = position->afloat_cells;
}

bool wary_features_update(WaryFeatures *features, const Position *position) {
    const Rules *rules = position->rules;
    if (!(features->finishing = hits_afloat(position) > 0)) {
        describe_search(features, position);
        return bb_any(features->choices = choose_to_search(features, rules));
    }
    if (bb_any(features->choices = forced_end(position)))
        return true;
    int lanes = whole_floats(rules->cell_count);
    if (!damage_find(&features->damage, position, features->prior) ||
        !(features->damage.highest > 0))
        return false;
    features->choices = choose_to_finish(&features->damage, lanes);
    if (bb_count(features->choices) == 1)
        return true;
    /* The search matters little to the shots that finish a ship, so the last description of it
     * serves until a ship sinks. */
    if (features->described_afloat != position->afloat_cells)
        describe_search(features, position);
    describe_damage(features, position, lanes);
    return true;
}
