#include "strategies/expert/features.h"

#include <string.h>

#include "strategies/expert/vertex_cover.h"

/* A cell is shortlisted when it has at least this share of the best cell's chance, of a hit or of
 * finding the most urgent ships. */
#define SHORTLIST_SHARE 0.45f
#define SHORTLIST_SHARE_AMONG_RINGS 0.25f
#define SURE 0.9999f

/* The plan follows the ships that are slowest to find, which are the shortest. */
enum { PLANNED_SIZES = 2 };

bool extractor_init(FeatureExtractor *extractor, const Rules *rules) {
    lattices_init(&extractor->lattices, rules);
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        extractor->sides[cell] = neighbours(rules, bb_of(cell));
        extractor->corners[cell] =
            neighbours_along(rules, neighbours_along(rules, bb_of(cell), ACROSS), DOWN);
    }
    return chances_init(&extractor->chances, rules);
}

void extractor_free(FeatureExtractor *extractor) { chances_free(&extractor->chances); }

/* Moves the chances of damaged ships from their placements to the cells. */
static void spread_damaged(FeatureExtractor *extractor, const Position *position, int size) {
    const Rules *rules = position->rules;
    CellChances *cell = &extractor->cell;
    int length = rules->length[size], class = class_of_length(length);
    Placement ships[MAX_PER_SIZE];
    PlacementSet damaged =
        pset_without(position->known.candidates[size], position_free_candidates(position, size));
    for (int i = pset_list(damaged, size, ships); i-- > 0;) {
        float chance = extractor->chances.of[ships[i]];
        extractor->chances.of[ships[i]] = 0;
        uint16_t unshot[MAX_SIDE];
        int count = bb_list(rules->cells[ships[i]] & position->unshot, 0, unshot);
        if (count == 1)
            cell->sinks[class][unshot[0]] += chance;
        while (count-- > 0) {
            cell->damaged[unshot[count]] += chance;
            cell->damaged_length[unshot[count]] += chance * (float)length;
            cell->damaged_short[unshot[count]] += class == 0 ? chance : 0;
        }
    }
}

static void spread_rings(const FeatureExtractor *extractor, const Position *position,
                         PlacementSet set, int size, float *rings) {
    const Rules *rules = position->rules;
    Placement ships[MAX_PER_SIZE];
    for (int i = pset_list(set, size, ships); i-- > 0;) {
        Bitboard ring = rules->halo[ships[i]] & ~rules->cells[ships[i]];
        Floats chance = (Floats){0} + extractor->chances.of[ships[i]];
        for (Cell first = 0; first < rules->cell_count; first += FLOAT_LANES)
            *(Floats *)(rings + first) += floats_where(bb_byte(ring, first), chance);
    }
}

/* Fills extractor->cell, and lists the free ships' chances in the plan, shortest first. */
static void spread_chances(FeatureExtractor *extractor, const Position *position, float *across) {
    const Rules *rules = position->rules;
    CellChances *cell = &extractor->cell;
    Plan *plan = &extractor->plan;
    int lanes = whole_floats(rules->cell_count);
    memset(cell, 0, sizeof *cell);
    memset(across, 0, BOARD_BITS * sizeof *across);
    plan->size_count = 0;
    for (int size = rules->size_count - 1; size >= 0; size--) {
        if (!position->known.left[size])
            continue;
        if (rings_matter(rules) && rules->length[size] == 1) {
            memcpy(cell->single, extractor->chances.of + size * MAX_PER_SIZE, sizeof cell->single);
            /* When sinkings are silent, one may lie on a hit. */
            for (Bitboard hits = position->hits; bb_any(hits);)
                cell->single[bb_pop(&hits)] = 0;
            continue;
        }
        if (rings_matter(rules)) {
            PlacementSet free = position_free_candidates(position, size);
            PlacementSet damaged = pset_without(position->known.candidates[size], free);
            spread_rings(extractor, position, free, size, cell->ring);
            spread_rings(extractor, position, damaged, size, cell->damaged_ring);
        }
        spread_damaged(extractor, position, size);
        FloatGrid *grids = plan->weights[plan->size_count];
        plan->sizes[plan->size_count++] = size;
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
            memcpy(grids[direction].at, extractor->chances.of + placement_at(size, direction, 0),
                   sizeof grids->at);
            add_covering(rules, &grids[direction], size, direction,
                         cell->free[class_of_length(rules->length[size])]);
        }
        add_covering(rules, &grids[ACROSS], size, ACROSS, across);
    }
    EACH_FLOAT (i, lanes)
        cell->hit[i] = cell->damaged[i] + cell->free[0][i] + cell->free[1][i] + cell->free[2][i] +
                       cell->free[3][i] + cell->single[i];
}

