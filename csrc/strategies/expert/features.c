#include "strategies/expert/features.h"

#include <string.h>

#include "strategies/expert/vertex_cover.h"

/* A cell is shortlisted when it has at least this share of the best cell's chance, of a hit or of
 * finding the most urgent ships. */
#define SHORTLIST_SHARE 0.45f
#define SHORTLIST_SHARE_AMONG_SINGLES 0.25f
#define SURE 0.9999f

/* The vector of cells from `first` on. */
#define AT(array) NATIVES_AT((array) + first)

bool extractor_init(FeatureExtractor *extractor, const Rules *rules) {
    lattices_init(&extractor->lattices, rules);
    cell_chances_init(&extractor->cell, rules);
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        Bitboard beside = neighbours_along(rules, bb_of(cell), ACROSS);
        extractor->sides[cell] = (float)bb_count(neighbours(rules, bb_of(cell)));
        extractor->corners[cell] = (float)bb_count(neighbours_along(rules, beside, DOWN));
    }
    return chances_init(&extractor->chances, rules);
}

void extractor_free(FeatureExtractor *extractor) { chances_free(&extractor->chances); }

/* What the features of a position's cells are read from. */
typedef struct {
    FLOAT_ALIGNED float urgent[BOARD_BITS];
    float per_likeliest, per_best[CLASSES];
    Bitboard live;
    bool seeks_a_pair; /* a free ship of length 2, for which there is a cover and a short lattice */
    VertexCover cover;
    int long_spacing; /* 0 when only short ships are left */
    LatticeScores short_lattice, long_lattice;
} Patterns;

static float sum_of_size(const float *chances, int lanes) {
    Floats parts = {0};
    for (int first = 0; first < MAX_PER_SIZE; first += BOARD_BITS)
        EACH_FLOAT_VECTOR (bow, lanes)
            parts += FLOATS_AT(chances + first + bow);
    return floats_total(parts);
}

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
                sum_of_size(extractor->chances.of + size * MAX_PER_SIZE, lanes);
    }
    for (int class = 0; class < CLASSES; class++) {
        float best = extractor->cell.has_class[class]
                         ? floats_highest(extractor->cell.free[class], lanes)
                         : 0;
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
    const CellChances *chances = &extractor->cell;
    plan->size_count = chances->size_count < PLANNED_SIZES ? chances->size_count : PLANNED_SIZES;
    memcpy(plan->sizes, chances->sizes, sizeof plan->sizes);
    float weights[CLASSES] = {0};
    for (int i = 0; i < plan->size_count; i++) {
        int class = class_of_length(rules->length[plan->sizes[i]]);
        float search = features[POSITION_FREE + class] * found->per_best[class];
        weights[class] = search * search;
        features[POSITION_LONGEST_SEARCH] = larger(features[POSITION_LONGEST_SEARCH], search / 20);
    }
    const float (*free)[BOARD_BITS] = chances->free;
    EACH_NATIVE_VECTOR (first, lanes)
        AT(found->urgent) = weights[0] * AT(free[0]) + weights[1] * AT(free[1]) +
                            weights[2] * AT(free[2]) + weights[3] * AT(free[3]);
    float scale = inverse(floats_highest(found->urgent, lanes));
    EACH_NATIVE_VECTOR (first, lanes)
        AT(found->urgent) *= scale;
    if (!(scale > 0))
        plan->size_count = 0;
    for (int i = 0; i < plan->size_count; i++) {
        float weight = weights[class_of_length(rules->length[plan->sizes[i]])] * scale;
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
            EACH_NATIVE_VECTOR (bow, lanes)
                NATIVES_AT(plan->weights[i][direction] + bow) =
                    NATIVES_AT(chances->placements[i][direction].at + bow) * weight;
    }
    plan_search(plan, rules, found->urgent);
}

