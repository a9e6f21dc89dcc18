#include "odds/approximating/imprint.h"

/* The theory has 1 for the second. These fit sampled chances of the German fleet best. */
#define LEAST_FREE 0.005f
#define OWN_SHADOW 0.75f

void imprint_clear(const Rules *rules, Imprint *imprint) {
    EACH_PLOT_VECTOR (rules)
        PLOT(imprint->cells, 0) = PLOT(imprint->pairs[ACROSS], 0) = PLOT(imprint->pairs[DOWN], 0) =
            (Floats){0};
}

void imprint_add(const Rules *rules, Imprint *sum, const Imprint *part, float weight) {
    EACH_PLOT_VECTOR (rules) {
        PLOT(sum->cells, 0) += weight * PLOT(part->cells, 0);
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++)
            PLOT(sum->pairs[direction], 0) += weight * PLOT(part->pairs[direction], 0);
    }
}

void imprint_add_ship(const Rules *rules, Imprint *sum, Placement ship, float chance) {
    Direction direction = placement_direction(ship);
    int cell = plot_cell(rules, placement_bow(ship));
    sum->cells.at[cell] += chance;
    for (int part = 1; part < rules->length[placement_size(ship)]; part++) {
        cell += plot_step(rules, direction);
        sum->cells.at[cell] += chance;
        sum->pairs[direction].at[cell] += chance;
    }
}

void imprint_of(const Rules *rules, const Plot chances[DIRECTIONS], int size, Imprint *imprint) {
    int row = plot_step(rules, DOWN), length = rules->length[size];
    int length_down = length_along(rules, size, DOWN);
    EACH_PLOT_VECTOR (rules) {
        Floats across = {0}, down = {0};
        for (int i = 1; i < length; i++)
            across += PLOT(chances[ACROSS], -i);
        for (int i = 1; i < length_down; i++)
            down += PLOT(chances[DOWN], -i * row);
        PLOT(imprint->pairs[ACROSS], 0) = across;
        PLOT(imprint->pairs[DOWN], 0) = down;
        PLOT(imprint->cells, 0) = across + down + PLOT(chances[ACROSS], 0) + PLOT(chances[DOWN], 0);
    }
}

/* The others are only where the ship itself is not, so they crowd it more than their mean says. */
ALWAYS_INLINE Floats left_free(Floats all, Floats own, float share) {
    const Floats least = (Floats){0} + LEAST_FREE;
    Floats elsewhere = floats_larger(1 - OWN_SHADOW * share * own, least);
    return floats_larger(1 - (all - share * own) / elsewhere, least);
}

static void find_thin_vacancies(const Rules *rules, const Imprint *all, const Imprint *own,
                                float share, Vacancies *vacant) {
    EACH_PLOT_VECTOR (rules) {
        Floats cell = left_free(PLOT(all->cells, 0), PLOT(own->cells, 0), share);
        for (Direction way = ACROSS; way < DIRECTIONS; way++) {
            Floats pair = left_free(PLOT(all->pairs[way], 0), PLOT(own->pairs[way], 0), share);
            PLOT(vacant->bow[way], 0) = pair;
            PLOT(vacant->further[way], 0) = cell / pair;
        }
    }
}

/* The pieces of a grown box are its ship's cells, with their sides and corners. */
typedef struct {
    Floats cell, side[DIRECTIONS], corner;
} Taken;

/* The chances that a cell is taken, and the sides and the corner that come before it. */
ALWAYS_INLINE Taken taken_by(const Imprint *imprint, int first, int row) {
    const Plot *cells = &imprint->cells, *pairs = imprint->pairs;
    Floats cell = PLOT(*cells, 0), above = PLOT(*cells, -row), down = PLOT(pairs[DOWN], 0);
    Floats left_side = cell + PLOT(*cells, -1) - PLOT(pairs[ACROSS], 0);
    Floats side_above = above + PLOT(*cells, -row - 1) - PLOT(pairs[ACROSS], -row);
    return (Taken){.cell = cell,
                   .side = {left_side, cell + above - down},
                   .corner = left_side + side_above - down - PLOT(pairs[DOWN], -1)};
}

static void find_grown_vacancies(const Rules *rules, const Imprint *all, const Imprint *own,
                                 float share, Vacancies *vacant) {
    int row = plot_step(rules, DOWN);
    EACH_PLOT_VECTOR (rules) {
        Taken by_all = taken_by(all, first, row), by_own = taken_by(own, first, row);
        PLOT(vacant->cells, 0) = left_free(by_all.cell, by_own.cell, share);
        PLOT(vacant->corners, 0) = left_free(by_all.corner, by_own.corner, share);
        for (Direction way = ACROSS; way < DIRECTIONS; way++)
            PLOT(vacant->sides[way], 0) = left_free(by_all.side[way], by_own.side[way], share);
    }
    for (Direction way = ACROSS; way < DIRECTIONS; way++) {
        int ahead = plot_step(rules, way), aside = plot_step(rules, !way);
        const Plot *flanks = &vacant->sides[!way];
        EACH_PLOT_VECTOR (rules)
            PLOT(vacant->bow[way], 0) = PLOT(vacant->corners, 0) * PLOT(vacant->corners, aside) /
                                        PLOT(vacant->sides[way], 0);
        /* The tiny term is for the cells past the board, whose flanks lie in the margin. */
        EACH_PLOT_VECTOR (rules)
            PLOT(vacant->further[way], 0) = PLOT(vacant->cells, 0) * PLOT(vacant->bow[way], ahead) /
                                            (PLOT(*flanks, 0) * PLOT(*flanks, aside) + 1e-9f);
    }
}

void find_fits(const Rules *rules, const Imprint *all, const Imprint *own, float share, int size,
               Vacancies *vacant, Plot fits[DIRECTIONS]) {
    (rules->apart ? find_grown_vacancies : find_thin_vacancies)(rules, all, own, share, vacant);
    for (Direction way = ACROSS; way < DIRECTIONS; way++) {
        int length = length_along(rules, size, way), ahead = plot_step(rules, way);
        EACH_PLOT_VECTOR (rules) {
            Floats fit = PLOT(vacant->bow[way], 0);
            for (int i = 0; i < length; i++)
                fit *= PLOT(vacant->further[way], i * ahead);
            /* This also turns the overflow of a placement that is off the board into a number. */
            PLOT(fits[way], 0) = floats_smaller(fit, (Floats){0} + 1);
        }
    }
}
