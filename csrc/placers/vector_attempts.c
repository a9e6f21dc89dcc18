#include "placers/vector_attempts.h"

#ifdef __AVX512F__
#include "base/byte_lanes.h"
#include "base/memory.h"

enum { GROUP_BYTES = 4, SET_BYTES = 6 * GROUP_BYTES, MOST_CHOICES = 8 * SET_BYTES };

/* A placement is known by its index among those of its size. Along each direction it has a span of
 * columns or rows, and two ships clash if their spans overlap along both. */
typedef struct {
    Bytes spans[DIRECTIONS][MOST_CHOICES / BYTE_LANES]; /* by index */
    Bytes on_board[SET_BYTES];
} SizeTables;

/* For each byte of a set, and by an earlier ship's span: the placements whose own overlaps it. */
typedef Bytes Overlaps[SET_BYTES][DIRECTIONS];

struct AttemptTables {
    const Rejection *rejection;
    Bytes nth_bit; /* by 16 * n + a nibble */
    SizeTables sizes[MAX_SIZES];
    Overlaps overlaps[]; /* by pair_of */
};

enum { MOST_VECTORS = MOST_STREAMS / BYTE_LANES };

/* One ship's rank, and then its index, in each attempt. A last vector may overhang. */
typedef Bytes ShipRow[MOST_VECTORS + 1];

/* The attempts that are left after some sizes. */
typedef struct {
    ShipRow ships[MAX_SHIPS];
    Rng streams[MOST_STREAMS + BYTE_LANES];
    int count;
} Attempts;

/* The work on one size. */
typedef struct {
    const AttemptTables *tables;
    int first, end, count; /* of the ships, and of the attempts */
    ShipRow *ships;
    const Rng *before; /* the same as `after`, except at the first step */
    Rng *after;
} SizeStep;

static int vectors_of(const SizeStep *step) { return (step->count + BYTE_LANES - 1) / BYTE_LANES; }

static int pair_of(int size, int earlier_size) { return size * (size + 1) / 2 + earlier_size; }

/* Twice the first column or row, and one more if the ship lies along this direction. */
static int span_of(const Rules *rules, Placement ship, Direction along) {
    Cell bow = placement_bow(ship);
    return 2 * (along == ACROSS ? bow % rules->width : bow / rules->width) +
           (placement_direction(ship) == along);
}

static int span_end(const Rules *rules, int size, int span) {
    return span / 2 + (span % 2 ? rules->length[size] : 1) + rules->apart;
}

static void list_placement(AttemptTables *tables, int size, int index) {
    const Rules *rules = tables->rejection->rules;
    uint8_t bit = (uint8_t)(1 << index % 8);
    tables->sizes[size].on_board[index / 8] |= bit;
    for (Direction along = ACROSS; along < DIRECTIONS; along++) {
        int own = span_of(rules, tables->rejection->placements[size][index], along);
        ((uint8_t *)tables->sizes[size].spans[along])[index] = (uint8_t)own;
        for (int earlier = 0; earlier <= size; earlier++)
            for (int span = 0; span / 2 < span_end(rules, size, own); span++)
                if (own / 2 < span_end(rules, earlier, span))
                    tables->overlaps[pair_of(size, earlier)][index / 8][along][span] |= bit;
    }
}

AttemptTables *attempt_tables_create(const Rejection *rejection) {
    int sizes = rejection->rules->size_count;
    bool fits = rejection->rules->ship_count > 1;
    for (int size = 0; size < sizes; size++)
        fits &= rejection->choices[size] <= MOST_CHOICES;
    size_t overlaps = (size_t)pair_of(sizes, 0) * sizeof(Overlaps);
    AttemptTables *tables = fits ? allocate_zeros(sizeof *tables + overlaps) : NULL;
    if (!tables)
        return NULL;
    tables->rejection = rejection;
    for (unsigned nibble = 0; nibble < 16; nibble++)
        for (int n = 0; n < __builtin_popcount(nibble); n++)
            tables->nth_bit[16 * (unsigned)n + nibble] = (uint8_t)word_nth(nibble, n);
    for (int size = 0; size < sizes; size++)
        for (int index = 0; index < rejection->choices[size]; index++)
            list_placement(tables, size, index);
    return tables;
}

