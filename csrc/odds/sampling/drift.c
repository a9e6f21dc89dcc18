#include "odds/sampling/drift.h"

#include "game/tally.h"

enum { ABREAST_WALKERS = 4 };

/* A step hops every ship and tries this many trades. */
enum { TRADES_A_STEP = 3 };

/* Only the slower chain can share the hits out in another way. It moves several ships in one of
 * this many steps, and once more for every two open hits that may belong to several ships. */
enum { REGROWING_ODDS = 12 };

static void list_kin(Drift *drift, int size, int *count) {
    const Position *position = drift->position;
    const Rules *rules = position->rules;
    memset(drift->kin_of + size * MAX_BOWS, 0, MAX_BOWS * sizeof *drift->kin_of);
    Bows free = drift->kin[*count] = position_free_candidates(position, size);
    Placement ships[MAX_BOWS];
    for (int i = bows_list(free, size, ships); i-- > 0;)
        drift->kin_of[ships[i]] = (uint16_t)*count;
    ++*count;
    Bows damaged = bows_without(position->known.candidates[size], free);
    for (int i = bows_list(damaged, size, ships); i-- > 0; ++*count) {
        /* Those on further hits will clash with the ships that lie there. */
        Bows kin = damaged;
        for (Bitboard hits = rules->cells[ships[i]] & position->hits; bb_any(hits);)
            kin = bows_and(kin, bows_through(rules, bb_pop(&hits))[size]);
        drift->kin[drift->kin_of[ships[i]] = (uint16_t)*count] = kin;
    }
}