/* What the features of a position's cells are read from. */
typedef struct {
    float across[BOARD_BITS], urgent[BOARD_BITS];
    float per_likeliest, per_best[CLASSES];
    Bitboard live;
    VertexCover cover;
    int long_spacing; /* 0 when only short ships are left */
    LatticeScores short_lattice, long_lattice;
} Patterns;

static void describe_fleet(const FeatureExtractor *extractor, const Position *position,
                           Patterns *found, float *features) {
    const Rules *rules = position->rules;
    int lanes = whole_floats(rules->cell_count), afloat = 0;
    for (int size = 0; size < rules->size_count; size++) {
        int class = class_of_length(rules->length[size]);
        afloat += position->afloat[size];
        if (rings_matter(rules) && rules->length[size] == 1) {
            features[POSITION_SINGLES] = (float)position->afloat[size] / 4;
            continue;
        }
        features[POSITION_AFLOAT + class] += position->afloat[size];
        features[POSITION_CANDIDATES + class] +=
            (float)pset_count(position->known.candidates[size]) / 100;
        if (position->known.left[size])
            features[POSITION_FREE + class] +=
                floats_sum(extractor->chances.of + size * MAX_PER_SIZE, MAX_PER_SIZE);
    }
    for (int class = 0; class < CLASSES; class++) {
        float best = floats_highest(extractor->cell.free[class], lanes);
        found->per_best[class] = inverse(best);
        features[POSITION_BEST_CHANCE + class] = 2 * best / (best + 0.2f);
    }
    int hits = bb_count(position_open_hits(position));
    features[POSITION_ONE] = 1;
    features[POSITION_SHORTEST +
             class_of_length(rules->length[position_shortest_afloat(position)])] = 1;
    features[POSITION_ONE_LEFT] = afloat == 1;
    features[POSITION_TWO_LEFT] = afloat == 2;
    features[POSITION_A_HIT] = hits > 0;
    features[POSITION_HITS] = hits > 1;
    features[POSITION_UNHIT] = (float)(rules->ship_cells - bb_count(position->hits)) / 10;
    features[POSITION_LIVE] = (float)bb_count(found->live) / 60;
}

/* Weighs each class by the shots that its search takes, and plans the search. */
static void plan_urgent_ships(FeatureExtractor *extractor, const Rules *rules, Patterns *found,
                              float *features) {
    Plan *plan = &extractor->plan;
    int lanes = whole_floats(rules->cell_count);
    plan->size_count = plan->size_count < PLANNED_SIZES ? plan->size_count : PLANNED_SIZES;
    float weights[CLASSES] = {0};
    for (int i = 0; i < plan->size_count; i++) {
        int class = class_of_length(rules->length[plan->sizes[i]]);
        float search = features[POSITION_FREE + class] * found->per_best[class];
        weights[class] = search * search;
        features[POSITION_LONGEST_SEARCH] = larger(features[POSITION_LONGEST_SEARCH], search / 20);
    }
    float (*free)[BOARD_BITS] = extractor->cell.free;
    EACH_FLOAT (i, lanes)
        found->urgent[i] = weights[0] * free[0][i] + weights[1] * free[1][i] +
                           weights[2] * free[2][i] + weights[3] * free[3][i];
    float scale = inverse(floats_highest(found->urgent, lanes));
    EACH_FLOAT (i, lanes)
        found->urgent[i] *= scale;
    for (int i = 0; i < plan->size_count; i++) {
        float weight = weights[class_of_length(rules->length[plan->sizes[i]])] * scale;
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
            EACH_FLOAT (bow, lanes)
                plan->weights[i][direction].at[bow] *= weight;
    }
    plan_search(plan, rules, found->urgent);
}

