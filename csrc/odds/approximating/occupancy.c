#include "odds/approximating/occupancy.h"

/* The theory gives 1 for SELF_EXCLUSION. These values fit sampled chances of the German fleet
 * best. */
#define LEAST_FREE 0.005f
#define SELF_EXCLUSION 0.75f

void occupancy_clear(const Rules *rules, Occupancy *occupancy) {
    EACH_WIDE_VECTOR (rules)
        WIDE_AT(occupancy->cells, 0) = WIDE_AT(occupancy->pairs[ACROSS], 0) =
            WIDE_AT(occupancy->pairs[DOWN], 0) = (Floats){0};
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

void occupancy_of(const Rules *rules, const WideGrid chances[DIRECTIONS], int size,
                  Occupancy *occupancy) {
    int row = wide_step(rules, DOWN), length = rules->length[size];
    int length_down = length_along(rules, size, DOWN);
    EACH_WIDE_VECTOR (rules) {
        Floats across = {0}, down = {0};
        for (int i = 1; i < length; i++)
            across += WIDE_AT(chances[ACROSS], -i);
        for (int i = 1; i < length_down; i++)
            down += WIDE_AT(chances[DOWN], -i * row);
        WIDE_AT(occupancy->pairs[ACROSS], 0) = across;
        WIDE_AT(occupancy->pairs[DOWN], 0) = down;
        WIDE_AT(occupancy->cells, 0) =
            across + down + WIDE_AT(chances[ACROSS], 0) + WIDE_AT(chances[DOWN], 0);
    }
}

/* The chance that the other ships leave a piece free. They can only be where the ship itself is
 * not, so they crowd it more than their mean occupancy says. */
ALWAYS_INLINE Floats left_free(Floats all, Floats own, float share) {
    const Floats least = (Floats){0} + LEAST_FREE;
    Floats elsewhere = floats_larger(1 - SELF_EXCLUSION * share * own, least);
    return floats_larger(1 - (all - share * own) / elsewhere, least);
}

static void find_thin_vacancies(const Rules *rules, const Occupancy *all, const Occupancy *own,
                                float share, Vacancies *vacant) {
    EACH_WIDE_VECTOR (rules) {
        Floats cell = left_free(WIDE_AT(all->cells, 0), WIDE_AT(own->cells, 0), share);
        for (Direction way = ACROSS; way < DIRECTIONS; way++) {
            Floats pair =
                left_free(WIDE_AT(all->pairs[way], 0), WIDE_AT(own->pairs[way], 0), share);
            WIDE_AT(vacant->bow[way], 0) = pair;
            WIDE_AT(vacant->further[way], 0) = cell / pair;
        }
    }
}

/* The pieces of a grown box are its ship's cells, with their sides and corners. */
typedef struct {
    Floats cell, side[DIRECTIONS], corner;
} Taken;

/* The chances that a cell is taken, and the sides and the corner that come before it. */
ALWAYS_INLINE Taken taken_by(const Occupancy *occupancy, int first, int row) {
    const WideGrid *cells = &occupancy->cells, *pairs = occupancy->pairs;
    Floats cell = WIDE_AT(*cells, 0), above = WIDE_AT(*cells, -row), down = WIDE_AT(pairs[DOWN], 0);
    Floats left_side = cell + WIDE_AT(*cells, -1) - WIDE_AT(pairs[ACROSS], 0);
    Floats side_above = above + WIDE_AT(*cells, -row - 1) - WIDE_AT(pairs[ACROSS], -row);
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
        for (Direction way = ACROSS; way < DIRECTIONS; way++)
            WIDE_AT(vacant->sides[way], 0) = left_free(by_all.side[way], by_own.side[way], share);
    }
    for (Direction way = ACROSS; way < DIRECTIONS; way++) {
        int ahead = wide_step(rules, way), aside = wide_step(rules, !way);
        const WideGrid *flanks = &vacant->sides[!way];
        EACH_WIDE_VECTOR (rules)
            WIDE_AT(vacant->bow[way], 0) = WIDE_AT(vacant->corners, 0) *
                                           WIDE_AT(vacant->corners, aside) /
                                           WIDE_AT(vacant->sides[way], 0);
        /* The tiny term is for the cells past the board, whose flanks lie in the margin. */
        EACH_WIDE_VECTOR (rules)
            WIDE_AT(vacant->further[way], 0) =
                WIDE_AT(vacant->cells, 0) * WIDE_AT(vacant->bow[way], ahead) /
                (WIDE_AT(*flanks, 0) * WIDE_AT(*flanks, aside) + 1e-9f);
    }
}

void find_fits(const Rules *rules, const Occupancy *all, const Occupancy *own, float share,
               int size, Vacancies *vacant, WideGrid fits[DIRECTIONS]) {
    (rules->apart ? find_grown_vacancies : find_thin_vacancies)(rules, all, own, share, vacant);
    for (Direction way = ACROSS; way < DIRECTIONS; way++) {
        int length = length_along(rules, size, way), ahead = wide_step(rules, way);
        EACH_WIDE_VECTOR (rules) {
            Floats fit = WIDE_AT(vacant->bow[way], 0);
            for (int i = 0; i < length; i++)
                fit *= WIDE_AT(vacant->further[way], i * ahead);
            /* This also turns the overflow of a placement that is off the board into a number. */
            WIDE_AT(fits[way], 0) = floats_smaller(fit, (Floats){0} + 1);
        }
    }
}
