#include "strategies/wary/outlook.h"

#include <string.h>

/* A cell may finish a ship when it is at least this likely to, against the best. */
#define WORTH_A_TRY 0.2f
#define CERTAIN 0.9999f

void outlook_init(Outlook *outlook, const Rules *rules) {
    lattices_init(&outlook->lattices, rules);
    chart_init(&outlook->chart, rules);
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        int column = cell % rules->width, row = cell / rules->width;
        int gaps[] = {column, row, rules->width - 1 - column, rules->height - 1 - row};
        for (int side = 0; side < 4; side++)
            if (gaps[side] < MAP_HITS_BESIDE - MAP_BORDER)
                outlook->own[MAP_BORDER + gaps[side]][cell] =
                    smaller(outlook->own[MAP_BORDER + gaps[side]][cell] + 1, 2);
    }
}

void outlook_start_game(Outlook *outlook, const Rules *rules, Rng *rng) {
    chart_clear(&outlook->chart, rules);
    /* The lattice of 4 is half of the lattice of 2. */
    int slope = rng_below(rng, SLOPES), phase = rng_below(rng, 12);
    for (int spacing = 2; spacing <= 4; spacing++)
        outlook->drawn[spacing - 2] = outlook->lattices.member[spacing][slope][phase % spacing];
    outlook->mood = (float)(2 * rng_fraction(rng) - 1);
}

ALWAYS_INLINE float *use_own(Outlook *outlook, int map) {
    outlook->maps[map] = outlook->own[map];
    return outlook->own[map];
}

static Bitboard choose_to_finish(Outlook *outlook, int lanes) {
    const Damage *damage = &outlook->damage;
    if (damage->highest >= CERTAIN)
        return bb_of(bb_first(cells_from(damage->chance, lanes, damage->highest)));
    float *restrict share = use_own(outlook, MAP_DAMAGE), scale = 1 / damage->highest;
    EACH_FLOAT (cell, lanes)
        share[cell] = 4 * (damage->chance[cell] * scale - 1);
    outlook->maps[MAP_DAMAGE_CHANCE] = damage->chance;
    outlook->maps[MAP_DAMAGE_BY_LENGTH] = damage->by_length;
    outlook->maps[MAP_DAMAGE_SINKS] = damage->sinks;
    outlook->gates[GATE_DAMAGE] = damage->highest;
    return cells_from(damage->chance, lanes, WORTH_A_TRY * damage->highest);
}

/* Weighs each placement by how few others share its cells. */
static void even_out(Outlook *outlook, const Rules *rules, int size, const float *restrict free,
                     float *restrict even) {
    int lanes = whole_floats(rules->cell_count), length = rules->length[size];
    float *restrict rarity = outlook->cells.at, scale = 2 / (float)(length * length);
    EACH_FLOAT (cell, lanes) {
        rarity[cell] = scale / (free[cell] + 0.05f);
        even[cell] = -2;
    }
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        weigh_by_sum(rules, outlook->chart.now.of[size].present[direction], &outlook->cells, size,
                     direction, &outlook->placements);
        add_covering(rules, &outlook->placements, size, direction, even);
    }
}

