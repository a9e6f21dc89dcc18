#include "strategies/expert/chances.h"

#include <string.h>

#include "base/floats.h"
#include "base/memory.h"
#include "odds/search.h"

/* The classic fleet, kept apart, takes 36% of its sea. */
enum { MOST_ESTIMATED_PERCENT = 40 };

/* Ships crowd each other towards the edges together, so each pushes less than it would alone.
 * These fit the exact chances of the classic game best. */
static float push(const Rules *rules) { return rules->apart ? 0.72f : 0.9f; }

bool chances_init(Chances *chances, const Rules *rules) {
    chances->mean_field =
        is_large_fleet(rules) ? allocate_zeros(sizeof *chances->mean_field) : NULL;
    chances->counter = counter_create(rules);
    return chances->counter && (chances->mean_field || !is_large_fleet(rules));
}

void chances_free(Chances *chances) {
    release(chances->counter);
    release(chances->mean_field);
}

static bool count_exactly(Chances *chances, const Position *position, int budget) {
    Counter *counter = chances->counter;
    if (!counter_find_chances(counter, position, budget, chances->of) || !counter->layouts)
        return false;
    chances->layouts = (double)counter->layouts;
    return true;
}

typedef struct {
    const Position *position;
    float apart[MAX_SIZES][MAX_SIZES]; /* the chance that two free ships do not clash */
    double total, free_ships[MAX_SIZES], covering[MAX_PLACEMENTS];
    float room[MAX_PLACEMENTS]; /* how often the covers leave a free candidate room */
    double first_weight;        /* keeps those sums in the range of a float */
} Pairwise;

/* Sets each free candidate to the chance that no other free ship clashes with it. */
static void weigh_free_candidates(Chances *chances, Pairwise *estimate) {
    const Position *position = estimate->position;
    const uint8_t *left = position->known.left;
    int sizes = position->rules->size_count;
    Counter *space = chances->counter;
    PlacementSet set[MAX_SIZES];
    Grid present[MAX_SIZES][DIRECTIONS];
    for (int a = 0; a < sizes; a++) {
        set[a] = position_free_candidates(position, a);
        marks_from_set(&space->marks, &set[a]);
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
            present[a][direction] = space->marks.along[direction].grid;
        for (int bow = 0; bow < MAX_PER_SIZE; bow++)
            chances->of[a * MAX_PER_SIZE + bow] = (float)((const Lane *)present[a])[bow];
    }
    for (int b = 0; b < sizes; b++) {
        if (!left[b])
            continue;
        Footprint footprint;
        marks_from_set(&space->marks, &set[b]);
        footprint_of(&space->clashes, &space->marks, b, &footprint);
        obstacles_of(&space->clashes, &footprint, &space->obstacles);
        /* The half keeps a chance above zero: the other ship may well lie on a hit. */
        float share = 1 / ((float)pset_count(set[b]) + 0.5f);
        for (int a = 0; a < sizes; a++) {
            if (!left[a])
                continue;
            Grid clashes[DIRECTIONS];
            count_clashes(&space->clashes, &space->obstacles, a, clashes);
            Lanes pairs = {0};
            for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
                EACH_VECTOR (v)
                    pairs += clashes[direction].at[v] *= present[a][direction].at[v];
            float *restrict weights = chances->of + a * MAX_PER_SIZE;
            for (int other = a == b; other < left[b]; other++)
                for (int bow = 0; bow < MAX_PER_SIZE; bow++)
                    weights[bow] *= 1 - (float)(int)((const Lane *)clashes)[bow] * share *
                                            push(position->rules);
            estimate->apart[a][b] =
                1 - (float)lanes_sum(pairs) * share / ((float)pset_count(set[a]) + 0.5f);
        }
    }
}

static void add_room(float *room, PlacementSet candidates, float weight) {
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
        for (int bow = 0; bow < BOARD_BITS; bow += NATIVE_LANES)
            NATIVES_AT(room + (int)direction * BOARD_BITS + bow) +=
                natives_where(bb_bits(&candidates.along[direction], bow), (Natives){0} + weight);
}

