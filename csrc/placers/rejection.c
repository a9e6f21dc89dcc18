#include "placers/rejection.h"

/* The placements of one size and direction can share the sea's area out evenly, each taking a
 * piece of its own box. So at most the free share of the area holds the pieces of free ones. */
static void bound_room(Rejection *rejection) {
    const Rules *rules = rejection->rules;
    int area = sea_area(rules), free_area = area, ship = 0;
    for (int size = 0; size < rules->size_count; size++)
        for (int twin = 0; twin < rules->ships_of[size]; twin++, ship++) {
            rejection->most_room[ship] = 0;
            for (Direction direction = ACROSS; direction < DIRECTIONS && free_area > 0; direction++)
                rejection->most_room[ship] +=
                    bb_count(rules->on_board[size].along[direction]) * free_area / area;
            free_area -= box_area(rules, size);
        }
}

void rejection_init(Rejection *rejection, const Rules *rules) {
    rejection->rules = rules;
    for (int size = 0; size < rules->size_count; size++)
        rejection->choices[size] =
            pset_list(rules->on_board[size], size, rejection->placements[size]);
    bound_room(rejection);
}

bool attempt_plain(const Rejection *rejection, Rng *rng, Layout *layout) {
    const Rules *rules = rejection->rules;
    Bitboard taken = NO_CELLS;
    int placed = 0;
    for (int size = 0; size < rules->size_count; size++) {
        if (!rejection->choices[size])
            return false;
        for (int twin = 0; twin < rules->ships_of[size]; twin++) {
            Placement ship = rejection->placements[size][rng_below(rng, rejection->choices[size])];
            if (bb_any(rules->halo[ship] & taken))
                return false;
            taken |= rules->cells[ship];
            layout->ships[placed++] = ship;
        }
    }
    return true;
}

bool attempt_bounded(const Rejection *rejection, Rng *rng, Layout *layout) {
    const Rules *rules = rejection->rules;
    int placed = 0;
    for (int size = 0; size < rules->size_count; size++) {
        PlacementSet room =
            pset_clear_of(rules, rules->on_board[size], size, layout->ships, placed);
        for (int twin = 0; twin < rules->ships_of[size]; twin++) {
            int free = pset_count(room), bound = rejection->most_room[placed];
            assert(free <= bound);
            int rank = bound ? rng_below(rng, bound) : 0;
            if (rank >= free)
                return false;
            Placement ship = layout->ships[placed++] = pset_nth(room, size, rank);
            room = pset_without(room, placements_clashing(rules, ship)[size]);
        }
    }
    return true;
}

int64_t count_accepted(const Rejection *rejection, Attempt *attempt, int64_t attempts,
                       int64_t enough) {
    Rng rng = rng_for(0, STREAM_LAYOUT, 0);
    Layout layout;
    int64_t accepted = 0;
    while (attempts-- > 0 && accepted < enough)
        accepted += attempt(rejection, &rng, &layout);
    return accepted;
}
