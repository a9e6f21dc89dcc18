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

void wary_features_start_game(WaryFeatures *features, const Rules *rules, Rng *rng) {
    accumulator_clear(&features->accumulator, rules);
    /* The lattice of 4 is half of the lattice of 2. */
    int slope = rng_below(rng, SLOPES), phase = rng_below(rng, 12);
    for (int spacing = 2; spacing <= 4; spacing++)
        features->drawn[spacing - 2] = features->lattices.member[spacing][slope][phase % spacing];
    features->latent = (float)(2 * rng_fraction(rng) - 1);
}

ALWAYS_INLINE float *use_own(WaryFeatures *features, int map) {
    features->maps[map] = features->own[map];
    return features->own[map];
}

static Bitboard choose_to_finish(WaryFeatures *features, int lanes) {
    const Damage *damage = &features->damage;
    if (damage->highest >= CERTAIN)
        return bb_of(bb_first(cells_from(damage->chance, lanes, damage->highest)));
    float *restrict share = use_own(features, MAP_DAMAGE), scale = 1 / damage->highest;
    EACH_FLOAT (cell, lanes)
        share[cell] = 4 * (damage->chance[cell] * scale - 1);
    features->maps[MAP_DAMAGE_CHANCE] = damage->chance;
    features->maps[MAP_DAMAGE_BY_LENGTH] = damage->by_length;
    features->maps[MAP_DAMAGE_SINKS] = damage->sinks;
    features->gates[GATE_DAMAGE] = damage->highest;
    return cells_from(damage->chance, lanes, SHORTLIST_SHARE * damage->highest);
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
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        weigh_by_sum(rules, features->accumulator.now.of[size].present[direction], &features->cells,
                     size, direction, &features->placements);
        add_covering(rules, &features->placements, size, direction, even);
    }
}

/* Returns the cells left on the best lattice. */
static float compare_lattices(WaryFeatures *features, int spacing, Bitboard live, int map) {
    const Lattices *lattices = &features->lattices;
    float more[SLOPES][MAX_SPACING], fewest = (float)count_lattices(lattices, spacing, live, more);
    float *better = use_own(features, map),
          *worse = spacing > 2 ? use_own(features, map + 1) : NULL;
    for (int first = 0; first < lattices->lanes; first += FLOAT_LANES) {
        Floats along[SLOPES] = {{0}};
        for (int slope = 0; slope < SLOPES; slope++)
            for (int phase = 0; phase < spacing; phase++)
                along[slope] += more[slope][phase] *
                                *(const Floats *)(lattices->member[spacing][slope][phase] + first);
        *(Floats *)(better + first) = 2 * floats_smaller(along[0], along[1]);
        if (worse)
            *(Floats *)(worse + first) = 2 * floats_larger(along[0], along[1]);
    }
    return fewest;
}

