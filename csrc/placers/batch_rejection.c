#include "placers/batch_rejection.h"

#include "base/memory.h"
#include "base/rng_lanes.h"
#include "game/rank_select.h"

enum { BATCH_GAMES = 128 };

typedef struct {
    PlacementSet room; /* for the ship being placed */
    Rng *rng;
    int rank, game;
    const PlacementSet *clashing[MAX_SHIPS]; /* the table rows of the ships placed */
} PendingGame;

/* For each game, the ranks of an attempt's first ships, and its stream after each of them. */
typedef struct {
    _Alignas(CACHE_LINE) uint64_t ranks[PREFIX_SHIPS][BATCH_GAMES];
    Rng after[PREFIX_SHIPS][BATCH_GAMES];
} FirstDraws;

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

static void draw_first_ranks(const int *bounds, const Rng *streams, int count, FirstDraws *draws) {
    /* With only two lanes, vectors are the slower. */
    Words doubtful = {0};
    for (int i = 0; i < count && WORD_LANES > 2; i += WORD_LANES) {
        Words states = *(const Words *)&streams[i];
#pragma GCC unroll 3
        for (int ship = 0; ship < PREFIX_SHIPS; ship++) {
            *(Words *)&draws->ranks[ship][i] = rng_lanes_below(&states, bounds[ship], &doubtful);
            *(Words *)&draws->after[ship][i] = states;
        }
    }
    if (WORD_LANES > 2 && !words_any(doubtful))
        return;
    for (int i = 0; i < count; i++) {
        Rng rng = streams[i];
        for (int ship = 0; ship < PREFIX_SHIPS; ship++) {
            draws->ranks[ship][i] = (uint64_t)rng_below(&rng, bounds[ship]);
            draws->after[ship][i] = rng;
        }
    }
}

/* Begins an attempt for each game, and lists those whose third ship finds room. */
static int start_attempts(const Rejection *rejection, const Prefix *prefixes, PendingGame *batch,
                          Rng *streams, int count, PendingGame **going) {
    const Rules *rules = rejection->rules;
    uint64_t seconds = (uint64_t)rejection->most_room[1];
    FirstDraws draws;
    draw_first_ranks(rejection->most_room, streams, count, &draws);
    uint32_t drawn[BATCH_GAMES], left = 0;
    for (int i = 0; i < count; i++) {
        Prefix prefix = prefixes[draws.ranks[0][i] * seconds + draws.ranks[1][i]];
        /* The third rank was not to be drawn if the second was rejected. */
        streams[i] = draws.after[1 + (prefix.second != NO_PLACEMENT)][i];
        drawn[left] = (uint32_t)i << 16 | prefix.second;
        left += draws.ranks[2][i] < prefix.room;
    }
    int size = rules->size_of_ship[2];
    for (uint32_t i = 0; i < left; i++) {
        uint32_t slot = drawn[i] >> 16;
        going[i] = &batch[slot];
        going[i]->rank = (int)draws.ranks[2][slot];
        going[i]->clashing[0] =
            placements_clashing(rules, rejection->placements[0][draws.ranks[0][slot]]);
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
        left += (pending->rank = rng_below(pending->rng, bound)) < (int)ranks.count;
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
    _Alignas(CACHE_LINE) Rng streams[BATCH_GAMES];
    PendingGame *going[BATCH_GAMES];
    for (int i = 0; i < BATCH_GAMES; i++)
        *(batch[i].rng = &streams[i]) = rng_for(seed, STREAM_LAYOUT, first + (uint64_t)i);
    for (int begun = 0, busy = 0; begun < count || busy > 0;) {
        for (; busy < BATCH_GAMES && begun < count; busy++, begun++)
            streams[busy] = rng_for(seed, STREAM_LAYOUT, first + (uint64_t)begun),
            batch[busy].game = begun;
        int left = start_attempts(rejection, prefixes, batch, streams, busy, going);
        for (int ship = PREFIX_SHIPS; ship < rules->ship_count && left > 0; ship++)
            left = ship == 3   ? go_on(rejection, going, left, 3)
                   : ship == 4 ? go_on(rejection, going, left, 4)
                               : go_on(rejection, going, left, ship);
        while (left-- > 0) {
            layouts[going[left]->game] = finished_layout(rules, going[left]);
            *going[left]->rng = streams[--busy], going[left]->game = batch[busy].game;
        }
    }
}
