#include "odds/sampling/mcmc.h"

#include "game/rank_select.h"

enum { WALKERS = 4 };

/* A step is one Gibbs sweep and this many attempts at a swap. */
enum { SWAPS_A_STEP = 3 };

/* Only a CBMC move can share the hits out among the ships in another way. One is made in every
 * REGROWING_ODDS steps, and one more for every five open hits that may belong to several ships. */
enum { REGROWING_ODDS = 12 };

static void list_classes(Mcmc *mcmc, int size, int *count) {
    const Position *position = mcmc->position;
    const Rules *rules = position->rules;
    memset(mcmc->class_of + size * MAX_PER_SIZE, 0, MAX_PER_SIZE * sizeof *mcmc->class_of);
    PlacementSet free = mcmc->classes[*count] = position_free_candidates(position, size);
    Placement ships[MAX_PER_SIZE];
    for (int i = pset_list(free, size, ships); i-- > 0;)
        mcmc->class_of[ships[i]] = (uint16_t)*count;
    ++*count;
    PlacementSet damaged = pset_without(position->known.candidates[size], free);
    for (int i = pset_list(damaged, size, ships); i-- > 0; ++*count) {
        /* Those on further hits will clash with the ships that lie there. */
        PlacementSet classes = damaged;
        for (Bitboard hits = rules->cells[ships[i]] & position->hits; bb_any(hits);)
            classes = pset_and(classes, placements_through(rules, bb_pop(&hits))[size]);
        mcmc->classes[mcmc->class_of[ships[i]] = (uint16_t)*count] = classes;
    }
}

void mcmc_init(Mcmc *mcmc, const Position *position) {
    const Rules *rules = position->rules;
    const Partial *known = &position->known;
    mcmc->position = position;
    mcmc->count = mcmc->swap_count = 0;
    mcmc->regrowing = 1 + shared_hits(position) / 5;
    for (int size = 0, class_count = 1, longer = 0, first = 0; size < rules->size_count; size++) {
        list_classes(mcmc, size, &class_count);
        mcmc->first_of[size] = (uint8_t)mcmc->count;
        if (!known->left[size])
            continue;
        longer = first, first = mcmc->count;
        for (int twin = 0; twin < known->left[size]; twin++, mcmc->count++) {
            mcmc->size_of[mcmc->count] = (uint8_t)size;
            for (int other = longer; other < first; other++)
                mcmc->swaps[mcmc->swap_count++] = (Swap){(uint8_t)other, (uint8_t)mcmc->count};
        }
    }
}

typedef struct {
    Bitboard cells; /* of the whole fleet */
    union {
        Placement ships[MAX_SHIPS + 1];
        ShipBlock blocks[MOST_BLOCKS];
    };
} Walker;

/* A located ship is no candidate, and goes to the spare last slot. */
ALWAYS_INLINE void load_walker(const Mcmc *mcmc, const Placement *layout, int ships,
                               Walker *walker) {
    uint8_t next[MAX_SIZES];
    memcpy(next, mcmc->first_of, sizeof next);
    for (int i = 0; i < ships; i++) {
        Placement ship = layout[i];
        bool moving = mcmc->class_of[ship] != 0;
        walker->ships[moving ? next[placement_size(ship)] : MAX_SHIPS] = ship;
        next[placement_size(ship)] += moving;
    }
}

/* Whether a layout starts with the ships of a walker, as those that were stored from one do. */
ALWAYS_INLINE bool is_in_order(const Mcmc *mcmc, const Placement *layout) {
    bool in_order = true;
    for (int i = 0; i < mcmc->count; i++)
        in_order &=
            (placement_size(layout[i]) == mcmc->size_of[i]) & (mcmc->class_of[layout[i]] != 0);
    return in_order;
}

ALWAYS_INLINE void store_walker(const Mcmc *mcmc, const Walker *walker, Pool *pool, int index) {
    const Partial *known = &mcmc->position->known;
    Placement *ships = pool_ships(pool, index);
    copy_blocks((ShipBlock *)ships, walker->blocks, pool->blocks);
    for (int i = 0, placed = known->placed, count = mcmc->count; i < placed; i++)
        ships[count + i] = known->ships[i];
    pool->cells[index] = walker->cells;
}

