#include "placers/volleys.h"

#include <stdlib.h>

#include "game/rank_select.h"

enum { VOLLEY = 128 };

typedef struct {
    PlacementSet room; /* for the ship in hand */
    Rng rng;
    int lot, game;
    const PlacementSet *clashing[MAX_SHIPS]; /* the rows of the ships thrown */
} Thrower;

Opening *openings_create(const Throws *throws) {
    const Rules *rules = throws->rules;
    int second = rules->size_of_ship[1], third = rules->size_of_ship[2],
        lots = throws->most_room[1];
    Opening *openings = malloc((size_t)(throws->choices[0] * lots) * sizeof *openings);
    for (int first = 0; openings && first < throws->choices[0]; first++) {
        Placement ships[2] = {throws->placements[0][first]}, room[MAX_PER_SIZE];
        int free = pset_list(pset_clear_of(rules, rules->on_board[second], second, ships, 1),
                             second, room);
        for (int lot = 0; lot < lots; lot++) {
            Opening *opening = &openings[first * lots + lot];
            *opening = (Opening){NO_PLACEMENT, 0};
            if (lot >= free)
                continue;
            opening->second = ships[1] = room[lot];
            opening->room =
                (uint16_t)pset_count(pset_clear_of(rules, rules->on_board[third], third, ships, 2));
        }
    }
    return openings;
}

ALWAYS_INLINE void look_for_room(const Rules *rules, Thrower *thrower, int ship, int size) {
    PlacementSet blocked = thrower->clashing[0][size];
    for (int earlier = 1; earlier < ship; earlier++)
        blocked = pset_or(blocked, thrower->clashing[earlier][size]);
    thrower->room = pset_without(rules->on_board[size], blocked);
}

/* Begins a throw for each, and lists those whose third ship finds room. */
static int open_throws(const Throws *throws, const Opening *openings, Thrower *throwers, int count,
                       Thrower **going) {
    const Rules *rules = throws->rules;
    const int lots[] = {throws->most_room[0], throws->most_room[1], throws->most_room[2]};
    /* The third lot is drawn in any case, and put back if the second was a blank. */
    uint32_t places[VOLLEY], firsts[VOLLEY], drawn[VOLLEY], left = 0;
    uint64_t after_two[VOLLEY];
    for (int i = 0; i < count; i++) {
        Rng rng = throwers[i].rng;
        firsts[i] = (uint32_t)rng_below(&rng, lots[0]);
        places[i] = firsts[i] * (uint32_t)lots[1] + (uint32_t)rng_below(&rng, lots[1]);
        after_two[i] = rng.state;
        throwers[i].lot = rng_below(&rng, lots[2]);
        throwers[i].rng = rng;
    }
    for (int i = 0; i < count; i++) {
        Opening opening = openings[places[i]];
        uint64_t blank = -(uint64_t)(opening.second == NO_PLACEMENT);
        throwers[i].rng.state ^= (throwers[i].rng.state ^ after_two[i]) & blank;
        going[left] = &throwers[i], drawn[left] = firsts[i] << 16 | opening.second;
        left += throwers[i].lot < opening.room;
    }
    int size = rules->size_of_ship[2];
    for (uint32_t i = 0; i < left; i++) {
        going[i]->clashing[0] = placements_clashing(rules, throws->placements[0][drawn[i] >> 16]);
        going[i]->clashing[1] = placements_clashing(rules, (Placement)drawn[i]);
        look_for_room(rules, going[i], 2, size);
    }
    return (int)left;
}

/* Each puts down the ship before `ship` and draws for this one. Returns how many go on. */
ALWAYS_INLINE int go_on(const Throws *throws, Thrower **going, int count, int ship) {
    const Rules *rules = throws->rules;
    int last_size = rules->size_of_ship[ship - 1], size = rules->size_of_ship[ship],
        lots = throws->most_room[ship];
    const PlacementSet *rows = placements_clashing(rules, placement_at(last_size, ACROSS, 0));
    size_t row = (size_t)rules->size_count;
    for (int i = 0; i < count; i++) {
        Thrower *thrower = going[i];
        RankIndex ranks;
        rank_index_init(&thrower->room, &ranks);
        thrower->clashing[ship - 1] = rows + row * rank_select(&ranks, (uint32_t)thrower->lot);
        look_for_room(rules, thrower, ship, size);
    }
    int left = 0;
    for (int i = 0; i < count; i++) {
        Thrower *thrower = going[left] = going[i];
        RankIndex ranks;
        rank_index_init(&thrower->room, &ranks);
        left += (thrower->lot = rng_below(&thrower->rng, lots)) < (int)ranks.count;
    }
    return left;
}

static Layout layout_thrown(const Rules *rules, const Thrower *thrower) {
    Layout layout = {{0}};
    int last = rules->ship_count - 1;
    for (int ship = 0; ship < last; ship++)
        layout.ships[ship] =
            (Placement)((thrower->clashing[ship] - rules->clashing) / rules->size_count);
    layout.ships[last] = pset_nth(thrower->room, rules->size_count - 1, thrower->lot);
    return layout;
}

void throw_volleys(const Throws *throws, const Opening *openings, uint64_t seed, uint64_t first,
                   int count, Layout *layouts) {
    const Rules *rules = throws->rules;
    _Alignas(CACHE_LINE) Thrower throwers[VOLLEY];
    Thrower *going[VOLLEY];
    for (int begun = 0, busy = 0; begun < count || busy > 0;) {
        for (; busy < VOLLEY && begun < count; busy++, begun++)
            throwers[busy].rng = rng_for(seed, STREAM_LAYOUT, first + (uint64_t)begun),
            throwers[busy].game = begun;
        int left = open_throws(throws, openings, throwers, busy, going);
        for (int ship = OPENING_SHIPS; ship < rules->ship_count && left > 0; ship++)
            left = ship == 3   ? go_on(throws, going, left, 3)
                   : ship == 4 ? go_on(throws, going, left, 4)
                               : go_on(throws, going, left, ship);
        while (left-- > 0) {
            layouts[going[left]->game] = layout_thrown(rules, going[left]);
            *going[left] = throwers[--busy];
        }
    }
}
