#include "odds/approximating/mean_field.h"

#include <string.h>

#include "odds/search.h"

/* From an even start, and from the chances of the last position. */
enum { COLD_ROUNDS = 4, WARM_ROUNDS = 1 };

/* How far a round moves a ship's chances. Longer steps oscillate. */
#define FIELD_DAMPING 0.55f

#define EVEN_SHARE 0.05f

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
    for (int ships = 2; ships <= MOST_DAMAGED; ships++) {
        field->cover_count = 0;
        Search search = {position->rules, 8 * MOST_LISTED_COVERS, keep_cover, field};
        if (!search_covers_within(&search, &position->known, position->hits, ships))
            return false;
        for (int i = 0; i < field->cover_count; i++)
            if (field->covers[i].count < ships)
                return true;
    }
    return field->cover_count > 0;
}

/* Writes a bit for each cell of the grown board. */
static void widen_cells(const Rules *rules, Bitboard cells, uint8_t *bytes) {
    uint64_t pending = 0, row_mask = (UINT64_C(1) << rules->width) - 1;
    for (int row = 0, bits = 0; row <= rules->height; row++, cells = bb_back(cells, rules->width)) {
        pending |= (cells[0] & row_mask) << bits;
        memcpy(bytes, &pending, sizeof pending);
        bits += rules->width + 1;
        bytes += bits / 8, pending >>= bits / 8 * 8, bits %= 8;
    }
}

/* The chances start as they ended for the last position, on the candidates that are left, with an
 * even share mixed in. */
static void start_free_ships(MeanField *field, int size) {
    const Position *position = field->position;
    const Rules *rules = position->rules;
    FreeShips *own = &field->of[size];
    PlacementSet free = position_free_candidates(position, size);
    float even = EVEN_SHARE * inverse((float)pset_count(free));
    float kept = (float)(field->sizes_solved >> size & 1);
    Floats total = {0};
    for (Direction way = ACROSS; way < DIRECTIONS; way++) {
        _Alignas(NativeBits) uint8_t bows[WIDE_CELLS / 8 + sizeof(uint64_t)];
        widen_cells(rules, free.along[way], bows);
        EACH_WIDE_VECTOR (rules) {
            Natives present = natives_where(bb_bits(bows, first), natives_of(1));
            WIDE_AT(own->candidates[way], 0) = present;
            WIDE_AT(own->chances[way], 0) = (kept * WIDE_AT(own->chances[way], 0) + even) * present;
            total = plus_natives(total, WIDE_AT(own->chances[way], 0));
        }
    }
    float scale = inverse(floats_total(total));
    for (Direction way = ACROSS; way < DIRECTIONS; way++)
        EACH_WIDE_VECTOR (rules)
            WIDE_AT(own->chances[way], 0) *= scale;
    own->ships = position->known.left[size];
    occupancy_clear(rules, &own->occupancy);
    occupancy_update(rules, own->chances, size, &own->occupancy, &field->all, own->ships);
    field->sizes_solved |= 1u << size;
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
            room =
                plus_natives(room, WIDE_AT(own->fits[way], 0) * WIDE_AT(own->candidates[way], 0));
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
    occupancy_update(rules, own->chances, size, &own->occupancy, &field->all, own->ships);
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

void mean_field_chances(const MeanField *field, float *chances) {
    const Rules *rules = field->position->rules;
    float narrow[BOARD_BITS + FLOAT_LANES] = {0};
    EACH_SIZE_LEFT (size, field->position) {
        const FreeShips *own = &field->of[size];
        for (Direction way = ACROSS; way < DIRECTIONS; way++) {
            /* Each row is written over what the one before wrote past its end. */
            for (int row = 0; row < rules->height; row++)
                EACH_FLOAT_VECTOR (column, rules->width)
                    FLOATS_AT(narrow + row * rules->width + column) =
                        own->ships *
                        FLOATS_AT(own->chances[way].at + row * (rules->width + 1) + column);
            EACH_FLOAT_VECTOR (bow, BOARD_BITS)
                FLOATS_AT(chances + placement_at(size, way, bow)) = FLOATS_AT(narrow + bow);
        }
    }
    for (int i = 0; i < field->cover_count; i++)
        for (int ship = 0; ship < field->covers[i].count; ship++)
            chances[field->covers[i].ships[ship]] += field->covers[i].chance;
}

bool mean_field_solve(MeanField *field, const Position *position) {
    field->position = position;
    field->cover_count = 0;
    bool damaged = bb_any(position_open_hits(position));
    if (damaged && !list_likely_covers(field, position))
        return false;
    /* Free ships that have made room for a cover would make it seem likelier than it is. */
    if (damaged)
        field->sizes_solved = 0;
    int rounds = field->sizes_solved ? WARM_ROUNDS : COLD_ROUNDS;
    occupancy_clear(position->rules, &field->all);
    EACH_SIZE_LEFT (size, position)
        start_free_ships(field, size);
    if (damaged)
        weigh_covers(field);
    for (int round = 0; round < rounds; round++) {
        if (damaged && round == rounds / 2) {
            weigh_covers(field);
            add_covers_to_occupancy(field);
        }
        EACH_SIZE_LEFT (size, position)
            spread_free_ships(field, size);
    }
    return true;
}