/* Uniform below `count`, with a bias of less than one part in ten million. */
ALWAYS_INLINE uint32_t pick_of(uint32_t bits, uint32_t count) {
    return (uint32_t)((uint64_t)bits * count >> 32);
}

/* Redraws each ship once. The order is random, because which twin comes first in a layout may
 * depend on where they lie. */
static void gibbs_sweep(const Mcmc *mcmc, Walker *walkers, Rng *rng) {
    const Rules *rules = mcmc->position->rules;
    const Bitboard *cells = rules->cells;
    size_t rows[MAX_SHIPS][WALKERS], row = (size_t)rules->size_count * sizeof(PlacementSet);
    int count = mcmc->count;
    for (int ship = 0; ship < count; ship++)
        for (int i = 0; i < WALKERS; i++)
            rows[ship][i] = walkers[i].ships[ship] * row;
    uint8_t order[MAX_SHIPS] = {0};
    for (int ship = 1; ship < count; ship++) {
        uint32_t other = pick_of((uint32_t)(rng_next(rng) >> 32), (uint32_t)ship + 1);
        order[ship] = order[other], order[other] = (uint8_t)ship;
    }
    for (int turn = 0; turn < count; turn++) {
        int moved = order[turn];
        int size = placement_size(walkers->ships[moved]);
        const char *clashing = (const char *)(rules->clashing + size);
        PlacementSet rooms[WALKERS];
        for (int i = 0; i < WALKERS; i++)
            rows[moved][i] = rows[0][i];
        PlacementSet blocked[WALKERS] = {EMPTY_SET, EMPTY_SET, EMPTY_SET, EMPTY_SET};
        for (int other = 1; other < count; other++)
            for (int i = 0; i < WALKERS; i++)
                blocked[i] =
                    pset_or(blocked[i], *(const PlacementSet *)(clashing + rows[other][i]));
        for (int i = 0; i < WALKERS; i++)
            rooms[i] =
                pset_without(mcmc->classes[mcmc->class_of[walkers[i].ships[moved]]], blocked[i]);
        uint64_t bits = 0;
#pragma GCC unroll 4
        for (int i = 0; i < WALKERS; i++) {
            bits = i % 2 ? bits >> 32 : rng_next(rng);
            RankIndex ranks;
            rank_index_init(&rooms[i], &ranks);
            size_t ship = (size_t)size * MAX_PER_SIZE +
                          rank_select(&ranks, pick_of((uint32_t)bits, ranks.count));
            walkers[i].ships[moved] = (Placement)ship;
            rows[moved][i] = ship * row;
        }
    }
    for (int i = 0; i < WALKERS; i++) {
        Bitboard all = mcmc->position->known.cells;
        for (int ship = 0; ship < count; ship++)
            all |= cells[walkers[i].ships[ship]];
        walkers[i].cells = all;
    }
}

/* The proposal is symmetric: the reverse swap draws the same two offsets the other way round. */
static void swap_lengths(const Mcmc *mcmc, Walker *walkers, Swap pair, uint64_t bits) {
    const Rules *rules = mcmc->position->rules;
    const Bitboard *cells = rules->cells, *halo = rules->halo, hits = mcmc->position->hits;
    int long_size = placement_size(walkers->ships[pair.longer]);
    int short_size = placement_size(walkers->ships[pair.shorter]);
    uint32_t offsets = (uint32_t)(rules->length[long_size] - rules->length[short_size] + 1);
    uint32_t shrinking = (uint32_t)((bits >> 48) * offsets >> 16);
    uint32_t growing = (uint32_t)((bits >> 32 & 0xFFFF) * offsets >> 16);
    /* By direction, from a ship's number to the new one's. A ship of one cell only lies across. */
    bool single = rules->length[short_size] == 1, turning = single && bits >> 31 & 1;
    int shrink[DIRECTIONS], grow[DIRECTIONS], back[DIRECTIONS];
    for (Direction was = ACROSS; was < DIRECTIONS; was++) {
        Direction way = turning ? DOWN : was;
        shrink[was] = placement_at(short_size, single ? ACROSS : was, 0) -
                      placement_at(long_size, was, 0) + (int)shrinking * rules->step[was];
        back[was] = (int)growing * rules->step[way];
        grow[was] = placement_at(long_size, way, 0) - placement_at(short_size, was, 0);
    }
    for (Walker *walker = walkers; walker < walkers + WALKERS; walker++) {
        Placement longer = walker->ships[pair.longer], shorter = walker->ships[pair.shorter];
        Direction was = placement_direction(shorter);
        int on_board = placement_bow(shorter) >= back[was];
        Placement grown = (Placement)(shorter + grow[was] - (back[was] & -on_board));
        Placement shrunk = (Placement)(longer + shrink[placement_direction(longer)]);
        Bitboard others = walker->cells ^ cells[longer] ^ cells[shorter] ^ cells[shrunk];
        Bitboard all = others | cells[grown];
        int64_t done =
            -(int64_t)(on_board & (mcmc->class_of[grown] != 0) & (mcmc->class_of[shrunk] != 0) &
                       !bb_any((others & halo[grown]) | (hits & ~all)));
        walker->ships[pair.longer] ^= (Placement)((longer ^ grown) & done);
        walker->ships[pair.shorter] ^= (Placement)((shorter ^ shrunk) & done);
        walker->cells ^= (walker->cells ^ all) & (uint64_t)done;
    }
}

