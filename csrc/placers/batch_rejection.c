#include "placers/batch_rejection.h"

#include "base/memory.h"
#include "game/rank_select.h"

enum { BATCH_GAMES = 128 };

typedef struct {
    PlacementSet room; /* for the ship being placed */
    Rng rng;
    int rank, game;
    const PlacementSet *clashing[MAX_SHIPS]; /* the table rows of the ships placed */
} PendingGame;

Prefix *prefixes_create(const Rejection *rejection) {
    const Rules *rules = rejection->rules;
    int second = rules->size_of_ship[1], third = rules->size_of_ship[2],
        bound = rejection->most_room[1];
    Prefix *prefixes = allocate((size_t)(rejection->choices[0] * bound) * sizeof *prefixes);
    for (int first = 0; prefixes && first < rejection->choices[0]; first++) {
        Placement ships[2] = {rejection->placements[0][first]}, room[MAX_PER_SIZE];
        int free = pset_list(pset_clear_of(rules, rules->on_board[second], second, ships, 1),
                             second, room);
        for (int rank = 0; rank < bound; rank++) {
            Prefix *prefix = &prefixes[first * bound + rank];
            *prefix = (Prefix){NO_PLACEMENT, 0};
            if (rank >= free)
                continue;
            prefix->second = ships[1] = room[rank];
            prefix->room =
                (uint16_t)pset_count(pset_clear_of(rules, rules->on_board[third], third, ships, 2));
        }
    }
    return prefixes;
}

ALWAYS_INLINE void look_for_room(const Rules *rules, PendingGame *pending, int ship, int size) {
    PlacementSet blocked = pending->clashing[0][size];
    for (int earlier = 1; earlier < ship; earlier++)
        blocked = pset_or(blocked, pending->clashing[earlier][size]);
    pending->room = pset_without(rules->on_board[size], blocked);
}

/* Begins an attempt for each game, and lists those whose third ship finds room. */
static int start_attempts(const Rejection *rejection, const Prefix *prefixes, PendingGame *batch,
                          int count, PendingGame **going) {
    const Rules *rules = rejection->rules;
    const int bound[] = {rejection->most_room[0], rejection->most_room[1], rejection->most_room[2]};
    /* The third rank is always drawn, and the stream is rewound if the second was rejected. */
    uint32_t places[BATCH_GAMES], firsts[BATCH_GAMES], drawn[BATCH_GAMES], left = 0;
    uint64_t after_two[BATCH_GAMES];
    for (int i = 0; i < count; i++) {
        Rng rng = batch[i].rng;
        firsts[i] = (uint32_t)rng_below(&rng, bound[0]);
        places[i] = firsts[i] * (uint32_t)bound[1] + (uint32_t)rng_below(&rng, bound[1]);
        after_two[i] = rng.state;
        batch[i].rank = rng_below(&rng, bound[2]);
        batch[i].rng = rng;
    }
    for (int i = 0; i < count; i++) {
        Prefix prefix = prefixes[places[i]];
        uint64_t rejected = -(uint64_t)(prefix.second == NO_PLACEMENT);
        batch[i].rng.state ^= (batch[i].rng.state ^ after_two[i]) & rejected;
        going[left] = &batch[i], drawn[left] = firsts[i] << 16 | prefix.second;
        left += batch[i].rank < prefix.room;
    }
    int size = rules->size_of_ship[2];
    for (uint32_t i = 0; i < left; i++) {
        going[i]->clashing[0] =
            placements_clashing(rules, rejection->placements[0][drawn[i] >> 16]);
        going[i]->clashing[1] = placements_clashing(rules, (Placement)drawn[i]);
        look_for_room(rules, going[i], 2, size);
    }
    return (int)left;
}

/* Each game places the ship before `ship` and draws this one's rank. Returns how many go on. */
ALWAYS_INLINE int go_on(const Rejection *rejection, PendingGame **going, int count, int ship) {
    const Rules *rules = rejection->rules;
    int last_size = rules->size_of_ship[ship - 1], size = rules->size_of_ship[ship],
        bound = rejection->most_room[ship];
    const PlacementSet *rows = placements_clashing(rules, placement_at(last_size, ACROSS, 0));
    size_t row = (size_t)rules->size_count;
    for (int i = 0; i < count; i++) {
        PendingGame *pending = going[i];
        RankIndex ranks;
        rank_index_init(&pending->room, &ranks);
        pending->clashing[ship - 1] = rows + row * rank_select(&ranks, (uint32_t)pending->rank);
        look_for_room(rules, pending, ship, size);
    }
    int left = 0;
    for (int i = 0; i < count; i++) {
        PendingGame *pending = going[left] = going[i];
        RankIndex ranks;
        rank_index_init(&pending->room, &ranks);
        left += (pending->rank = rng_below(&pending->rng, bound)) < (int)ranks.count;
    }
    return left;
}

static Layout finished_layout(const Rules *rules, const PendingGame *pending) {
    Layout layout = {{0}};
    int last = rules->ship_count - 1;
    for (int ship = 0; ship < last; ship++)
        layout.ships[ship] =
            (Placement)((pending->clashing[ship] - rules->clashing) / rules->size_count);
    layout.ships[last] = pset_nth(pending->room, rules->size_count - 1, pending->rank);
    return layout;
}

void batch_rejection_deal(const Rejection *rejection, const Prefix *prefixes, uint64_t seed,
                          uint64_t first, int count, Layout *layouts) {
    const Rules *rules = rejection->rules;
    _Alignas(CACHE_LINE) PendingGame batch[BATCH_GAMES];
    PendingGame *going[BATCH_GAMES];
    for (int begun = 0, busy = 0; begun < count || busy > 0;) {
        for (; busy < BATCH_GAMES && begun < count; busy++, begun++)
            batch[busy].rng = rng_for(seed, STREAM_LAYOUT, first + (uint64_t)begun),
            batch[busy].game = begun;
        int left = start_attempts(rejection, prefixes, batch, busy, going);
        for (int ship = PREFIX_SHIPS; ship < rules->ship_count && left > 0; ship++)
            left = ship == 3   ? go_on(rejection, going, left, 3)
                   : ship == 4 ? go_on(rejection, going, left, 4)
                               : go_on(rejection, going, left, ship);
        while (left-- > 0) {
            layouts[going[left]->game] = finished_layout(rules, going[left]);
            *going[left] = batch[--busy];
        }
    }
}
