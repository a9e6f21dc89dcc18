#include "odds/approximating/mean_field.h"

#include <string.h>

#include "odds/search.h"

enum { FIELD_ROUNDS = 8 };

/* How far a round moves a ship's chances. Longer steps oscillate. */
#define FIELD_DAMPING 0.4f

#define EACH_SIZE_LEFT(size, position)                                                             \
    for (int size = 0; size < (position)->rules->size_count; size++)                               \
        if ((position)->known.left[size])

static bool keep_cover(Search *search, const Partial *partial) {
    MeanField *field = search->context;
    int known = field->position->known.placed;
    if (field->cover_count == MOST_LISTED_COVERS)
        return false;
    ListedCover *cover = &field->covers[field->cover_count++];
    cover->count = partial->placed - known;
    memcpy(cover->ships, partial->ships + known, (size_t)cover->count * sizeof *cover->ships);
    return true;
}

/* Leaves out the covers with two ships more than they need, which are many and unlikely. */
static bool list_likely_covers(MeanField *field, const Position *position) {
    bool found = false;
    for (int ships = 1; ships <= MOST_DAMAGED; ships++) {
        field->cover_count = 0;
        Search search = {position->rules, 8 * MOST_LISTED_COVERS, keep_cover, field};
        if (!search_covers_within(&search, &position->known, position->hits, ships))
            return false;
        if (found)
            break;
        found = field->cover_count > 0;
    }
    return found;
}

static void start_evenly(MeanField *field, int size) {
    const Position *position = field->position;
    const Rules *rules = position->rules;
    FreeShips *own = &field->of[size];
    PlacementSet free = position_free_candidates(position, size);
    float share = inverse((float)pset_count(free));
    own->ships = position->known.left[size];
    for (Direction way = ACROSS; way < DIRECTIONS; way++) {
        uint16_t bows[BOARD_BITS];
        memset(own->candidates[way].at, 0, sizeof own->candidates->at);
        for (int i = bb_list(free.along[way], 0, bows); i-- > 0;)
            own->candidates[way].at[wide_cell(rules, bows[i])] = 1;
        EACH_WIDE_VECTOR (rules)
            WIDE_AT(own->chances[way], 0) = share * WIDE_AT(own->candidates[way], 0);
    }
    occupancy_of(rules, own->chances, size, &own->occupancy);
}

static void sum_free_ships(MeanField *field) {
    const Rules *rules = field->position->rules;
    occupancy_clear(rules, &field->all);
    EACH_SIZE_LEFT (size, field->position)
        occupancy_add(rules, &field->all, &field->of[size].occupancy, field->of[size].ships);
}

/* `share` of one free ship of this size is taken out of the sea first. */
static void measure_room(MeanField *field, int size, float share) {
    const Rules *rules = field->position->rules;
    FreeShips *own = &field->of[size];
    find_fits(rules, &field->all, &own->occupancy, share, size, &field->vacant, own->fits);
    Floats room = {0};
    for (Direction way = ACROSS; way < DIRECTIONS; way++)
        EACH_WIDE_VECTOR (rules)
            room += WIDE_AT(own->fits[way], 0) * WIDE_AT(own->candidates[way], 0);
    own->room = floats_total(room);
}

static void spread_free_ships(MeanField *field, int size) {
    const Rules *rules = field->position->rules;
    FreeShips *own = &field->of[size];
    measure_room(field, size, smaller(own->ships, 1));
    float scale = FIELD_DAMPING * inverse(own->room);
    for (Direction way = ACROSS; way < DIRECTIONS; way++)
        EACH_WIDE_VECTOR (rules)
            WIDE_AT(own->chances[way], 0) =
                (1 - FIELD_DAMPING) * WIDE_AT(own->chances[way], 0) +
                scale * WIDE_AT(own->fits[way], 0) * WIDE_AT(own->candidates[way], 0);
    occupancy_add(rules, &field->all, &own->occupancy, -own->ships);
    occupancy_of(rules, own->chances, size, &own->occupancy);
    occupancy_add(rules, &field->all, &own->occupancy, own->ships);
}

/* A ship counts for more when it has little room elsewhere. */
static double weight_of_cover(const MeanField *field, const ListedCover *cover) {
    const Position *position = field->position;
    double weight = 1;
    for (int i = 0; i < cover->count; i++) {
        Placement ship = cover->ships[i];
        int size = placement_size(ship), left = position->known.left[size];
        for (int earlier = 0; earlier < i; earlier++)
            left -= placement_size(cover->ships[earlier]) == size;
        const WideGrid *fits = &field->of[size].fits[placement_direction(ship)];
        weight *= (float)left / (field->of[size].room + 1e-4f) *
                  fits->at[wide_cell(position->rules, placement_bow(ship))];
    }
    return weight + 1e-20;
}

/* Sets each cover's chance, and with that the number of ships that are free. */
static void weigh_covers(MeanField *field) {
    const Position *position = field->position;
    EACH_SIZE_LEFT (size, position) {
        int left = position->known.left[size];
        measure_room(field, size, larger(field->of[size].ships - (float)(left - 1), 0));
        field->of[size].ships = (float)left;
    }
    double weights[MOST_LISTED_COVERS], total = 0;
    for (int i = 0; i < field->cover_count; i++)
        total += weights[i] = weight_of_cover(field, &field->covers[i]);
    for (int i = 0; i < field->cover_count; i++) {
        ListedCover *cover = &field->covers[i];
        cover->chance = (float)(weights[i] / total);
        for (int ship = 0; ship < cover->count; ship++) {
            float *free = &field->of[placement_size(cover->ships[ship])].ships;
            *free = larger(*free - cover->chance, 0);
        }
    }
    sum_free_ships(field);
}

static void add_covers_to_occupancy(MeanField *field) {
    for (const ListedCover *cover = field->covers; cover < field->covers + field->cover_count;
         cover++)
        for (int ship = 0; ship < cover->count; ship++)
            occupancy_add_ship(field->position->rules, &field->all, cover->ships[ship],
                               cover->chance);
}

static void write_chances(const MeanField *field, float *chances) {
    const Rules *rules = field->position->rules;
    EACH_SIZE_LEFT (size, field->position) {
        const FreeShips *own = &field->of[size];
        memset(chances + size * MAX_PER_SIZE, 0, MAX_PER_SIZE * sizeof *chances);
        for (Direction way = ACROSS; way < DIRECTIONS; way++)
            for (int row = 0; row < rules->height; row++)
                for (Cell bow = row * rules->width; bow < (row + 1) * rules->width; bow++)
                    chances[placement_at(size, way, bow)] =
                        own->ships * own->chances[way].at[bow + row];
    }
    for (int i = 0; i < field->cover_count; i++)
        for (int ship = 0; ship < field->covers[i].count; ship++)
            chances[field->covers[i].ships[ship]] += field->covers[i].chance;
}

bool mean_field_estimate(MeanField *field, const Position *position, float *chances) {
    field->position = position;
    field->cover_count = 0;
    bool damaged = bb_any(position_open_hits(position));
    if (damaged && !list_likely_covers(field, position))
        return false;
    EACH_SIZE_LEFT (size, position)
        start_evenly(field, size);
    sum_free_ships(field);
    if (damaged)
        weigh_covers(field);
    for (int round = 0; round < FIELD_ROUNDS; round++) {
        if (damaged && round == FIELD_ROUNDS / 2) {
            weigh_covers(field);
            add_covers_to_occupancy(field);
        }
        EACH_SIZE_LEFT (size, position)
            spread_free_ships(field, size);
    }
    write_chances(field, chances);
    return true;
}
