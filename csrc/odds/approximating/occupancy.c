#include "odds/approximating/occupancy.h"

/* The theory gives 1 for SELF_EXCLUSION. These values fit sampled chances of the German fleet
 * best. */
#define LEAST_FREE 0.005f
#define SELF_EXCLUSION 0.75f

void occupancy_clear(const Rules *rules, Occupancy *occupancy) {
    EACH_WIDE_VECTOR (rules)
        WIDE_AT(occupancy->cells, 0) = WIDE_AT(occupancy->pairs[ACROSS], 0) =
            WIDE_AT(occupancy->pairs[DOWN], 0) = (Natives){0};
}

void occupancy_add(const Rules *rules, Occupancy *sum, const Occupancy *part, float weight) {
    EACH_WIDE_VECTOR (rules) {
        WIDE_AT(sum->cells, 0) += weight * WIDE_AT(part->cells, 0);
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
            WIDE_AT(sum->pairs[direction], 0) += weight * WIDE_AT(part->pairs[direction], 0);
    }
}

void occupancy_add_ship(const Rules *rules, Occupancy *sum, Placement ship, float chance) {
    Direction direction = placement_direction(ship);
    int cell = wide_cell(rules, placement_bow(ship));
    sum->cells.at[cell] += chance;
    for (int part = 1; part < rules->length[placement_size(ship)]; part++) {
        cell += wide_step(rules, direction);
        sum->cells.at[cell] += chance;
        sum->pairs[direction].at[cell] += chance;
    }
}

ALWAYS_INLINE void replace_vector(WideGrid *own, WideGrid *sum, int first, Natives values,
                                  float weight) {
    WIDE_AT(*sum, 0) += weight * (values - WIDE_AT(*own, 0));
    WIDE_AT(*own, 0) = values;
}

void occupancy_update(const Rules *rules, const WideGrid chances[DIRECTIONS], int size,
                      Occupancy *own, Occupancy *sum, float weight) {
    int row = wide_step(rules, DOWN);
    WITH_LENGTHS(
        rules, size, EACH_WIDE_VECTOR (rules) {
            Natives in_row = {0}, in_column = {0};
            for (int i = 1; i < across; i++)
                in_row += WIDE_AT(chances[ACROSS], -i);
            for (int i = 1; i < down; i++)
                in_column += WIDE_AT(chances[DOWN], -i * row);
            Natives bows = WIDE_AT(chances[ACROSS], 0) + WIDE_AT(chances[DOWN], 0);
            replace_vector(&own->pairs[ACROSS], &sum->pairs[ACROSS], first, in_row, weight);
            replace_vector(&own->pairs[DOWN], &sum->pairs[DOWN], first, in_column, weight);
            replace_vector(&own->cells, &sum->cells, first, in_row + in_column + bows, weight);
        })
}

/* The chance that the other ships leave a piece free, as a fraction, so that it can be inverted
 * without a second division. */
typedef struct {
    Natives free, elsewhere;
} Vacancy;

/* The others can only be where the ship itself is not, so they crowd it more than their mean
 * occupancy says. */
ALWAYS_INLINE Vacancy vacancy_of(Natives all, Natives own, float share) {
    Natives elsewhere = natives_larger(1 - SELF_EXCLUSION * share * own, natives_of(LEAST_FREE));
    return (Vacancy){natives_larger(elsewhere - (all - share * own), LEAST_FREE * elsewhere),
                     elsewhere};
}

ALWAYS_INLINE Natives left_free(Natives all, Natives own, float share) {
    Vacancy vacancy = vacancy_of(all, own, share);
    return vacancy.free / vacancy.elsewhere;
}

static void find_thin_vacancies(const Rules *rules, const Occupancy *all, const Occupancy *own,
                                float share, Vacancies *vacant) {
    EACH_WIDE_VECTOR (rules) {
        Natives cell = left_free(WIDE_AT(all->cells, 0), WIDE_AT(own->cells, 0), share);
        for (Direction way = ACROSS; way < DIRECTIONS; way++) {
            Natives pair =
                left_free(WIDE_AT(all->pairs[way], 0), WIDE_AT(own->pairs[way], 0), share);
            WIDE_AT(vacant->bow[way], 0) = pair;
            WIDE_AT(vacant->further[way], 0) = cell / pair;
        }
    }
}

