#include "odds/proposal.h"

#include "odds/search.h"

enum { COVER_BUDGET = 8 * MAX_COVERS };

bool proposal_init(Proposal *proposal, const Rules *rules) {
    return pool_init(&proposal->covers, rules, MAX_COVERS);
}

void proposal_free(Proposal *proposal) { pool_free(&proposal->covers); }

static bool list_cover(Search *search, const Partial *cover) {
    Proposal *proposal = search->context;
    size_t sizes = (size_t)search->rules->size_count;
    int group = 0;
    while (group < proposal->group_count &&
           memcmp(proposal->groups[group].left, cover->left, sizes))
        group++;
    if (group == MAX_GROUPS || !pool_add(&proposal->covers, cover))
        return false;
    if (group == proposal->group_count) {
        proposal->groups[proposal->group_count++].cover_count = 0;
        memcpy(proposal->groups[group].left, cover->left, sizes);
    }
    proposal->groups[group].cover_count++;
    proposal->group_of[proposal->covers.size - 1] = (uint8_t)group;
    return true;
}

/* Lists the covers of as many open hits as the limits allow, and returns those hits. */
static Bitboard list_covers(Proposal *proposal, const Position *position) {
    Bitboard hits = position_open_hits(position);
    for (;;) {
        proposal->covers.size = proposal->group_count = 0;
        Search search = {position->rules, COVER_BUDGET, list_cover, proposal};
        if (search_covers(&search, &position->known, hits))
            return hits;
        for (int drop = (bb_count(hits) + 3) / 4; drop > 0; drop--)
            bb_pop(&hits);
    }
}

/* A free ship lies on no listed hit, or its layout would belong to another cover. */
static void list_choices(Proposal *proposal, const Position *position, Bitboard listed_hits) {
    const Rules *rules = position->rules;
    for (int size = 0; size < rules->size_count; size++) {
        Bows bows = position->known.candidates[size];
        for (Bitboard hits = listed_hits; bb_any(hits);)
            bows = bows_without(bows, bows_through(rules, bb_pop(&hits))[size]);
        proposal->choices[size] = bows_list(bows, size, proposal->placements[size]);
    }
}

void proposal_weigh(Proposal *proposal, const Position *position) {
    Bitboard listed_hits = list_covers(proposal, position);
    proposal->unlisted_hits = position_open_hits(position) & ~listed_hits;
    list_choices(proposal, position, listed_hits);

    proposal->weight = 0;
    for (int i = 0; i < proposal->group_count; i++) {
        CoverGroup *group = &proposal->groups[i];
        /* Free twins are drawn in every order, so k of them reach each layout k! times. */
        group->weight = group->cover_count;
        for (int size = 0; size < position->rules->size_count; size++)
            for (int twin = 1; twin <= group->left[size]; twin++)
                group->weight = group->weight * proposal->choices[size] / twin;
        proposal->weight += group->weight;
    }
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

static Reel add_cover_reel(Proposal *proposal, int group, Rng *rng) {
    const Pool *covers = &proposal->covers;
    uint16_t members[MAX_COVERS];
    int count = 0;
    for (int cover = 0; cover < covers->size; cover++)
        if (proposal->group_of[cover] == group)
            members[count++] = (uint16_t)cover;
    /* A cover goes down first, so its halo is never read. */
    return strip_add_reel(&proposal->strip, members, count, covers->cells, covers->cells, rng);
}

void proposal_shuffle(Proposal *proposal, Rng *rng) {
    const Rules *rules = proposal->covers.rules;
    proposal->strip.used = 0;
    Reel reels[MAX_SIZES] = {{0}};
    int order[MAX_SIZES];
    order_sizes(proposal, rules->size_count, order);
    for (int size = 0; size < rules->size_count; size++)
        if (proposal->choices[size])
            reels[size] = strip_add_reel(&proposal->strip, proposal->placements[size],
                                         proposal->choices[size], rules->cells, rules->halo, rng);

    for (int i = 0; i < proposal->group_count; i++) {
        Spin *spin = &proposal->groups[i].spin;
        *spin = (Spin){.covers = &proposal->covers,
                       .cover_reel = add_cover_reel(proposal, i, rng),
                       .must_cover = proposal->unlisted_hits};
        for (int slot = 0; slot < rules->size_count; slot++)
            for (int twin = 0; twin < proposal->groups[i].left[order[slot]]; twin++)
                spin->ship_reels[spin->ship_count++] = reels[order[slot]];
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
        strip_spin(&proposal->strip, &proposal->groups[i].spin, share, rng, pool);
        made += share;
    }
}
