#include "placers/throws.h"

/* The placements of one size and direction can share the sea's area out evenly, each taking a
 * piece of its own box. So at most the free share of the area holds the pieces of free ones. */
static void bound_room(Throws *throws) {
    const Rules *rules = throws->rules;
    int area = sea_area(rules), free_area = area, ship = 0;
    for (int size = 0; size < rules->size_count; size++)
        for (int twin = 0; twin < rules->ships_of[size]; twin++, ship++) {
            throws->most_room[ship] = 0;
            for (Direction direction = ACROSS; direction < DIRECTIONS && free_area > 0; direction++)
                throws->most_room[ship] +=
                    bb_count(rules->on_board[size].along[direction]) * free_area / area;
            free_area -= box_area(rules, size);
        }
}

void throws_init(Throws *throws, const Rules *rules) {
    throws->rules = rules;
    for (int size = 0; size < rules->size_count; size++)
        throws->choices[size] = pset_list(rules->on_board[size], size, throws->placements[size]);
    bound_room(throws);
}

bool throw_blind(const Throws *throws, Rng *rng, Layout *layout) {
    const Rules *rules = throws->rules;
    Bitboard taken = NO_CELLS;
    int placed = 0;
    for (int size = 0; size < rules->size_count; size++) {
        if (!throws->choices[size])
            return false;
        for (int twin = 0; twin < rules->ships_of[size]; twin++) {
            Placement ship = throws->placements[size][rng_below(rng, throws->choices[size])];
            if (bb_any(rules->halo[ship] & taken))
                return false;
            taken |= rules->cells[ship];
            layout->ships[placed++] = ship;
        }
    }
    return true;
}

bool throw_aimed(const Throws *throws, Rng *rng, Layout *layout) {
    const Rules *rules = throws->rules;
    int placed = 0;
    for (int size = 0; size < rules->size_count; size++) {
        PlacementSet room =
            pset_clear_of(rules, rules->on_board[size], size, layout->ships, placed);
        for (int twin = 0; twin < rules->ships_of[size]; twin++) {
            int free = pset_count(room), lots = throws->most_room[placed];
            assert(free <= lots);
            int lot = lots ? rng_below(rng, lots) : 0;
            if (lot >= free)
                return false;
            Placement ship = layout->ships[placed++] = pset_nth(room, size, lot);
            room = pset_without(room, placements_clashing(rules, ship)[size]);
        }
    }
    return true;
}

int64_t throws_landing(const Throws *throws, Throw *throw, int64_t attempts, int64_t enough) {
    Rng rng = rng_for(0, STREAM_LAYOUT, 0);
    Layout layout;
    int64_t landed = 0;
    while (attempts-- > 0 && landed < enough)
        landed += throw(throws, &rng, &layout);
    return landed;
}