static bool weigh_cover(Search *search, const Partial *cover) {
    Pairwise *estimate = search->context;
    int fleet[MAX_SHIPS], ships = 0;
    double weight = 1;
    for (int size = 0; size < search->rules->size_count; size++)
        for (int twin = 1; twin <= cover->left[size]; twin++) {
            weight = weight * pset_count(cover->candidates[size]) / twin;
            for (int other = 0; other < ships; other++)
                weight *= estimate->apart[size][fleet[other]];
            fleet[ships++] = size;
        }
    estimate->total += weight;
    for (int i = 0; i < ships; i++)
        estimate->free_ships[fleet[i]] += weight;
    if (!(weight > 0))
        return true;
    if (!(estimate->first_weight > 0))
        estimate->first_weight = weight;
    for (int size = 0; size < search->rules->size_count; size++)
        if (cover->left[size])
            add_room(estimate->room + size * MAX_PER_SIZE, cover->candidates[size],
                     (float)(weight / estimate->first_weight) * cover->left[size] /
                         (float)pset_count(cover->candidates[size]));
    for (int i = estimate->position->known.placed; i < cover->placed; i++)
        estimate->covering[cover->ships[i]] += weight;
    return true;
}

static bool estimate_chances(Chances *chances, const Position *position) {
    const Rules *rules = position->rules;
    if (100 * fleet_area(rules) > MOST_ESTIMATED_PERCENT * sea_area(rules))
        return false;
    Pairwise estimate;
    estimate.position = position;
    estimate.total = estimate.first_weight = 0;
    memset(estimate.room, 0, (size_t)rules->size_count * MAX_PER_SIZE * sizeof(float));
    memset(estimate.free_ships, 0, sizeof estimate.free_ships);
    memset(estimate.covering, 0, (size_t)rules->size_count * MAX_PER_SIZE * sizeof(double));
    weigh_free_candidates(chances, &estimate);
    Search search = {rules, move_counting_budget(rules), weigh_cover, &estimate};
    if (!search_covers(&search, &position->known, position->hits) || !(estimate.total > 0))
        return false;

    chances->layouts = estimate.total;
    double share = 1 / estimate.total;
    for (int size = 0; size < rules->size_count; size++) {
        float *weights = chances->of + size * MAX_PER_SIZE;
        for (int bow = 0; bow < MAX_PER_SIZE; bow++)
            weights[bow] *= estimate.room[size * MAX_PER_SIZE + bow];
        float sum = floats_sum(weights, MAX_PER_SIZE);
        float scale = sum > 0 ? (float)(estimate.free_ships[size] * share) / sum : 0;
        const double *covering = estimate.covering + size * MAX_PER_SIZE;
        for (int bow = 0; bow < MAX_PER_SIZE; bow++)
            weights[bow] = weights[bow] * scale + (float)(covering[bow] * share);
    }
    return true;
}

/* The last ship's layouts are its candidates that lie on every open hit. */
static bool count_last_ship(Chances *chances, const Position *position) {
    int size = 0;
    while (!position->known.left[size])
        size++;
    PlacementSet set = position->known.candidates[size];
    for (Bitboard hits = position_open_hits(position); bb_any(hits);)
        set = pset_and(set, placements_through(position->rules, bb_pop(&hits))[size]);
    if (!pset_any(set))
        return false;
    chances->layouts = pset_count(set);
    Natives each = natives_of((float)(1 / chances->layouts));
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
        EACH_NATIVE_VECTOR (bow, BOARD_BITS)
            NATIVES_AT(chances->of + placement_at(size, direction, bow)) =
                natives_where(bb_bits(&set.along[direction], bow), each);
    return true;
}

bool chances_find(Chances *chances, const Position *position) {
    int free_ships =
        position->rules->ship_count - position->known.placed - bb_any(position_open_hits(position));
    if (position->known.placed == position->rules->ship_count - 1)
        return chances->exact = count_last_ship(chances, position);
    if (!chances->mean_field) {
        chances->exact = free_ships <= CLOSED_FORM_SHIPS;
        return chances->exact
                   ? count_exactly(chances, position, move_counting_budget(position->rules))
                   : estimate_chances(chances, position);
    }
    /* The mean field is least accurate when a few ships are left in little room. */
    chances->exact = false;
    if (free_ships <= CLOSED_FORM_SHIPS + 1 &&
        (chances->exact = count_exactly(chances, position, LARGE_FLEET_SHOT_BUDGET)))
        return true;
    chances->layouts = __builtin_inf();
    if (!mean_field_solve(chances->mean_field, position))
        return false;
    mean_field_chances(chances->mean_field, chances->of);
    return true;
}
