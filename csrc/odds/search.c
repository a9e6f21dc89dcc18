#include "odds/search.h"

#include <limits.h>
#include <string.h>

/* Whether the ships left are too short to cover this many hits. */
static bool out_of_ships(const Rules *rules, const Partial *partial, int hit_count) {
    for (int size = 0; size < rules->size_count; size++)
        hit_count -= partial->left[size] * rules->length[size];
    return hit_count > 0;
}

bool search_covers(Search *search, const Partial *partial, Bitboard hits) {
    return search_covers_within(search, partial, hits, MAX_SHIPS);
}

/* `hits` are those not yet covered, of which there must be some. */
static bool cover_first_hit(Search *search, const Partial *partial, Bitboard hits, int ships) {
    const Rules *rules = search->rules;
    if (ships == 0 || out_of_ships(rules, partial, bb_count(hits)))
        return true;

    const PlacementSet *through = placements_through(rules, bb_first(hits));
    for (int size = 0; size < rules->size_count; size++) {
        if (!partial->left[size])
            continue;
        Placement ways[DIRECTIONS * MAX_SIDE];
        int count = pset_list(pset_and(partial->candidates[size], through[size]), size, ways);
        for (int i = 0; i < count; i++) {
            Partial next;
            partial_place(rules, partial, ways[i], &next);
            Bitboard rest = hits & ~rules->cells[ways[i]];
            if (--search->budget < 0 ||
                !(bb_any(rest) ? cover_first_hit(search, &next, rest, ships - 1)
                               : search->visit(search, &next)))
                return false;
        }
    }
    return true;
}

bool search_covers_within(Search *search, const Partial *partial, Bitboard hits, int ships) {
    hits &= ~partial->cells;
    return bb_any(hits) ? cover_first_hit(search, partial, hits, ships)
                        : search->visit(search, partial);
}

/* The size whose next ship has the fewest ways to go. Twins, being placed in order, have fewer. */
static int most_constrained_size(const Rules *rules, const Partial *partial) {
    int best = 0, fewest = INT_MAX;
    for (int size = 0; size < rules->size_count; size++) {
        if (!partial->left[size])
            continue;
        int ways = pset_count(partial->candidates[size]) / partial->left[size];
        if (ways < fewest) {
            fewest = ways;
            best = size;
        }
    }
    return best;
}

bool search_free_ships(Search *search, const Partial *partial, int spare) {
    const Rules *rules = search->rules;
    if (rules->ship_count - partial->placed <= spare)
        return search->visit(search, partial);

    int size = most_constrained_size(rules, partial);
    PlacementSet later = partial->candidates[size];
    Placement ships[MAX_PER_SIZE];
    int count = pset_list(later, size, ships);
    for (int i = 0; i + partial->left[size] <= count; i++) {
        Partial next;
        partial_place(rules, partial, ships[i], &next);
        later = pset_without(later, pset_of(ships[i]));
        next.candidates[size] = pset_and(next.candidates[size], later);
        if (--search->budget < 0 || !search_free_ships(search, &next, spare))
            return false;
    }
    return true;
}

typedef struct {
    Search *search;
    int spare;
} Completion;

static bool complete_cover(Search *covers, const Partial *cover) {
    const Completion *completion = covers->context;
    Search *layouts = completion->search;
    layouts->budget = covers->budget;
    bool finished = search_free_ships(layouts, cover, completion->spare);
    covers->budget = layouts->budget;
    return finished;
}

bool search_layouts(Search *search, const Position *position, int spare) {
    Search covers = {search->rules, search->budget, complete_cover, &(Completion){search, spare}};
    bool finished = search_covers(&covers, &position->known, position->hits);
    search->budget = covers.budget;
    return finished;
}

static bool keep_and_stop(Search *search, const Partial *layout) {
    memcpy(search->context, layout->ships, (size_t)layout->placed * sizeof *layout->ships);
    return false;
}

Possibility search_any_layout(const Position *position, int64_t budget, Placement *layout) {
    Search search = {position->rules, budget, keep_and_stop, layout};
    if (search_layouts(&search, position, 0))
        return IMPOSSIBLE;
    return search.budget < 0 ? UNDECIDED : POSSIBLE;
}