void drift_init(Drift *drift, const Position *position) {
    const Rules *rules = position->rules;
    const Partial *known = &position->known;
    drift->position = position;
    drift->count = drift->trade_count = 0;
    drift->regrowing = 1 + (rules->apart && rules->sunk != SUNK_SILENT
                                ? 0
                                : bb_count(position_open_hits(position)) / 2);
    for (int size = 0, kin_count = 1, longer = 0, first = 0; size < rules->size_count; size++) {
        list_kin(drift, size, &kin_count);
        drift->first_of[size] = (uint8_t)drift->count;
        if (!known->left[size])
            continue;
        longer = first, first = drift->count;
        for (int twin = 0; twin < known->left[size]; twin++, drift->count++) {
            for (int other = longer; other < first; other++)
                drift->trades[drift->trade_count++] =
                    (Trade){(uint8_t)other, (uint8_t)drift->count};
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

/* A located ship is no candidate, and goes to the spare place. */
ALWAYS_INLINE void pick_up(const Drift *drift, const Placement *layout, int ships, Walker *walker) {
    uint8_t next[MAX_SIZES];
    memcpy(next, drift->first_of, sizeof next);
    for (int i = 0; i < ships; i++) {
        Placement ship = layout[i];
        bool moving = drift->kin_of[ship] != 0;
        walker->ships[moving ? next[placement_size(ship)] : MAX_SHIPS] = ship;
        next[placement_size(ship)] += moving;
    }
}

ALWAYS_INLINE void put_down(const Drift *drift, const Walker *walker, Pool *pool, int index) {
    const Partial *known = &drift->position->known;
    Placement *ships = pool_ships(pool, index);
    copy_blocks((ShipBlock *)ships, walker->blocks, pool->blocks);
    for (int i = 0, placed = known->placed, count = drift->count; i < placed; i++)
        ships[count + i] = known->ships[i];
    pool->cells[index] = walker->cells;
}

/* Here no choice is likelier than another by as much as a part in ten million. */
ALWAYS_INLINE uint32_t pick_of(uint32_t bits, uint32_t count) {
    return (uint32_t)((uint64_t)bits * count >> 32);
}

/* Each ship hops once. The order is drawn, because which twin comes first in a layout may depend on
 * where they lie. */
static void hop_all(const Drift *drift, Walker *walkers, Rng *rng) {
    const Rules *rules = drift->position->rules;
    const Bitboard *cells = rules->cells;
    size_t rows[MAX_SHIPS][ABREAST_WALKERS], row = (size_t)rules->size_count * sizeof(Bows);
    int count = drift->count;
    for (int ship = 0; ship < count; ship++)
        for (int i = 0; i < ABREAST_WALKERS; i++)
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
        Bows rooms[ABREAST_WALKERS];
        for (int i = 0; i < ABREAST_WALKERS; i++)
            rows[moved][i] = rows[0][i];
        Bows blocked[ABREAST_WALKERS] = {NO_BOWS, NO_BOWS, NO_BOWS, NO_BOWS};
        for (int other = 1; other < count; other++)
            for (int i = 0; i < ABREAST_WALKERS; i++)
                blocked[i] = bows_or(blocked[i], *(const Bows *)(clashing + rows[other][i]));
        for (int i = 0; i < ABREAST_WALKERS; i++)
            rooms[i] = bows_without(drift->kin[drift->kin_of[walkers[i].ships[moved]]], blocked[i]);
        uint64_t bits = 0;
#pragma GCC unroll 4
        for (int i = 0; i < ABREAST_WALKERS; i++) {
            bits = i % 2 ? bits >> 32 : rng_next(rng);
            Tally tally;
            tally_bows(&rooms[i], &tally);
            size_t ship =
                (size_t)size * MAX_BOWS + tally_nth(&tally, pick_of((uint32_t)bits, tally.count));
            walkers[i].ships[moved] = (Placement)ship;
            rows[moved][i] = ship * row;
        }
    }
    for (int i = 0; i < ABREAST_WALKERS; i++) {
        Bitboard all = drift->position->known.cells;
        for (int ship = 0; ship < count; ship++)
            all |= cells[walkers[i].ships[ship]];
        walkers[i].cells = all;
    }
}

/* The move that undoes a trade draws the same two offsets the other way round. */
static void trade(const Drift *drift, Walker *walkers, Trade pair, uint64_t bits) {
    const Rules *rules = drift->position->rules;
    const Bitboard *cells = rules->cells, *halo = rules->halo, hits = drift->position->hits;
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
    for (Walker *walker = walkers; walker < walkers + ABREAST_WALKERS; walker++) {
        Placement longer = walker->ships[pair.longer], shorter = walker->ships[pair.shorter];
        Direction was = placement_direction(shorter);
        int on_board = placement_bow(shorter) >= back[was];
        Placement grown = (Placement)(shorter + grow[was] - (back[was] & -on_board));
        Placement shrunk = (Placement)(longer + shrink[placement_direction(longer)]);
        Bitboard others = walker->cells ^ cells[longer] ^ cells[shorter] ^ cells[shrunk];
        Bitboard all = others | cells[grown];
        int64_t done =
            -(int64_t)(on_board & (drift->kin_of[grown] != 0) & (drift->kin_of[shrunk] != 0) &
                       !bb_any((others & halo[grown]) | (hits & ~all)));
        walker->ships[pair.longer] ^= (Placement)((longer ^ grown) & done);
        walker->ships[pair.shorter] ^= (Placement)((shorter ^ shrunk) & done);
        walker->cells ^= (walker->cells ^ all) & (uint64_t)done;
    }
}

static void regrow(const Drift *drift, Walker *walker, int moves, Rng *rng) {
    Chain chain = {.position = drift->position, .count = drift->count};
    memcpy(chain.ships, walker->ships, sizeof chain.ships);
    chain_run(&chain, moves, 2, rng);
    pick_up(drift, chain.ships, chain.count, walker);
}

static void step(const Drift *drift, Walker *walkers, Rng *stream) {
    /* By lot, since a fixed rhythm could pass the same layouts by every time. */
    int moves = (drift->regrowing + rng_below(stream, REGROWING_ODDS)) / REGROWING_ODDS;
    for (int i = 0; i < ABREAST_WALKERS && moves > 0; i++)
        regrow(drift, &walkers[i], moves, stream);
    Rng rng = *stream;
    hop_all(drift, walkers, &rng);
    for (int i = 0; i < TRADES_A_STEP && drift->trade_count; i++) {
        uint64_t bits = rng_next(&rng);
        trade(drift, walkers,
              drift->trades[pick_of((uint32_t)bits << 1, (uint32_t)drift->trade_count)], bits);
    }
    *stream = rng;
}

/* Moves on the `count` layouts at `from`, and puts them from `to` on. */
static void walk(const Drift *drift, Pool *pool, const int *from, int to, int count, int steps,
                 Rng *rng) {
    Walker walkers[ABREAST_WALKERS] = {{.cells = {0}}};
    for (int i = 0; i < ABREAST_WALKERS; i++) {
        int index = from[i < count ? i : 0];
        pick_up(drift, pool_ships(pool, index), pool->rules->ship_count, &walkers[i]);
    }
    while (steps-- > 0)
        step(drift, walkers, rng);
    for (int i = 0; i < count; i++)
        put_down(drift, &walkers[i], pool, to + i);
}

/* Walks `count` layouts, evenly spaced among the `starts` from `first` on. */
static void walk_evenly(const Drift *drift, Pool *pool, int first, int starts, int to, int count,
                        int steps, Rng *rng) {
    double spacing = (double)starts / count, offset = rng_below(rng, 1 << 20) * 0x1p-20;
    for (int done = 0; done < count; done += ABREAST_WALKERS) {
        int from[ABREAST_WALKERS],
            abreast = count - done < ABREAST_WALKERS ? count - done : ABREAST_WALKERS;
        for (int i = 0; i < abreast; i++)
            from[i] = first + (int)((done + i + offset) * spacing);
        walk(drift, pool, from, to + done, abreast, steps, rng);
    }
}

void drift_extend(const Drift *drift, Pool *pool, int size, Rng *rng) {
    for (int starts = pool->size, count; pool->size < size; pool->size += count) {
        count = size - pool->size < starts ? size - pool->size : starts;
        walk_evenly(drift, pool, pool->size - starts, starts, pool->size, count, 1, rng);
    }
}

void drift_on(const Drift *drift, Pool *pool, int steps, Rng *rng) {
    if (pool->size > 0)
        walk_evenly(drift, pool, 0, pool->size, 0, pool->size, steps, rng);
}
