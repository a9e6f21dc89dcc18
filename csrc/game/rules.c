#include "game/rules.h"

#include "base/memory.h"

static Projection projection_of(const Rules *rules, int size, Direction direction, Cell bow) {
    int columns = (direction == ACROSS ? rules->length[size] : 1) + rules->apart;
    int rows = (direction == DOWN ? rules->length[size] : 1) + rules->apart;
    /* Two boxes that meet past the board meet on it too, so they are cut off there. */
    uint32_t across = ((1u << columns) - 1) << bow % rules->width & ((1u << rules->width) - 1);
    uint32_t down = ((1u << rows) - 1) << bow / rules->width & ((1u << rules->height) - 1);
    bool wide = rules->width > rules->height;
    uint32_t along = wide ? across : down;
    return (Projection){{[SHORT_SIDE] = (uint16_t)(wide ? down : across),
                         [LONG_SIDE] = (uint16_t)along,
                         [LONG_SIDE_REST] = (uint16_t)(along >> 16)}};
}

static void add_placement(Rules *rules, int size, Direction direction, Cell bow) {
    Placement ship = placement_at(size, direction, bow);
    Bitboard cells = NO_CELLS;
    for (int i = 0; i < rules->length[size]; i++)
        cells |= bb_of(bow + i * rules->step[direction]);
    rules->cells[ship] = cells;
    rules->halo[ship] = rules->apart ? with_ring(rules, cells) : cells;
    rules->projection[ship] = projection_of(rules, size, direction, bow);
    rules->on_board[size].along[direction] |= bb_of(bow);
    for (Bitboard denied = rules->halo[ship]; bb_any(denied);) {
        Cell cell = bb_pop(&denied);
        PlacementSet *table = bb_has(cells, cell) ? rules->through : rules->beside;
        table[cell * rules->size_count + size].along[direction] |= bb_of(bow);
    }
}

static void add_clashes(Rules *rules, Placement ship) {
    PlacementSet *clashing = rules->clashing + ship * rules->size_count;
    for (Bitboard denied = rules->halo[ship]; bb_any(denied);) {
        const PlacementSet *through = placements_through(rules, bb_pop(&denied));
        for (int size = 0; size < rules->size_count; size++)
            clashing[size] = pset_or(clashing[size], through[size]);
    }
}

static void fill_tables(Rules *rules) {
    for (Cell cell = 0; cell < rules->cell_count; cell++) {
        rules->board |= bb_of(cell);
        if ((cell % rules->width + cell / rules->width) % 2 == 0)
            rules->black |= bb_of(cell);
        if (cell % rules->width > 0)
            rules->past_first_column |= bb_of(cell);
        if (cell % rules->width < rules->width - 1)
            rules->before_last_column |= bb_of(cell);
    }
    for (int size = 0; size < rules->size_count; size++)
        for (Cell bow = 0; bow < rules->cell_count; bow++) {
            int length = rules->length[size];
            if (bow % rules->width + length <= rules->width)
                add_placement(rules, size, ACROSS, bow);
            if (length > 1 && bow / rules->width + length <= rules->height)
                add_placement(rules, size, DOWN, bow);
        }
    for (int ship = 0; ship < placement_at(rules->size_count, ACROSS, 0); ship++)
        add_clashes(rules, (Placement)ship);
}

static bool within_limits(int width, int height, const int *fleet, int ship_count) {
    if (width < 1 || width > MAX_SIDE || height < 1 || height > MAX_SIDE ||
        width * height > BOARD_BITS || ship_count < 1 || ship_count > MAX_SHIPS)
        return false;
    int ship_cells = 0;
    for (int i = 0; i < ship_count; i++) {
        if (fleet[i] < 1 || fleet[i] > (i ? fleet[i - 1] : MAX_SIDE))
            return false;
        ship_cells += fleet[i];
    }
    return ship_cells <= width * height;
}

Rules *rules_create(int width, int height, const int *fleet, int ship_count, bool apart,
                    SunkRule sunk) {
    Rules *rules = within_limits(width, height, fleet, ship_count) ? allocate(sizeof *rules) : NULL;
    if (!rules)
        return NULL;
    *rules = (Rules){.width = width,
                     .height = height,
                     .cell_count = width * height,
                     .apart = apart,
                     .sunk = sunk,
                     .ship_count = ship_count,
                     .step = {[ACROSS] = 1, [DOWN] = width}};
    for (int i = 0; i < ship_count; i++) {
        if (i == 0 || fleet[i] != fleet[i - 1]) {
            rules->longer_ships[rules->size_count] = i;
            rules->length[rules->size_count++] = fleet[i];
        }
        rules->ships_of[rules->size_count - 1]++;
        rules->size_of_ship[i] = (uint8_t)(rules->size_count - 1);
        rules->ship_cells += fleet[i];
    }

    size_t sizes = (size_t)rules->size_count, placements = sizes * MAX_PER_SIZE;
    rules->cells = allocate_zeros(placements * sizeof(Bitboard));
    /* When ships may touch, one table serves as both and takes half the processor's cache. */
    rules->halo = apart ? allocate_zeros(placements * sizeof(Bitboard)) : rules->cells;
    rules->projection = allocate_zeros(placements * sizeof(Projection));
    rules->through = allocate_zeros((BOARD_BITS * sizes + USUAL_SIZES) * sizeof(PlacementSet));
    rules->beside = allocate_zeros((BOARD_BITS * sizes + USUAL_SIZES) * sizeof(PlacementSet));
    rules->clashing = allocate_zeros((placements * sizes + USUAL_SIZES) * sizeof(PlacementSet));
    if (!rules->cells || !rules->halo || !rules->projection || !rules->through || !rules->beside ||
        !rules->clashing) {
        rules_destroy(rules);
        return NULL;
    }
    fill_tables(rules);
    return rules;
}

void rules_destroy(Rules *rules) {
    if (!rules)
        return;
    if (rules->apart)
        release(rules->halo);
    release(rules->cells);
    release(rules->projection);
    release(rules->through);
    release(rules->beside);
    release(rules->clashing);
    release(rules);
}

int rules_size_of(const Rules *rules, int length) {
    for (int size = 0; size < rules->size_count; size++)
        if (rules->length[size] == length)
            return size;
    return -1;
}

Placement placement_between(const Rules *rules, Cell one_end, Cell other_end) {
    Cell bow = one_end < other_end ? one_end : other_end;
    Cell stern = one_end + other_end - bow;
    int columns = stern % rules->width - bow % rules->width;
    int rows = stern / rules->width - bow / rules->width;
    int size = columns && rows ? -1 : rules_size_of(rules, columns + rows + 1);
    return size < 0 ? NO_PLACEMENT : placement_at(size, rows ? DOWN : ACROSS, bow);
}
