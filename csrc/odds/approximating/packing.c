#include "odds/approximating/packing.h"

#include <string.h>

#include "odds/search.h"

enum { PACKING_ROUNDS = 8 };

/* How far a round moves a ship's chances. Longer steps swing to and fro. */
#define PACKING_STEP 0.4f

#define EACH_SIZE_LEFT(size, position)                                                             \
    for (int size = 0; size < (position)->rules->size_count; size++)                               \
        if ((position)->known.left[size])

static bool keep_cover(Search *search, const Partial *partial) {
    Packing *packing = search->context;
    int known = packing->position->known.placed;
    if (packing->cover_count == MOST_PACKED_COVERS)
        return false;
    PackedCover *cover = &packing->covers[packing->cover_count++];
    cover->count = partial->placed - known;
    memcpy(cover->ships, partial->ships + known, (size_t)cover->count * sizeof *cover->ships);
    return true;
}

/* Leaves out the covers with two ships more than they need, which are many and unlikely. */
static bool list_likely_covers(Packing *packing, const Position *position) {
    bool found = false;
    for (int ships = 1; ships <= MOST_DAMAGED; ships++) {
        packing->cover_count = 0;
        Search search = {position->rules, 8 * MOST_PACKED_COVERS, keep_cover, packing};
        if (!search_covers_within(&search, &position->known, position->hits, ships))
            return false;
        if (found)
            break;
        found = packing->cover_count > 0;
    }
    return found;
}

static void start_evenly(Packing *packing, int size) {
    const Position *position = packing->position;
    const Rules *rules = position->rules;
    FreeShips *own = &packing->of[size];
    Bows free = position_free_candidates(position, size);
    float share = inverse((float)bows_count(free));
    own->ships = position->known.left[size];
    for (Direction way = ACROSS; way < DIRECTIONS; way++) {
        uint16_t bows[BOARD_BITS];
        memset(own->candidates[way].at, 0, sizeof own->candidates->at);
        for (int i = bb_list(free.along[way], 0, bows); i-- > 0;)
            own->candidates[way].at[plot_cell(rules, bows[i])] = 1;
        EACH_PLOT_VECTOR (rules)
            PLOT(own->chances[way], 0) = share * PLOT(own->candidates[way], 0);
    }
    imprint_of(rules, own->chances, size, &own->imprint);
}

static void imprint_free_ships(Packing *packing) {
    const Rules *rules = packing->position->rules;
    imprint_clear(rules, &packing->all);
    EACH_SIZE_LEFT (size, packing->position)
        imprint_add(rules, &packing->all, &packing->of[size].imprint, packing->of[size].ships);
}

/* `share` of one free ship of this size is taken out of the sea first. */
static void measure_room(Packing *packing, int size, float share) {
    const Rules *rules = packing->position->rules;
    FreeShips *own = &packing->of[size];
    find_fits(rules, &packing->all, &own->imprint, share, size, &packing->vacant, own->fits);
    Floats room = {0};
    for (Direction way = ACROSS; way < DIRECTIONS; way++)
        EACH_PLOT_VECTOR (rules)
            room += PLOT(own->fits[way], 0) * PLOT(own->candidates[way], 0);
    own->room = floats_total(room);
}

static void spread_free_ships(Packing *packing, int size) {
    const Rules *rules = packing->position->rules;
    FreeShips *own = &packing->of[size];
    measure_room(packing, size, smaller(own->ships, 1));
    float scale = PACKING_STEP * inverse(own->room);
    for (Direction way = ACROSS; way < DIRECTIONS; way++)
        EACH_PLOT_VECTOR (rules)
            PLOT(own->chances[way], 0) =
                (1 - PACKING_STEP) * PLOT(own->chances[way], 0) +
                scale * PLOT(own->fits[way], 0) * PLOT(own->candidates[way], 0);
    imprint_add(rules, &packing->all, &own->imprint, -own->ships);
    imprint_of(rules, own->chances, size, &own->imprint);
    imprint_add(rules, &packing->all, &own->imprint, own->ships);
}

/* A ship counts for more when it has little room elsewhere. */
static double weight_of_cover(const Packing *packing, const PackedCover *cover) {
    const Position *position = packing->position;
    double weight = 1;
    for (int i = 0; i < cover->count; i++) {
        Placement ship = cover->ships[i];
        int size = placement_size(ship), left = position->known.left[size];
        for (int earlier = 0; earlier < i; earlier++)
            left -= placement_size(cover->ships[earlier]) == size;
        const Plot *fits = &packing->of[size].fits[placement_direction(ship)];
        weight *= (float)left / (packing->of[size].room + 1e-4f) *
                  fits->at[plot_cell(position->rules, placement_bow(ship))];
    }
    return weight + 1e-20;
}

/* Sets each cover's chance, and with that the number of ships that are free. */
static void weigh_covers(Packing *packing) {
    const Position *position = packing->position;
    EACH_SIZE_LEFT (size, position) {
        int left = position->known.left[size];
        measure_room(packing, size, larger(packing->of[size].ships - (float)(left - 1), 0));
        packing->of[size].ships = (float)left;
    }
    double weights[MOST_PACKED_COVERS], total = 0;
    for (int i = 0; i < packing->cover_count; i++)
        total += weights[i] = weight_of_cover(packing, &packing->covers[i]);
    for (int i = 0; i < packing->cover_count; i++) {
        PackedCover *cover = &packing->covers[i];
        cover->chance = (float)(weights[i] / total);
        for (int ship = 0; ship < cover->count; ship++) {
            float *free = &packing->of[placement_size(cover->ships[ship])].ships;
            *free = larger(*free - cover->chance, 0);
        }
    }
    imprint_free_ships(packing);
}

static void imprint_covers(Packing *packing) {
    for (const PackedCover *cover = packing->covers; cover < packing->covers + packing->cover_count;
         cover++)
        for (int ship = 0; ship < cover->count; ship++)
            imprint_add_ship(packing->position->rules, &packing->all, cover->ships[ship],
                             cover->chance);
}

static void write_chances(const Packing *packing, float *chances) {
    const Rules *rules = packing->position->rules;
    EACH_SIZE_LEFT (size, packing->position) {
        const FreeShips *own = &packing->of[size];
        memset(chances + size * MAX_BOWS, 0, MAX_BOWS * sizeof *chances);
        for (Direction way = ACROSS; way < DIRECTIONS; way++)
            for (int row = 0; row < rules->height; row++)
                for (Cell bow = row * rules->width; bow < (row + 1) * rules->width; bow++)
                    chances[placement_at(size, way, bow)] =
                        own->ships * own->chances[way].at[bow + row];
    }
    for (int i = 0; i < packing->cover_count; i++)
        for (int ship = 0; ship < packing->covers[i].count; ship++)
            chances[packing->covers[i].ships[ship]] += packing->covers[i].chance;
}

bool packing_estimate(Packing *packing, const Position *position, float *chances) {
    packing->position = position;
    packing->cover_count = 0;
    bool damaged = bb_any(position_open_hits(position));
    if (damaged && !list_likely_covers(packing, position))
        return false;
    EACH_SIZE_LEFT (size, position)
        start_evenly(packing, size);
    imprint_free_ships(packing);
    if (damaged)
        weigh_covers(packing);
    for (int round = 0; round < PACKING_ROUNDS; round++) {
        if (damaged && round == PACKING_ROUNDS / 2) {
            weigh_covers(packing);
            imprint_covers(packing);
        }
        EACH_SIZE_LEFT (size, position)
            spread_free_ships(packing, size);
    }
    write_chances(packing, chances);
    return true;
}