static LatticeScores score_class(const FeatureExtractor *extractor, int class) {
    const float *chances = extractor->cell.free[class];
    Bitboard live = cells_from(chances, extractor->lattices.lanes, 1e-12f);
    return score_lattices(&extractor->lattices, class + 2, chances, live);
}

static float open_water(const CellChances *chances, Bitboard live, int lanes) {
    Floats cells = {0};
    EACH_FLOAT_VECTOR (first, lanes) {
        Floats ring =
            (FLOATS_AT(chances->ring + first) + FLOATS_AT(chances->damaged.ring + first)) / 2;
        Floats water =
            floats_larger(1 - FLOATS_AT(chances->hit + first) + FLOATS_AT(chances->single + first),
                          floats_of(1e-3f));
        /* Rings overlap, so their chances do not simply add up. */
        Floats clear = floats_larger(1 - 0.75f * ring / water, floats_of(0));
        cells += floats_where(bb_byte(&live, first), water * clear * clear);
    }
    return floats_total(cells);
}

static void find_patterns(FeatureExtractor *extractor, const Position *position, Patterns *found,
                          float *features) {
    const Rules *rules = position->rules;
    found->cover.shots = found->short_lattice.fewest_cells = 0;
    found->long_spacing = found->long_lattice.fewest_cells = 0;
    int pair = rules_size_of(rules, 2);
    if ((found->seeks_a_pair = pair >= 0 && found->per_best[0] > 0)) {
        found->cover = smallest_vertex_cover(rules, position_free_candidates(position, pair),
                                             rules->black, &extractor->matching);
        found->short_lattice = score_class(extractor, 0);
    }
    features[POSITION_COVER] = (float)found->cover.shots / 25;
    if (rings_matter(rules)) {
        features[POSITION_OPEN_WATER] =
            open_water(&extractor->cell, found->live, rules->cell_count) / 25;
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

/* The next few functions set some features of the vector of cells from `first` on. */
ALWAYS_INLINE Natives balance_of(Natives across, Natives free) {
    return 2 * natives_smaller(across, free - across) / (free + 1e-3f);
}

ALWAYS_INLINE void map_free_ships(Natives *restrict map, Cell first, const CellChances *chances,
                                  const Patterns *found) {
    map[CELL_LIKELIEST] = 2 * AT(chances->hit) * found->per_likeliest - 1;
    map[CELL_HIT] = 2 * AT(chances->hit);
#pragma GCC unroll 4
    for (int class = 0; class < CLASSES; class++)
        if (chances->has_class[class]) {
            Natives free = AT(chances->free[class]);
            map[CELL_FREE + class] = 2 * free / (free + 0.2f);
            map[CELL_FREE_SHARE + class] = free * found->per_best[class];
        }
    map[CELL_URGENT] = 2 * AT(found->urgent) - 1;
    map[CELL_BALANCE] =
        balance_of(AT(chances->across), AT(chances->hit) - AT(chances->damaged.hit));
}

ALWAYS_INLINE void map_damaged_ships(Natives *restrict map, Cell first,
                                     const DamagedChances *damaged) {
    const float (*sinks)[BOARD_BITS] = damaged->sinks;
    map[CELL_DAMAGED] = 2 * AT(damaged->hit);
    map[CELL_DAMAGED_SHORT] = 4 * AT(damaged->first_class);
    map[CELL_DAMAGED_LENGTH] = AT(damaged->by_length) / 2;
    map[CELL_SINKS] = 2 * (AT(sinks[0]) + AT(sinks[1]) + AT(sinks[2]) + AT(sinks[3]));
}

ALWAYS_INLINE void map_neighbours(Natives *restrict map, Cell first,
                                  const FeatureExtractor *extractor, const Rules *rules) {
    const FloatGrid *live = &extractor->live, *beside = &extractor->live_beside;
    map[CELL_EDGE] = 4 - AT(extractor->sides);
    map[CELL_OPEN_SIDES] = (AT(beside->at) + sum_above_and_below(rules, live, first)) / 2 - 1;
    map[CELL_CLOSED_CORNERS] =
        (AT(extractor->corners) - sum_above_and_below(rules, beside, first)) / 2;
}

ALWAYS_INLINE void map_short_search(Natives *restrict map, Cell first, const Lattices *lattices,
                                    const Patterns *found) {
    const LatticeScores *scores = &found->short_lattice;
    map[CELL_COVER_ALWAYS] = natives_where(bb_bits(&found->cover.always, first), natives_of(1));
    map[CELL_COVER_NEVER] = natives_where(bb_bits(&found->cover.never, first), natives_of(1));
    map[CELL_SHORT_LATTICE] = lattice_values(lattices, 2, 0, scores->more_cells[0], first);
    map[CELL_SHORT_LATTICE + 1] =
        lattice_values(lattices, 2, 0, scores->less_concentrated[0], first);
}

/* Each cell lies on a rising lattice and a falling one. The first feature gets the lower of their
 * scores, and the one after the next gets the higher. */
ALWAYS_INLINE void map_long_lattices(Natives *restrict map, Cell first, const Lattices *lattices,
                                     int spacing, const float scores[SLOPES][MAX_SPACING]) {
    Natives rising = lattice_values(lattices, spacing, 0, scores[0], first);
    Natives falling = lattice_values(lattices, spacing, 1, scores[1], first);
    map[0] = natives_smaller(rising, falling);
    map[2] = natives_larger(rising, falling);
}

ALWAYS_INLINE void map_long_search(Natives *restrict map, Cell first, const Lattices *lattices,
                                   int spacing, const LatticeScores *scores) {
    map_long_lattices(map + CELL_LONG_LATTICES, first, lattices, spacing, scores->more_cells);
    map_long_lattices(map + CELL_LONG_LATTICES + 1, first, lattices, spacing,
                      scores->less_concentrated);
}

ALWAYS_INLINE void map_rings(Natives *restrict map, Cell first, const CellChances *chances) {
    Natives hit = AT(chances->hit), rings = AT(chances->ring) + AT(chances->damaged.ring);
    map[CELL_SINGLE] = 4 * AT(chances->single) / (AT(chances->single) + 0.2f);
    map[CELL_RING] = 2 * rings - 1;
    map[CELL_DAMAGED_RING] = 2 * AT(chances->damaged.ring);
    map[CELL_HIT_OR_RING] = 4 * hit / (hit + rings + 1e-3f) - 2;
}

static void map_vector(Natives *restrict map, Cell first, const FeatureExtractor *extractor,
                       const Rules *rules, const Patterns *found) {
    const Lattices *lattices = &extractor->lattices;
    map_free_ships(map, first, &extractor->cell, found);
    if (extractor->cell.has_damaged)
        map_damaged_ships(map, first, &extractor->cell.damaged);
    map_neighbours(map, first, extractor, rules);
    if (found->seeks_a_pair)
        map_short_search(map, first, lattices, found);
    if (found->long_spacing == 3) /* the usual one, for which the loops then unroll */
        map_long_search(map, first, lattices, 3, &found->long_lattice);
    else if (found->long_spacing)
        map_long_search(map, first, lattices, found->long_spacing, &found->long_lattice);
    if (rings_matter(rules))
        map_rings(map, first, &extractor->cell);
    for (int i = 0; i < PLAN_FEATURES; i++)
        map[CELL_PLAN + i] = 2 * AT(extractor->plan.features[i]) - 1;
}

_Static_assert(CELL_SINKS == CELL_DAMAGED + 3 && CELL_LONG_LATTICES == CELL_COVER_ALWAYS + 4 &&
                   CELL_PLAN == CELL_LONG_LATTICES + 4,
               "the features that come and go together are four in a row");

/* A bit for each feature that map_vector sets. */
static uint32_t features_in_use(const CellChances *chances, const Rules *rules,
                                const Patterns *found) {
    uint32_t four = 0xF, unused = 0;
    for (int class = 0; class < CLASSES; class++)
        unused |=
            chances->has_class[class] ? 0 : (1u << CELL_FREE | 1u << CELL_FREE_SHARE) << class;
    unused |= chances->has_damaged ? 0 : four << CELL_DAMAGED;
    unused |= found->seeks_a_pair ? 0 : four << CELL_COVER_ALWAYS;
    unused |= found->long_spacing || rings_matter(rules) ? 0 : four << CELL_LONG_LATTICES;
    return ~unused;
}

static void map_features(FeatureExtractor *extractor, const Rules *rules, const Patterns *found,
                         ExpertFeatures *inputs) {
    FloatGrid *live = &extractor->live;
    EACH_NATIVE_VECTOR (first, rules->cell_count)
        AT(live->at) = natives_where(bb_bits(&found->live, first), natives_of(1));
    int count = 0;
    EACH_NATIVE_VECTOR (first, rules->cell_count) {
        inputs->vectors[count] = first / NATIVE_LANES;
        count += bb_bits(&inputs->shortlist, first) != 0;
    }
    EACH_NATIVE_VECTOR (first, rules->cell_count)
        AT(extractor->live_beside.at) = sum_beside(&extractor->cell, live, first);
    for (const int *vector = inputs->vectors; vector < inputs->vectors + count; vector++)
        map_vector(inputs->maps[*vector], *vector * NATIVE_LANES, extractor, rules, found);
    inputs->vector_count = count;
    inputs->used = features_in_use(&extractor->cell, rules, found);
}

static bool shortlist_sure_hit(ExpertFeatures *inputs, Bitboard cells) {
    inputs->shortlist = bb_of(bb_first(cells));
    return inputs->sure_hit = true;
}

bool extract_features(FeatureExtractor *extractor, const Position *position,
                      ExpertFeatures *inputs) {
    /* A sure hit must be fired sooner or later, and its answer tells most if it is fired now. */
    Bitboard sure = is_large_fleet(position->rules) ? position_sure_hits(position) : NO_CELLS;
    if (bb_any(sure))
        return shortlist_sure_hit(inputs, sure);
    if (!chances_find(&extractor->chances, position))
        return false;
    Patterns found;
    cell_chances_find(&extractor->cell, position, extractor->chances.of);
    const float *hit = extractor->cell.hit;
    int lanes = whole_floats(position->rules->cell_count);
    float likeliest = floats_highest(hit, lanes);
    if (!(likeliest > 0))
        return false;

    const Chances *chances = &extractor->chances;
    const float *trusted =
        chances->mean_field && !chances->exact ? extractor->cell.damaged.hit : hit;
    float surest = floats_highest(trusted, lanes);
    if (surest >= SURE)
        return shortlist_sure_hit(inputs, cells_from(trusted, lanes, surest));
    inputs->sure_hit = false;

    memset(inputs->position, 0, sizeof inputs->position);
    inputs->position[POSITION_LIKELIEST] = 2 * likeliest;
    found.per_likeliest = inverse(likeliest);
    found.live = cells_from(hit, lanes, 1e-12f);
    describe_fleet(extractor, position, &found, inputs->position);
    find_patterns(extractor, position, &found, inputs->position);
    plan_urgent_ships(extractor, position->rules, &found, inputs->position);

    bool singles = rings_matter(position->rules) && inputs->position[POSITION_SINGLES] > 0;
    inputs->shortlist = cells_from(
        hit, lanes, (singles ? SHORTLIST_SHARE_AMONG_SINGLES : SHORTLIST_SHARE) * likeliest);
    if (!extractor->cell.has_damaged)
        inputs->shortlist |= cells_from(found.urgent, lanes, SHORTLIST_SHARE);
    map_features(extractor, position->rules, &found, inputs);
    return true;
}