static void regrow(const Mcmc *mcmc, Walker *walker, int moves, Rng *rng) {
    Cbmc chain = {.position = mcmc->position, .count = mcmc->count};
    memcpy(chain.ships, walker->ships, sizeof chain.ships);
    cbmc_run(&chain, moves, 2, rng);
    load_walker(mcmc, chain.ships, chain.count, walker);
}

static void step(const Mcmc *mcmc, Walker *walkers, Rng *stream) {
    /* At random, since a fixed period could skip the same layouts every time. */
    int moves = (mcmc->regrowing + rng_below(stream, REGROWING_ODDS)) / REGROWING_ODDS;
    for (int i = 0; i < WALKERS && moves > 0; i++)
        regrow(mcmc, &walkers[i], moves, stream);
    Rng rng = *stream;
    gibbs_sweep(mcmc, walkers, &rng);
    for (int i = 0; i < SWAPS_A_STEP && mcmc->swap_count; i++) {
        uint64_t bits = rng_next(&rng);
        swap_lengths(mcmc, walkers,
                     mcmc->swaps[pick_of((uint32_t)bits << 1, (uint32_t)mcmc->swap_count)], bits);
    }
    *stream = rng;
}

/* Advances the `count` layouts that `from` indexes, and stores them from index `to` on. */
static void walk(const Mcmc *mcmc, Pool *pool, const int *from, int to, int count, int steps,
                 Rng *rng) {
    Walker walkers[WALKERS] = {{.cells = {0}}};
    for (int i = 0; i < WALKERS; i++) {
        int index = from[i < count ? i : 0];
        const Placement *layout = pool_ships(pool, index);
        if (is_in_order(mcmc, layout))
            copy_blocks(walkers[i].blocks, (const ShipBlock *)layout, pool->blocks);
        else
            load_walker(mcmc, layout, pool->rules->ship_count, &walkers[i]);
    }
    while (steps-- > 0)
        step(mcmc, walkers, rng);
    for (int i = 0; i < count; i++)
        store_walker(mcmc, &walkers[i], pool, to + i);
}

/* Walks `count` layouts, evenly spaced among the `starts` from `first` on. */
static void walk_evenly(const Mcmc *mcmc, Pool *pool, int first, int starts, int to, int count,
                        int steps, Rng *rng) {
    double spacing = (double)starts / count, offset = rng_below(rng, 1 << 20) * 0x1p-20;
    for (int done = 0; done < count; done += WALKERS) {
        int from[WALKERS], walking = count - done < WALKERS ? count - done : WALKERS;
        for (int i = 0; i < walking; i++)
            from[i] = first + (int)((done + i + offset) * spacing);
        walk(mcmc, pool, from, to + done, walking, steps, rng);
    }
}

void mcmc_extend(const Mcmc *mcmc, Pool *pool, int size, Rng *rng) {
    for (int starts = pool->size, count; pool->size < size; pool->size += count) {
        count = size - pool->size < starts ? size - pool->size : starts;
        walk_evenly(mcmc, pool, pool->size - starts, starts, pool->size, count, 1, rng);
    }
}

void mcmc_advance(const Mcmc *mcmc, Pool *pool, int steps, Rng *rng) {
    if (pool->size > 0)
        walk_evenly(mcmc, pool, 0, pool->size, 0, pool->size, steps, rng);
}
