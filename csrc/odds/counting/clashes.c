#include "odds/counting/clashes.h"

void clashes_init(Clashes *clashes, const Rules *rules) {
    clashes->rules = rules;
    for (Cell cell = 0; cell < BOARD_BITS; cell++)
        clashes->past_first_column.grid.at[cell / LANES][cell % LANES] =
            cell % rules->width ? (Lane)-1 : 0;
}

void marks_from_set(Marks *marks, const PlacementSet *set) {
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        Bitboard cells = set->along[direction];
        EACH_VECTOR (v)
            marks->along[direction].grid.at[v] = -lanes_of(&cells, v);
    }
}

/* The steps from a box's bow to its far end; none if the ship cannot lie this way. */
ALWAYS_INLINE int steps_of(const Rules *rules, int size, Direction direction) {
    bool fits = direction == ACROSS || rules->length[size] <= rules->height;
    return fits ? rules->length[size] - 1 + rules->apart : 0;
}

ALWAYS_INLINE void add_steps(Grid *sum, const PaddedGrid *values, int step, int steps) {
    for (int offset = step; steps > 0; steps--, offset += step)
        EACH_VECTOR (v)
            sum->at[v] += lanes_ahead(values, v, offset);
}

/* The weight of the boxes that reach each cell after their bow, along their own line. */
ALWAYS_INLINE Grid trail(const Clashes *clashes, const Marks *marks, int size, Direction direction,
                         bool apart) {
    const PaddedGrid *bows = &marks->along[direction];
    int steps = steps_of(clashes->rules, size, direction);
    Grid sum = {{{0}}};
    /* A grown box may stick out past the last column, and must not wrap to the next row. */
    if (apart && direction == ACROSS) {
        EACH_VECTOR (v)
            sum.at[v] = lanes_ahead(bows, v, -steps) & clashes->past_first_column.grid.at[v];
        steps--;
    }
    add_steps(&sum, bows, -clashes->rules->step[direction], steps);
    return sum;
}

static void thin_footprint(const Clashes *clashes, const Marks *marks, int size,
                           Footprint *restrict out) {
    Grid across = trail(clashes, marks, size, ACROSS, false);
    EACH_VECTOR (v)
        out->of[PAIRS_ACROSS].at[v] = across.at[v];
    Grid down = trail(clashes, marks, size, DOWN, false);
    EACH_VECTOR (v) {
        out->of[PAIRS_DOWN].at[v] = down.at[v];
        out->of[CELLS].at[v] = marks->along[ACROSS].grid.at[v] + marks->along[DOWN].grid.at[v] +
                               out->of[PAIRS_ACROSS].at[v] + down.at[v];
    }
}

static void grown_footprint(Clashes *clashes, const Marks *marks, int size,
                            Footprint *restrict out) {
    PaddedGrid *trails = clashes->scratch;
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        Grid sum = trail(clashes, marks, size, direction, true);
        EACH_VECTOR (v)
            trails[direction].grid.at[v] = sum.at[v];
    }
    int width = clashes->rules->width;
    EACH_VECTOR (v) {
        /* A box's second row, or second column, repeats its first. */
        Lanes unwrapped = clashes->past_first_column.grid.at[v];
        Lanes row_trail = lanes_ahead(&trails[ACROSS], v, -width);
        Lanes row = row_trail + lanes_ahead(&marks->along[ACROSS], v, -width);
        Lanes column_trail = lanes_ahead(&trails[DOWN], v, -1) & unwrapped;
        Lanes column = column_trail + (lanes_ahead(&marks->along[DOWN], v, -1) & unwrapped);
        Lanes across = trails[ACROSS].grid.at[v], down = trails[DOWN].grid.at[v];
        Lanes bows = marks->along[ACROSS].grid.at[v] + marks->along[DOWN].grid.at[v];
        out->of[CELLS].at[v] = bows + across + down + row + column;
        out->of[PAIRS_ACROSS].at[v] = across + row_trail + column;
        out->of[PAIRS_DOWN].at[v] = down + column_trail + row;
        out->of[SQUARES].at[v] = row_trail + column_trail;
    }
}

void footprint_of(Clashes *clashes, const Marks *marks, int size, Footprint *footprint) {
    if (clashes->rules->apart)
        grown_footprint(clashes, marks, size, footprint);
    else
        thin_footprint(clashes, marks, size, footprint);
}

static void grown_obstacles(Clashes *clashes, const Grid *of, Obstacles *restrict out) {
    /* What a cell adds when it is in a box's second row, or second column. */
    PaddedGrid *row_bow = clashes->scratch, *column_bow = row_bow + 1;
    PaddedGrid *row_further = row_bow + 2, *column_further = row_bow + 3;
    EACH_VECTOR (v) {
        Lanes unwrapped = clashes->past_first_column.grid.at[v];
        Lanes in_row = of[CELLS].at[v] - of[PAIRS_DOWN].at[v];
        Lanes inside = in_row - of[PAIRS_ACROSS].at[v] + of[SQUARES].at[v];
        row_bow->grid.at[v] = in_row;
        row_further->grid.at[v] = inside;
        column_bow->grid.at[v] = (of[CELLS].at[v] - of[PAIRS_ACROSS].at[v]) & unwrapped;
        column_further->grid.at[v] = inside & unwrapped;
    }
    int width = clashes->rules->width;
    EACH_VECTOR (v) {
        Lanes cells = of[CELLS].at[v];
        out->bow[ACROSS].at[v] = cells + lanes_ahead(row_bow, v, width);
        out->bow[DOWN].at[v] = cells + lanes_ahead(column_bow, v, 1);
        out->further[ACROSS].grid.at[v] =
            cells - of[PAIRS_ACROSS].at[v] + lanes_ahead(row_further, v, width);
        out->further[DOWN].grid.at[v] = row_bow->grid.at[v] + lanes_ahead(column_further, v, 1);
    }
}

void obstacles_of(Clashes *clashes, const Footprint *footprint, Obstacles *restrict out) {
    const Grid *of = footprint->of;
    if (clashes->rules->apart) {
        grown_obstacles(clashes, of, out);
        return;
    }
    EACH_VECTOR (v) {
        out->bow[ACROSS].at[v] = out->bow[DOWN].at[v] = of[CELLS].at[v];
        out->further[ACROSS].grid.at[v] = of[CELLS].at[v] - of[PAIRS_ACROSS].at[v];
        out->further[DOWN].grid.at[v] = of[CELLS].at[v] - of[PAIRS_DOWN].at[v];
    }
}

void count_clashes(const Clashes *clashes, const Obstacles *obstacles, int size,
                   Grid counts[DIRECTIONS]) {
    const Rules *rules = clashes->rules;
    for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
        const PaddedGrid *further = &obstacles->further[direction];
        int steps = steps_of(rules, size, direction);
        Grid sum;
        EACH_VECTOR (v)
            sum.at[v] = obstacles->bow[direction].at[v];
        if (rules->apart && direction == ACROSS) {
            EACH_VECTOR (v)
                sum.at[v] += lanes_ahead(further, v, steps) &
                             lanes_ahead(&clashes->past_first_column, v, steps);
            steps--;
        }
        add_steps(&sum, further, rules->step[direction], steps);
        EACH_VECTOR (v)
            counts[direction].at[v] = sum.at[v];
    }
}