ALWAYS_INLINE void remove_clashes(const AttemptTables *tables, Bytes *room, int bytes, int size,
                                  int earlier_size, Bytes earlier) {
    Bytes across = bytes_look_up_in_three(tables->sizes[earlier_size].spans[ACROSS], earlier),
          down = bytes_look_up_in_three(tables->sizes[earlier_size].spans[DOWN], earlier);
    const Overlaps *overlaps = &tables->overlaps[pair_of(size, earlier_size)];
    EACH_UNROLLED (i, bytes)
        room[i] = bytes_without_both(room[i], bytes_look_up((*overlaps)[i][ACROSS], across),
                                     bytes_look_up((*overlaps)[i][DOWN], down));
}

/* The index of the placement with `rank` others below it. Drops the lanes that have none. The
 * search narrows to a group of bytes, to a byte and to a nibble. */
ALWAYS_INLINE Bytes select_rank(const AttemptTables *tables, const Bytes *room, int bytes,
                                Bytes rank, ByteLanes *lanes) {
    Bytes group[GROUP_BYTES] = {0}, total = {0}, passed = {0}, index = {0};
    EACH_UNROLLED (i, (bytes + GROUP_BYTES - 1) / GROUP_BYTES) {
        ByteLanes beyond = i ? bytes_from(rank, total) : UINT64_MAX;
        Bytes counts[GROUP_BYTES] = {0};
        EACH_UNROLLED (k, GROUP_BYTES)
            if (i * GROUP_BYTES + k < bytes) {
                group[k] = bytes_where(beyond, room[i * GROUP_BYTES + k], group[k]);
                counts[k] = bytes_count_bits(room[i * GROUP_BYTES + k]);
            }
        passed = bytes_where(beyond, total, passed);
        index = bytes_where(beyond, (Bytes){0} + (uint8_t)(8 * GROUP_BYTES * i), index);
        total += (counts[0] + counts[1]) + (counts[2] + counts[3]);
    }
    *lanes &= ~bytes_from(rank, total);

    Bytes bits = group[0];
    rank -= passed, total = passed = (Bytes){0};
    EACH_UNROLLED (k, GROUP_BYTES - 1) {
        ByteLanes beyond = bytes_from(rank, total += bytes_count_bits(group[k]));
        bits = bytes_where(beyond, group[k + 1], bits);
        passed = bytes_where(beyond, total, passed);
        index = bytes_where(beyond, index + 8, index);
    }

    rank -= passed, total = bytes_count_bits(bits & 15);
    ByteLanes beyond = bytes_from(rank, total);
    bits = bytes_where(beyond, bits >> 4, bits & 15);
    rank = bytes_where(beyond, rank - total, rank);
    return bytes_where(beyond, index + 4, index) + bytes_look_up(tables->nth_bit, rank << 4 | bits);
}

static void pack(const SizeStep *step, const ByteLanes *going, Attempts *next) {
    int count = 0;
    for (int v = 0; v < vectors_of(step); v++) {
        ByteLanes lanes = going[v];
        for (int ship = 0; ship < step->end; ship++)
            _mm512_storeu_si512((uint8_t *)next->ships[ship] + count,
                                _mm512_maskz_compress_epi8(lanes, (__m512i)step->ships[ship][v]));
        EACH_UNROLLED (i, STREAM_VECTORS) {
            uint8_t part = lanes_of_vector(lanes, i);
            __m512i streams = (__m512i)((const Words *)step->after)[v * STREAM_VECTORS + i];
            _mm512_storeu_si512(&next->streams[count], _mm512_maskz_compress_epi64(part, streams));
            count += __builtin_popcount(part);
        }
    }
    next->count = count;
}

/* Draws a ship's rank for the attempts that are `going`, or all. False if a draw was doubtful. */
ALWAYS_INLINE bool draw_ranks(const SizeStep *step, int ship, const Rng *before,
                              const ByteLanes *going) {
    int bound = step->tables->rejection->most_room[ship], vectors = vectors_of(step);
    Bytes *ranks = step->ships[ship];
    Words *after = (Words *)step->after;
    bool doubtful = false;
    for (int v = 0; v < vectors; v++)
        ranks[v] =
            rng_bytes_below((const Words *)before + v * STREAM_VECTORS, after + v * STREAM_VECTORS,
                            going ? going[v] : UINT64_MAX, bound, &doubtful);
    return !doubtful;
}

