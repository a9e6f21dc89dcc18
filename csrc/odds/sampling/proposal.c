#include "odds/sampling/proposal.h"

#include "odds/search.h"

/* A large fleet with more covers than this budget lists is left to the chain. */
enum { COVER_BUDGET = 8 * MAX_COVERS, LARGE_COVER_BUDGET = 3000 };

bool proposal_init(Proposal *proposal, const Rules *rules) {
    return pool_init(&proposal->covers, rules, MAX_COVERS);
}

void proposal_free(Proposal *proposal) { pool_free(&proposal->covers); }

static bool list_cover(Search *search, const Partial *cover) {
    Proposal *proposal = search->context;
    const Rules *rules = search->rules;
    uint32_t fleet = 0;
    for (int size = 0; size < rules->size_count; size++)
        fleet = fleet * (uint32_t)(rules->ships_of[size] + 1) + cover->left[size];
    /* A cover is mostly of the same group as the one before it. */
    int group = proposal->covers.size ? proposal->group_of[proposal->covers.size - 1] : 0;
    if (group < proposal->group_count && proposal->groups[group].fleet != fleet)
        for (group = 0; group < proposal->group_count && proposal->groups[group].fleet != fleet;)
            group++;
    if (group == MAX_GROUPS || !pool_add(&proposal->covers, cover))
        return false;
    if (group == proposal->group_count) {
        proposal->groups[proposal->group_count++].cover_count = 0;
        proposal->groups[group].fleet = fleet;
        memcpy(proposal->groups[group].left, cover->left, sizeof cover->left);
    }
    proposal->groups[group].cover_count++;
    proposal->group_of[proposal->covers.size - 1] = (uint8_t)group;
    return true;
}

/* Lists the covers of as many open hits as the limits allow, and writes those hits. */
static bool list_covers(Proposal *proposal, const Position *position, Bitboard *listed) {
    bool large = is_large_fleet(position->rules);
    *listed = position_open_hits(position);
    for (;;) {
        proposal->covers.size = proposal->group_count = 0;
        Search search = {position->rules, large ? LARGE_COVER_BUDGET : COVER_BUDGET, list_cover,
                         proposal};
        if (search_covers(&search, &position->known, *listed))
            return true;
        if (large)
            return false;
        for (int drop = (bb_count(*listed) + 3) / 4; drop > 0; drop--)
            bb_pop(listed);
    }
}

/* A free ship lies on no listed hit, or its layout would belong to another cover. */
static void list_choices(Proposal *proposal, const Position *position, Bitboard listed_hits) {
    const Rules *rules = position->rules;
    for (int size = 0; size < rules->size_count; size++) {
        PlacementSet set = position->known.candidates[size];
        for (Bitboard hits = listed_hits; bb_any(hits);)
            set = pset_without(set, placements_through(rules, bb_pop(&hits))[size]);
        proposal->choices[size] = pset_list(set, size, proposal->placements[size]);
    }
}

bool proposal_weigh(Proposal *proposal, const Position *position) {
    Bitboard listed_hits;
    if (!list_covers(proposal, position, &listed_hits))
        return false;
    proposal->unlisted_hits = position_open_hits(position) & ~listed_hits;
    list_choices(proposal, position, listed_hits);

    proposal->unlocated = position->rules->ship_count - position->known.placed;
    proposal->weight = 0;
    for (int i = 0; i < proposal->group_count; i++) {
        CoverGroup *group = &proposal->groups[i];
        group->weight = group->cover_count;
        for (int size = 0; size < position->rules->size_count; size++)
            group->weight =
                times_arrangements(group->weight, proposal->choices[size], group->left[size]);
        proposal->weight += group->weight;
    }
    return true;
}

/* Fewest choices first, so that doomed attempts end early. */
static void order_sizes(const Proposal *proposal, int size_count, int *order) {
    for (int size = 0; size < size_count; size++) {
        int slot = size;
        for (; slot > 0 && proposal->choices[order[slot - 1]] > proposal->choices[size]; slot--)
            order[slot] = order[slot - 1];
        order[slot] = size;
    }
}

/* Lists the covers group by group. */
static void sort_covers(const Proposal *proposal, uint16_t *sorted) {
    int next[MAX_GROUPS];
    for (int group = 0, start = 0; group < proposal->group_count; group++)
        next[group] = start, start += proposal->groups[group].cover_count;
    for (int cover = 0; cover < proposal->covers.size; cover++)
        sorted[next[proposal->group_of[cover]]++] = (uint16_t)cover;
}

void proposal_shuffle(Proposal *proposal, Rng *rng) {
    const Rules *rules = proposal->covers.rules;
    proposal->table.used = 0;
    ShuffledList lists[MAX_SIZES] = {{0}};
    int order[MAX_SIZES];
    order_sizes(proposal, rules->size_count, order);
    for (int size = 0; size < rules->size_count; size++)
        if (proposal->choices[size])
            lists[size] = batch_add_ships(&proposal->table, rules, proposal->placements[size],
                                          proposal->choices[size], rng);

    uint16_t sorted[MAX_COVERS], *covers = sorted;
    sort_covers(proposal, sorted);
    for (CoverGroup *group = proposal->groups; group < proposal->groups + proposal->group_count;
         group++) {
        BatchSpec *spec = &group->spec;
        *spec = (BatchSpec){.covers = &proposal->covers, .must_cover = proposal->unlisted_hits};
        for (const int *size = order; size < order + rules->size_count; size++)
            for (int twin = 0; twin < group->left[*size]; twin++)
                spec->ship_lists[spec->ship_count++] = lists[*size];
        spec->covering_count = proposal->unlocated - spec->ship_count;
        spec->cover_list =
            batch_add_covers(&proposal->table, spec, covers, group->cover_count, rng);
        covers += group->cover_count;
    }
}

void proposal_attempt(const Proposal *proposal, int attempts, Rng *rng, Pool *pool) {
    assert(proposal->weight > 0);
    /* Systematic sampling: one random offset rounds every group's share without bias. */
    double offset = rng_fraction(rng), weight_so_far = 0;
    int made = 0;
    for (int i = 0; i < proposal->group_count; i++) {
        weight_so_far += proposal->groups[i].weight;
        int due = (int)(weight_so_far / proposal->weight * attempts + offset);
        int share = (due < attempts ? due : attempts) - made;
        batch_draw(&proposal->table, &proposal->groups[i].spec, share, rng, pool);
        made += share;
    }
}