static LatticeScores score_class(const FeatureExtractor *extractor, int class) {
    const float *chances = extractor->cell.free[class];
    Bitboard live = cells_from(chances, extractor->lattices.lanes, 1e-12f);
    return score_lattices(&extractor->lattices, class + 2, chances, live);
}

static float open_water(const CellChances *chances, Bitboard live) {
    float cells = 0;
    while (bb_any(live)) {
        Cell cell = bb_pop(&live);
        float ring = (chances->ring[cell] + chances->damaged_ring[cell]) / 2;
        float water = larger(1 - chances->hit[cell] + chances->single[cell], 1e-3f);
        /* Rings overlap, so their chances do not simply add up. */
        float clear = larger(1 - 0.75f * ring / water, 0);
        cells += water * clear * clear;
    }
    return cells;
}

static void find_patterns(const FeatureExtractor *extractor, const Position *position,
                          Patterns *found, float *features) {
    const Rules *rules = position->rules;
    found->cover = (VertexCover){0};
    found->short_lattice = found->long_lattice = (LatticeScores){0};
    found->long_spacing = 0;
    int pair = rules_size_of(rules, 2);
    if (pair >= 0 && found->per_best[0] > 0) {
        Bitboard black = extractor->lattices.cells[2][0][0];
        found->cover =
            smallest_vertex_cover(rules, position_free_candidates(position, pair), black);
        found->short_lattice = score_class(extractor, 0);
    }
    features[POSITION_COVER] = (float)found->cover.shots / 25;
    if (rings_matter(rules)) {
        features[POSITION_OPEN_WATER] = open_water(&extractor->cell, found->live) / 25;
        return;
    }
    features[POSITION_SHORT_LATTICE] = (float)found->short_lattice.fewest_cells / 25;
    for (int class = 1; class < CLASSES && !found->long_spacing; class++)
        if (found->per_best[class] > 0) {
            found->long_spacing = class + 2;
            found->long_lattice = score_class(extractor, class);
        }
    features[POSITION_LONG_LATTICE] = (float)found->long_lattice.fewest_cells / 15;
}

static void describe_lattices(const Lattices *lattices, const Patterns *found, Cell cell,
                              float *features) {
    int colour = lattices->phase[2][0][cell];
    features[CELL_SHORT_LATTICE] = found->short_lattice.more_cells[0][colour];
    features[CELL_SHORT_LATTICE + 1] = found->short_lattice.less_concentrated[0][colour];

    int rising = lattices->phase[found->long_spacing][0][cell];
    int falling = lattices->phase[found->long_spacing][1][cell];
    const LatticeScores *scores = &found->long_lattice;
    float *pair = features + CELL_LONG_LATTICES;
    pair[0] = smaller(scores->more_cells[0][rising], scores->more_cells[1][falling]);
    pair[1] = smaller(scores->less_concentrated[0][rising], scores->less_concentrated[1][falling]);
    pair[2] = larger(scores->more_cells[0][rising], scores->more_cells[1][falling]);
    pair[3] = larger(scores->less_concentrated[0][rising], scores->less_concentrated[1][falling]);
}

static void describe_rings(const CellChances *chances, Cell cell, float *features) {
    float hit = chances->hit[cell], ring = chances->ring[cell] + chances->damaged_ring[cell];
    features[CELL_SINGLE] = 4 * chances->single[cell] / (chances->single[cell] + 0.2f);
    features[CELL_RING] = 2 * ring - 1;
    features[CELL_DAMAGED_RING] = 2 * chances->damaged_ring[cell];
    features[CELL_HIT_OR_RING] = 4 * hit / (hit + ring + 1e-3f) - 2;
}