/* The shortest ship afloat stands for its class. No lattice helps to find a ship of one cell. */
static void describe_classes(WaryFeatures *features, const Position *position) {
    const Rules *rules = position->rules;
    int lanes = whole_floats(rules->cell_count), classes = 0, ships = 0;
    float *gates = features->gates, *restrict chance = use_own(features, MAP_CHANCE);
    memset(chance, 0, BOARD_BITS * sizeof *chance);
    for (int size = rules->size_count - 1; size >= 0; size--) {
        const Placements *placements = &features->accumulator.now.of[size];
        int length = rules->length[size], class = class_of_length(length);
        if (!pset_any(placements->free) || length == 1)
            continue;
        const float *across = placements->covering[ACROSS], *down = placements->covering[DOWN];
        float weight =
            (float)(position->afloat[size] * length) / (float)pset_count(placements->free);
        EACH_FLOAT (cell, lanes)
            chance[cell] += weight * (across[cell] + down[cell]);
        ships += position->afloat[size];
        if (features->maps[MAP_FREE + class])
            continue;
        float *restrict free = use_own(features, MAP_FREE + class);
        EACH_FLOAT (cell, lanes)
            free[cell] = across[cell] + down[cell];
        gates[GATE_AFLOAT + class] = 1;
        if (class == 1)
            gates[GATE_TWINS] = position->afloat[size] > 1;
        if (classes == 0) {
            float *restrict balance = use_own(features, MAP_BALANCE);
            EACH_FLOAT (cell, lanes)
                balance[cell] = 2 * smaller(across[cell], down[cell]);
            gates[GATE_SHORTEST] = class == 1, gates[GATE_SHORTEST + 1] = class > 1;
        }
        if (classes < 2)
            even_out(features, rules, size, free, use_own(features, MAP_EVEN + classes));
        int lattice = class < 2 ? class : 2,
            map = lattice ? MAP_LONG_LATTICES + 2 * lattice - 2 : MAP_LATTICE;
        if (!features->maps[map]) {
            float cells =
                compare_lattices(features, class + 2, features->accumulator.live[size], map);
            gates[GATE_LATTICE + lattice] = smaller(cells * (float)(class + 2) / 70, 1.5f);
            if (classes == 0)
                gates[GATE_TIDY] = (float)pset_count(placements->free) / (2 * cells + 1) - 1;
        }
        classes++;
    }
    float scale = 3 * inverse(floats_highest(chance, lanes));
    EACH_FLOAT (cell, lanes)
        chance[cell] = chance[cell] * scale - 2;
    gates[GATE_ONE_LEFT] = ships == 1, gates[GATE_TWO_LEFT] = ships == 2;
}

static void describe_surroundings(WaryFeatures *features, const Position *position) {
    const Marked *marked = &features->accumulator.now;
    for (int map = MAP_BORDER; map < MAP_HITS_BESIDE; map++)
        use_own(features, map);
    features->maps[MAP_HITS_BESIDE] = marked->hits_beside;
    features->maps[MAP_HITS_AT_CORNERS] = marked->hits_at_corners;
    for (int ring = 0; ring < RINGS; ring++)
        features->maps[MAP_SPENT + ring] = marked->spent_in_ring[ring];
    memcpy(features->maps + MAP_DRAWN, features->drawn, sizeof features->drawn);

    float *gates = features->gates;
    gates[GATE_ONE] = 1;
    gates[GATE_LIVE] =
        1 - 1.5f * (float)bb_count(marked->spent) / (float)position->rules->cell_count;
    gates[GATE_OPENING] = 4 / (4 + (float)position->shot_count);
    gates[GATE_FIRST_SHOT] = position->shot_count == 0;
    gates[GATE_LATENT] = features->latent;
    gates[GATE_HITS] = bb_count(position_open_hits(position)) > 1;
}

/* The live cells, less those where only a ship of one cell can lie while longer ones are left. */
static Bitboard choose_to_search(const WaryFeatures *features, const Rules *rules) {
    Bitboard live = NO_CELLS;
    for (int size = 0; size < rules->size_count; size++)
        if (rules->length[size] > 1 || !bb_any(live))
            live |= features->accumulator.live[size];
    return live;
}

bool wary_features_update(WaryFeatures *features, const Position *position) {
    const Rules *rules = position->rules;
    memset(features->gates, 0, sizeof features->gates);
    memset(features->maps, 0, sizeof features->maps);
    if ((features->finishing = hits_afloat(position) > 0)) {
        if (!damage_find(&features->damage, position, NULL) || !(features->damage.highest > 0))
            return false;
        features->choices = choose_to_finish(features, whole_floats(rules->cell_count));
        if (bb_count(features->choices) == 1)
            return true;
    }
    accumulator_update(&features->accumulator, position);
    if (!features->finishing)
        features->choices = choose_to_search(features, rules);
    describe_classes(features, position);
    describe_surroundings(features, position);
    return bb_any(features->choices);
}
