#include "odds/counting/profile_dp.h"

#include "base/memory.h"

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

static Stage first_stage(const ProfileDp *dp) {
    const Rules *rules = dp->rules;
    Stage stage = {.free = rules->board, .area = fleet_area(rules), .ship = NO_PLACEMENT};
    for (int size = 0; size < rules->size_count; size++)
        stage.fleet += dp->digit[size] * (uint32_t)rules->ships_of[size];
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
static int branch(const ProfileDp *dp, Stage stage, Stage *next) {
    const Rules *rules = dp->rules;
    if (!bb_any(stage.free))
        return 0;
    while (!bb_has(stage.free, dp->sweep[stage.passed]))
        stage.passed++;
    Cell bow = dp->sweep[stage.passed];
    int count = 0;
    for (int size = 0; size < rules->size_count; size++) {
        if (stage.fleet / dp->digit[size] % (uint32_t)(rules->ships_of[size] + 1) == 0)
            continue;
        for (Direction direction = ACROSS; direction < DIRECTIONS; direction++) {
            Placement ship = placement_at(size, direction, bow);
            Bitboard box = box_of(rules, ship);
            if (!bb_any(box) || bb_any(box & ~stage.free))
                continue;
            next[count] = (Stage){stage.free & ~box, stage.fleet - dp->digit[size], stage.passed,
                                  stage.area - box_area(rules, size), ship};
            count += has_room(rules, &next[count]);
        }
    }
    next[count] = stage;
    next[count].free ^= bb_of(bow);
    next[count].ship = NO_PLACEMENT;
    return count + has_room(rules, &next[count]);
}

/* The stage's state, or the unused slot where it belongs. */
static ProfileState *slot_of(const ProfileDp *dp, const Stage *stage) {
    uint64_t hash = stage->fleet;
    for (int word = 0; word < BOARD_WORDS; word++)
        hash = rng_mix(hash) ^ stage->free[word];
    for (hash = rng_mix(hash);; hash++) {
        ProfileState *state = &dp->states[hash % SLOTS];
        if (!state->fleet || (state->fleet == stage->fleet && !bb_any(state->free ^ stage->free)))
            return state;
    }
}

static double count_from(ProfileDp *dp, const Stage *stage, Layout *path, int placed) {
    if (stage->ship != NO_PLACEMENT)
        path->ships[placed++] = stage->ship;
    if (!stage->fleet) {
        if (!dp->met_layout)
            dp->first_met = *path;
        return dp->met_layout = true;
    }
    ProfileState *state = slot_of(dp, stage);
    if (state->fleet || --dp->room < 0)
        return state->layouts;
    *state = (ProfileState){stage->free, stage->fleet, 0};
    Stage next[MOST_BRANCHES];
    int branches = branch(dp, *stage, next);
    for (int i = 0; i < branches && dp->room >= 0; i++)
        state->layouts += count_from(dp, &next[i], path, placed);
    return state->layouts;
}

bool profile_dp_count(ProfileDp *dp, const Rules *rules) {
    *dp = (ProfileDp){.rules = rules, .room = MOST_STATES};
    if (!(dp->states = allocate_zeros(SLOTS * sizeof *dp->states)))
        return false;
    for (int i = 0; i < rules->cell_count; i++)
        dp->sweep[i] = (uint8_t)swept_cell(rules, i);
    uint32_t digit = 1;
    for (int size = 0; size < rules->size_count; size++) {
        dp->digit[size] = digit;
        digit *= (uint32_t)rules->ships_of[size] + 1;
    }

    Stage first = first_stage(dp);
    Layout path = {{0}};
    dp->layouts = count_from(dp, &first, &path, 0);
    dp->complete = dp->room >= 0;
    if (!dp->complete)
        profile_dp_free(dp);
    return true;
}

void profile_dp_free(ProfileDp *dp) {
    release(dp->states);
    dp->states = NULL;
}

Layout profile_dp_draw(const ProfileDp *dp, Rng *rng) {
    assert(dp->complete && dp->layouts > 0);
    Layout layout = {{0}};
    int placed = 0;
    for (Stage stage = first_stage(dp); stage.fleet;) {
        Stage next[MOST_BRANCHES];
        int branches = branch(dp, stage, next);
        double rank = rng_fraction(rng) * slot_of(dp, &stage)->layouts;
        /* Should rounding leave some of the rank over, the last branch with layouts is taken. */
        for (int i = 0; i < branches && rank >= 0; i++) {
            double layouts = next[i].fleet ? slot_of(dp, &next[i])->layouts : 1;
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