static void describe_cell(const FeatureExtractor *extractor, const Patterns *found, Cell cell,
                          float *restrict features) {
    const CellChances *chances = &extractor->cell;
    float hit = chances->hit[cell], free = hit - chances->damaged[cell];
    features[CELL_LIKELIEST] = 2 * hit * found->per_likeliest - 1;
    features[CELL_HIT] = 2 * hit;
    features[CELL_DAMAGED] = 2 * chances->damaged[cell];
    features[CELL_DAMAGED_SHORT] = 4 * chances->damaged_short[cell];
    features[CELL_DAMAGED_LENGTH] = chances->damaged_length[cell] / 2;
    features[CELL_SINKS] = 0;
    for (int class = 0; class < CLASSES; class++) {
        float chance = chances->free[class][cell];
        features[CELL_SINKS] += 2 * chances->sinks[class][cell];
        features[CELL_FREE + class] = 2 * chance / (chance + 0.2f);
        features[CELL_FREE_SHARE + class] = chance * found->per_best[class];
    }
    features[CELL_URGENT] = 2 * found->urgent[cell] - 1;
    float across = found->across[cell];
    features[CELL_BALANCE] = 2 * smaller(across, free - across) / (free + 1e-3f);

    Bitboard sides = extractor->sides[cell];
    features[CELL_OPEN_SIDES] = (float)bb_count(sides & found->live) / 2 - 1;
    features[CELL_CLOSED_CORNERS] = (float)bb_count(extractor->corners[cell] & ~found->live) / 2;
    features[CELL_EDGE] = (float)(4 - bb_count(sides));
    features[CELL_COVER_ALWAYS] = bb_has(found->cover.always, cell);
    features[CELL_COVER_NEVER] = bb_has(found->cover.never, cell);
    describe_lattices(&extractor->lattices, found, cell, features);
    for (int i = 0; i < PLAN_FEATURES; i++)
        features[CELL_PLAN + i] = 2 * extractor->plan.features[i][cell] - 1;
}

bool extract_features(FeatureExtractor *extractor, const Position *position,
                      ExpertFeatures *inputs) {
    if (!chances_find(&extractor->chances, position))
        return false;
    Patterns found;
    spread_chances(extractor, position, found.across);
    const float *hit = extractor->cell.hit;
    int lanes = whole_floats(position->rules->cell_count);
    float likeliest = floats_highest(hit, lanes);
    if (!(likeliest > 0))
        return false;

    /* A sure hit must be fired sooner or later, and its answer tells most if it is fired now. */
    const Chances *chances = &extractor->chances;
    const float *trusted = chances->mean_field && !chances->exact ? extractor->cell.damaged : hit;
    float surest = floats_highest(trusted, lanes);
    if ((inputs->sure_hit = surest >= SURE)) {
        inputs->count = 1;
        inputs->cells[0] = (uint16_t)bb_first(cells_from(trusted, lanes, surest));
        return true;
    }

    memset(inputs->position, 0, sizeof inputs->position);
    inputs->position[POSITION_LIKELIEST] = 2 * likeliest;
    found.per_likeliest = inverse(likeliest);
    found.live = cells_from(hit, lanes, 1e-12f);
    describe_fleet(extractor, position, &found, inputs->position);
    find_patterns(extractor, position, &found, inputs->position);
    plan_urgent_ships(extractor, position->rules, &found, inputs->position);

    bool rings = rings_matter(position->rules);
    Bitboard shortlist =
        cells_from(hit, lanes, (rings ? SHORTLIST_SHARE_AMONG_RINGS : SHORTLIST_SHARE) * likeliest);
    if (!bb_any(position_open_hits(position)))
        shortlist |= cells_from(found.urgent, lanes, SHORTLIST_SHARE);
    inputs->count = bb_list(shortlist, 0, inputs->cells);
    for (int i = 0; i < inputs->count; i++) {
        describe_cell(extractor, &found, inputs->cells[i], inputs->features[i]);
        if (rings)
            describe_rings(&extractor->cell, inputs->cells[i], inputs->features[i]);
    }
    return true;
}
