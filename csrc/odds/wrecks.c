#include "odds/wrecks.h"

#include "odds/search.h"

enum { CHECKING_BUDGET = 300 };

static bool could_be_longer(const Position *position, Placement ship) {
    const Rules *rules = position->rules;
    const Bows *bow = bows_through(rules, placement_bow(ship));
    const Bows *stern = bows_through(rules, placement_stern(rules, ship));
    Bows longer = NO_BOWS;
    for (int size = 0; size < placement_size(ship); size++)
        longer = bows_or(
            longer, bows_and(position->known.candidates[size], bows_and(bow[size], stern[size])));
    return bows_any(longer);
}

static bool may_be_possible(const Position *position) {
    Placement layout[MAX_SHIPS];
    return search_any_layout(position, CHECKING_BUDGET, layout) != IMPOSSIBLE;
}

static void take_wrecks(Position *guess, bool check_each) {
    const Rules *rules = guess->rules;
    Bows all_hit[MAX_SIZES];
    position_all_hit(guess, all_hit);
    for (int size = 0; size < rules->size_count; size++) {
        Placement ships[MAX_BOWS];
        int count = bows_list(bows_and(all_hit[size], guess->known.candidates[size]), size, ships);
        for (Placement *ship = ships; ship < ships + count; ship++) {
            if (!bows_has(guess->known.candidates[size], *ship) || could_be_longer(guess, *ship))
                continue;
            Partial before = guess->known;
            partial_place(rules, &before, *ship, &guess->known);
            if (check_each && !may_be_possible(guess))
                guess->known = before;
            else
                position_count_sunk(guess, size);
        }
    }
}

const Position *guess_wrecks(const Position *position, Position *guess) {
    *guess = *position;
    take_wrecks(guess, false);
    if (guess->known.placed > 0 && !may_be_possible(guess)) {
        *guess = *position;
        take_wrecks(guess, true);
    }
    return bb_any(position_live_cells(guess)) ? guess : position;
}