/* The pieces of a grown box are its ship's cells, with their sides and corners. */
typedef struct {
    Natives cell, side[DIRECTIONS], corner;
} Taken;

/* The chances that a cell is taken, and the sides and the corner that come before it. */
ALWAYS_INLINE Taken taken_by(const Occupancy *occupancy, int first, int row) {
    const WideGrid *cells = &occupancy->cells, *pairs = occupancy->pairs;
    Natives cell = WIDE_AT(*cells, 0), above = WIDE_AT(*cells, -row),
            down = WIDE_AT(pairs[DOWN], 0);
    Natives left_side = cell + WIDE_AT(*cells, -1) - WIDE_AT(pairs[ACROSS], 0);
    Natives side_above = above + WIDE_AT(*cells, -row - 1) - WIDE_AT(pairs[ACROSS], -row);
    return (Taken){.cell = cell,
                   .side = {left_side, cell + above - down},
                   .corner = left_side + side_above - down - WIDE_AT(pairs[DOWN], -1)};
}

static void find_grown_vacancies(const Rules *rules, const Occupancy *all, const Occupancy *own,
                                 float share, Vacancies *vacant) {
    int row = wide_step(rules, DOWN);
    EACH_WIDE_VECTOR (rules) {
        Taken by_all = taken_by(all, first, row), by_own = taken_by(own, first, row);
        WIDE_AT(vacant->cells, 0) = left_free(by_all.cell, by_own.cell, share);
        WIDE_AT(vacant->corners, 0) = left_free(by_all.corner, by_own.corner, share);
        for (Direction way = ACROSS; way < DIRECTIONS; way++) {
            Vacancy side = vacancy_of(by_all.side[way], by_own.side[way], share);
            WIDE_AT(vacant->per_side[way], 0) = side.elsewhere / side.free;
        }
    }
    EACH_WIDE_VECTOR (rules) {
        Natives corner = WIDE_AT(vacant->corners, 0), cell = WIDE_AT(vacant->cells, 0);
        Natives right = WIDE_AT(vacant->corners, 1), below = WIDE_AT(vacant->corners, row);
        const WideGrid *per_side = vacant->per_side;
        Natives per_left = WIDE_AT(per_side[ACROSS], 0), per_right = WIDE_AT(per_side[ACROSS], 1);
        Natives per_top = WIDE_AT(per_side[DOWN], 0), per_bottom = WIDE_AT(per_side[DOWN], row);
        Natives shared = cell * WIDE_AT(vacant->corners, row + 1) * per_right * per_bottom;
        WIDE_AT(vacant->bow[ACROSS], 0) = corner * below * per_left;
        WIDE_AT(vacant->bow[DOWN], 0) = corner * right * per_top;
        WIDE_AT(vacant->further[ACROSS], 0) = shared * right * per_top;
        WIDE_AT(vacant->further[DOWN], 0) = shared * below * per_left;
    }
}

ALWAYS_INLINE void multiply_fits(const Rules *rules, const Vacancies *vacant, int across, int down,
                                 WideGrid fits[DIRECTIONS]) {
    int row = wide_step(rules, DOWN);
    EACH_WIDE_VECTOR (rules)
        for (Direction way = ACROSS; way < DIRECTIONS; way++) {
            Natives fit = WIDE_AT(vacant->bow[way], 0);
            for (int i = 0; i < (way == ACROSS ? across : down); i++)
                fit *= WIDE_AT(vacant->further[way], way == ACROSS ? i : i * row);
            /* This also turns the overflow of a placement that is off the board into a number. */
            WIDE_AT(fits[way], 0) = natives_smaller(fit, natives_of(1));
        }
}

void find_fits(const Rules *rules, const Occupancy *all, const Occupancy *own, float share,
               int size, Vacancies *vacant, WideGrid fits[DIRECTIONS]) {
    (rules->apart ? find_grown_vacancies : find_thin_vacancies)(rules, all, own, share, vacant);
    WITH_LENGTHS(rules, size, multiply_fits(rules, vacant, across, down, fits));
}