/* Turns a ship's ranks into placements. `rooms` carries the sets from one twin to the next. */
ALWAYS_INLINE void place_ship(const SizeStep *step, int ship, int bytes, Bytes (*rooms)[SET_BYTES],
                              ByteLanes *going) {
    const AttemptTables *tables = step->tables;
    const uint8_t *size_of = tables->rejection->rules->size_of_ship;
    int size = size_of[ship], vectors = vectors_of(step);
    bool first = ship == step->first, last = ship + 1 == step->end;
    ShipRow *ships = step->ships;
    for (int v = 0; v < vectors; v++) {
        Bytes room[SET_BYTES];
        const Bytes *start = first ? tables->sizes[size].on_board : rooms[v];
        EACH_UNROLLED (i, bytes)
            room[i] = start[i];
        int earlier = first ? 0 : ship - 1;
        do
            remove_clashes(tables, room, bytes, size, size_of[earlier], ships[earlier][v]);
        while (++earlier < ship);
        if (!last)
            EACH_UNROLLED (i, bytes)
                rooms[v][i] = room[i];
        ships[ship][v] = select_rank(tables, room, bytes, ships[ship][v], &going[v]);
    }
}

/* Notes which attempts are still `going` after these ships. False if a draw was doubtful. */
static bool place_size(const SizeStep *step, ByteLanes *going) {
    const Rejection *rejection = step->tables->rejection;
    int bytes = (rejection->choices[rejection->rules->size_of_ship[step->first]] + 7) / 8;
    for (int v = 0, left = step->count; left > 0; v++, left -= BYTE_LANES)
        going[v] = left < BYTE_LANES ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
    Bytes rooms[MOST_VECTORS][SET_BYTES];
    /* The first ship of all always has room, so its rank is its index. */
    bool sure = step->first > 1 || draw_ranks(step, 0, step->before, NULL);
    for (int ship = step->first; ship < step->end; ship++) {
        sure &= draw_ranks(step, ship, step->after, going);
        /* A set stays in registers only if its length is a constant. */
        if (bytes <= 18)
            place_ship(step, ship, 18, rooms, going);
        else if (bytes <= 20)
            place_ship(step, ship, 20, rooms, going);
        else
            place_ship(step, ship, SET_BYTES, rooms, going);
    }
    return sure;
}

static void unpack_streams(const Rng *packed, const ByteLanes *going, int count, Rng *streams) {
    for (int i = 0; i * WORD_LANES < count; i++) {
        uint8_t part = ((const uint8_t *)going)[i];
        Words *own = (Words *)streams + i;
        *own = (Words)_mm512_mask_expand_epi64((__m512i)*own, part, _mm512_loadu_si512(packed));
        packed += __builtin_popcount(part);
    }
}

/* As vector_attempts, from the ship `step.first` on. */
static bool place_rest(SizeStep step) {
    const Rules *rules = step.tables->rejection->rules;
    ByteLanes going[MOST_VECTORS];
    bool sure = false;
    if (step.first < rules->ship_count) {
        int size = rules->size_of_ship[step.first];
        step.end = rules->longer_ships[size] + rules->ships_of[size];
        sure = place_size(&step, going);
    }
    if (!sure) {
        memset(step.after, 0, (size_t)step.count * sizeof(Rng));
        return true;
    }
    Attempts next;
    pack(&step, going, &next);
    if (!next.count)
        return false;
    /* A state of zero in the overhang would make every draw doubtful. */
    memset(&next.streams[next.count], 1, BYTE_LANES * sizeof(Rng));
    bool open = place_rest(
        (SizeStep){step.tables, step.end, 0, next.count, next.ships, next.streams, next.streams});
    unpack_streams(next.streams, going, step.count, step.after);
    return open;
}

bool vector_attempts(const AttemptTables *tables, const Rng *before, Rng *after, int count) {
    ShipRow ships[MAX_SHIPS];
    return place_rest((SizeStep){tables, 1, 0, count, ships, before, after});
}
#endif