/* Returns the cells left on the best lattice. */
static float compare_lattices(Outlook *outlook, int spacing, Bitboard live, int map) {
    const Lattices *lattices = &outlook->lattices;
    float more[SLOPES][MAX_SPACING], fewest = (float)count_lattices(lattices, spacing, live, more);
    float *better = use_own(outlook, map), *worse = spacing > 2 ? use_own(outlook, map + 1) : NULL;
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
static void describe_classes(Outlook *outlook, const Position *position) {
    const Rules *rules = position->rules;
    int lanes = whole_floats(rules->cell_count), classes = 0, ships = 0;
    float *gates = outlook->gates, *restrict chance = use_own(outlook, MAP_CHANCE);
    memset(chance, 0, BOARD_BITS * sizeof *chance);
    for (int size = rules->size_count - 1; size >= 0; size--) {
        const Placements *placements = &outlook->chart.now.of[size];
        int length = rules->length[size], class = class_of_length(length);
        if (!pset_any(placements->free) || length == 1)
            continue;
        const float *across = placements->covering[ACROSS], *down = placements->covering[DOWN];
        float weight =
            (float)(position->afloat[size] * length) / (float)pset_count(placements->free);
        EACH_FLOAT (cell, lanes)
            chance[cell] += weight * (across[cell] + down[cell]);
        ships += position->afloat[size];
        if (outlook->maps[MAP_FREE + class])
            continue;
        float *restrict free = use_own(outlook, MAP_FREE + class);
        EACH_FLOAT (cell, lanes)
            free[cell] = across[cell] + down[cell];
        gates[GATE_AFLOAT + class] = 1;
        if (class == 1)
            gates[GATE_TWINS] = position->afloat[size] > 1;
        if (classes == 0) {
            float *restrict balance = use_own(outlook, MAP_BALANCE);
            EACH_FLOAT (cell, lanes)
                balance[cell] = 2 * smaller(across[cell], down[cell]);
            gates[GATE_SHORTEST] = class == 1, gates[GATE_SHORTEST + 1] = class > 1;
        }
        if (classes < 2)
            even_out(outlook, rules, size, free, use_own(outlook, MAP_EVEN + classes));
        int lattice = class < 2 ? class : 2,
            map = lattice ? MAP_LONG_LATTICES + 2 * lattice - 2 : MAP_LATTICE;
        if (!outlook->maps[map]) {
            float cells = compare_lattices(outlook, class + 2, outlook->chart.live[size], map);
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

static void describe_surroundings(Outlook *outlook, const Position *position) {
    const Marked *marked = &outlook->chart.now;
    for (int map = MAP_BORDER; map < MAP_HITS_BESIDE; map++)
        use_own(outlook, map);
    outlook->maps[MAP_HITS_BESIDE] = marked->hits_beside;
    outlook->maps[MAP_HITS_AT_CORNERS] = marked->hits_at_corners;
    for (int ring = 0; ring < RINGS; ring++)
        outlook->maps[MAP_SPENT + ring] = marked->spent_in_ring[ring];
    memcpy(outlook->maps + MAP_DRAWN, outlook->drawn, sizeof outlook->drawn);

    float *gates = outlook->gates;
    gates[GATE_ONE] = 1;
    gates[GATE_LIVE] =
        1 - 1.5f * (float)bb_count(marked->spent) / (float)position->rules->cell_count;
    gates[GATE_OPENING] = 4 / (4 + (float)position->shot_count);
    gates[GATE_FIRST_SHOT] = position->shot_count == 0;
    gates[GATE_MOOD] = outlook->mood;
    gates[GATE_HITS] = bb_count(position_open_hits(position)) > 1;
}

/* The live cells, less those where only a ship of one cell can lie while longer ones are left. */
static Bitboard choose_to_search(const Outlook *outlook, const Rules *rules) {
    Bitboard live = NO_CELLS;
    for (int size = 0; size < rules->size_count; size++)
        if (rules->length[size] > 1 || !bb_any(live))
            live |= outlook->chart.live[size];
    return live;
}

bool outlook_update(Outlook *outlook, const Position *position) {
    const Rules *rules = position->rules;
    memset(outlook->gates, 0, sizeof outlook->gates);
    memset(outlook->maps, 0, sizeof outlook->maps);
    if ((outlook->finishing = hits_afloat(position) > 0)) {
        if (!damage_find(&outlook->damage, position, NULL) || !(outlook->damage.highest > 0))
            return false;
        outlook->choices = choose_to_finish(outlook, whole_floats(rules->cell_count));
        if (bb_count(outlook->choices) == 1)
            return true;
    }
    chart_update(&outlook->chart, position);
    if (!outlook->finishing)
        outlook->choices = choose_to_search(outlook, rules);
    describe_classes(outlook, position);
    describe_surroundings(outlook, position);
    return bb_any(outlook->choices);
}
