#include "odds/counting/census.h"

#include <stdlib.h>

enum { SLOTS = 1 << 20, MOST_STATES = SLOTS / 4 * 3 };
enum { MOST_BRANCHES = DIRECTIONS * MAX_SIZES + 1 };

/* A point in the sweep. */
typedef struct {
    Bitboard free;
    uint32_t fleet;
    int passed;     /* cells of the sweep */
    int area;       /* that the ships left need */
    Placement ship; /* placed on the way here, if any */
} Stage;

static Stage first_stage(const Census *census) {
    const Rules *rules = census->rules;
    Stage stage = {.free = rules->board, .area = fleet_area(rules), .ship = NO_PLACEMENT};
    for (int size = 0; size < rules->size_count; size++)
        stage.fleet += census->digit[size] * (uint32_t)rules->ships_of[size];
    return stage;
}

/* The part of a ship's box that is on the board. */
static Bitboard box_of(const Rules *rules, Placement ship) {
    Bitboard box = rules->cells[ship];
    if (!rules->apart)
        return box;
    box |= bb_forward(box & rules->before_last_column, 1);
    return (box | bb_forward(box, rules->width)) & rules->board;
}

static bool has_room(const Rules *rules, const Stage *stage) {
    int line = rules->width < rules->height ? rules->width : rules->height;
    int margin = rules->apart ? sea_area(rules) - rules->cell_count - stage->passed / line : 0;
    return stage->area <= bb_count(stage->free) + margin;
}

/* Lists the stages that follow from the next free cell, the one where it is water last. */
static int branch(const Census *census, Stage stage, Stage *next) {
    const Rules *rules = census->rules;
    if (!bb_any(stage.free))
        return 0;
    while (!bb_has(stage.free, census->sweep[stage.passed]))
        stage.passed++;
    Cell bow = census->sweep[stage.passed];
    int count = 0;
    for (int size = 0; size < rules->size_count; size++) {
        if (stage.fleet / census->digit[size] % (uint32_t)(rules->ships_of[size] + 1) == 0)
            continue;
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
            Placement ship = placement_at(size, direction, bow);
            Bitboard box = box_of(rules, ship);
            if (!bb_any(box) || bb_any(box & ~stage.free))
                continue;
            next[count] = (Stage){stage.free & ~box, stage.fleet - census->digit[size],
                                  stage.passed, stage.area - box_area(rules, size), ship};
            count += has_room(rules, &next[count]);
        }
    }
    next[count] = stage;
    next[count].free ^= bb_of(bow);
    next[count].ship = NO_PLACEMENT;
    return count + has_room(rules, &next[count]);
}

/* The stage's state, or the unused slot where it belongs. */
static CensusState *slot_of(const Census *census, const Stage *stage) {
    uint64_t hash = stage->fleet;
    for (int word = 0; word < BOARD_WORDS; word++)
        hash = rng_mix(hash) ^ stage->free[word];
    for (hash = rng_mix(hash);; hash++) {
        CensusState *state = &census->states[hash % SLOTS];
        if (!state->fleet || (state->fleet == stage->fleet && !bb_any(state->free ^ stage->free)))
            return state;
    }
}

static double count_from(Census *census, const Stage *stage, Layout *path, int placed) {
    if (stage->ship != NO_PLACEMENT)
        path->ships[placed++] = stage->ship;
    if (!stage->fleet) {
        if (!census->met_layout)
            census->first_met = *path;
        return census->met_layout = true;
    }
    CensusState *state = slot_of(census, stage);
    if (state->fleet || --census->room < 0)
        return state->layouts;
    *state = (CensusState){stage->free, stage->fleet, 0};
    Stage next[MOST_BRANCHES];
    int branches = branch(census, *stage, next);
    for (int i = 0; i < branches && census->room >= 0; i++)
        state->layouts += count_from(census, &next[i], path, placed);
    return state->layouts;
}

bool census_take(Census *census, const Rules *rules) {
    *census = (Census){.rules = rules, .room = MOST_STATES};
    if (!(census->states = calloc(SLOTS, sizeof *census->states)))
        return false;
    for (int i = 0; i < rules->cell_count; i++)
        census->sweep[i] = (uint8_t)(rules->width <= rules->height
                                         ? i
                                         : i % rules->height * rules->width + i / rules->height);
    uint32_t digit = 1;
    for (int size = 0; size < rules->size_count; size++) {
        census->digit[size] = digit;
        digit *= (uint32_t)rules->ships_of[size] + 1;
    }

    Stage first = first_stage(census);
    Layout path = {{0}};
    census->layouts = count_from(census, &first, &path, 0);
    census->complete = census->room >= 0;
    if (!census->complete)
        census_free(census);
    return true;
}

void census_free(Census *census) {
    free(census->states);
    census->states = NULL;
}

Layout census_draw(const Census *census, Rng *rng) {
    assert(census->complete && census->layouts > 0);
    Layout layout = {{0}};
    int placed = 0;
    for (Stage stage = first_stage(census); stage.fleet;) {
        Stage next[MOST_BRANCHES];
        int branches = branch(census, stage, next);
        double rank = rng_fraction(rng) * slot_of(census, &stage)->layouts;
        /* Should rounding leave some of the rank over, the last branch with layouts is taken. */
        for (int i = 0; i < branches && rank >= 0; i++) {
            double layouts = next[i].fleet ? slot_of(census, &next[i])->layouts : 1;
            if (layouts > 0)
                stage = next[i];
            rank -= layouts;
        }
        if (stage.ship != NO_PLACEMENT)
            layout.ships[placed++] = stage.ship;
    }
    sort_ships(layout.ships, placed);
    return layout;
}
