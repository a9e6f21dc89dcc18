#include "odds/counting/weighted_count.h"

#include <string.h>

#include "odds/search.h"

typedef struct {
    WeightedCounts *counts;
    const Prior *prior;
} Counting;

/* At most one ship is still to be placed. */
static bool weigh_layouts(Search *search, const Partial *partial) {
    const Counting *counting = search->context;
    WeightedCounts *counts = counting->counts;
    double weight = 1;
    for (int i = 0; i < partial->placed; i++)
        weight *= counting->prior->of[partial->ships[i]];
    double total = partial->placed == search->rules->ship_count ? weight : 0;
    counts->layouts += partial->placed == search->rules->ship_count;
    for (int size = 0; size < search->rules->size_count; size++) {
        Placement last[MAX_PER_SIZE];
        for (int i = partial->left[size] ? pset_list(partial->candidates[size], size, last) : 0;
             i-- > 0;) {
            double whole = weight * counting->prior->of[last[i]];
            counts->holding[last[i]] += whole;
            counts->layouts++;
            total += whole;
        }
    }
    counts->total += total;
    for (int i = 0; i < partial->placed; i++)
        counts->holding[partial->ships[i]] += total;
    return true;
}

static bool weigh_free_ships(Search *search, const Partial *cover) {
    Search free = {search->rules, search->budget, weigh_layouts, search->context};
    bool finished = search_free_ships(&free, cover, 1);
    search->budget = free.budget;
    return finished;
}

bool weighted_count(WeightedCounts *counts, const Position *position, const Prior *prior,
                    int64_t budget) {
    memset(counts, 0, sizeof *counts);
    Search search = {position->rules, budget, weigh_free_ships, &(Counting){counts, prior}};
    return search_covers(&search, &position->known, position->hits);
}
