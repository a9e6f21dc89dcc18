#include "odds/sampling/cbmc.h"

#include <string.h>

#include "game/layout.h"

void cbmc_start(Cbmc *chain, const Position *position, const Placement *layout) {
    chain->position = position;
    chain->count = 0;
    for (int i = 0; i < position->rules->ship_count; i++)
        if (!bb_any(position->rules->cells[layout[i]] & position->known.cells))
            chain->ships[chain->count++] = layout[i];
}

/* What the ships that stay leave to the lifted ones. */
typedef struct {
    PlacementSet room[MAX_SHIPS];
    Bitboard bare_hits;
} Gap;

ALWAYS_INLINE void find_gap(const Cbmc *chain, int lifted, Gap *gap) {
    const Position *position = chain->position;
    const Rules *rules = position->rules;
    for (int i = 0; i < lifted; i++) {
        int size = placement_size(chain->ships[i]);
        gap->room[i] = pset_clear_of(rules, position->known.candidates[size], size,
                                     chain->ships + lifted, chain->count - lifted);
    }
    gap->bare_hits = NO_CELLS;
    for (int i = 0; i < lifted; i++)
        gap->bare_hits |= rules->cells[chain->ships[i]] & position->hits;
}

/* Grows `count` ships into the gap, and returns the product of the choices at each step: zero at a
 * dead end. The ships keep their sizes. Without `rng`, it retraces where they lie already. */
ALWAYS_INLINE double grow(const Rules *rules, const Gap *gap, Placement *ships, int count,
                          Rng *rng) {
    PlacementSet room[MAX_SHIPS];
    for (int i = 0; i < count; i++)
        room[i] = gap->room[i];
    Bitboard bare = gap->bare_hits;
    double weight = 1;
    for (uint32_t pending = (1u << count) - 1; pending;) {
        int next = __builtin_ctz(pending), choices = 0;
        if (bb_any(bare)) {
            Cell hit = bb_first(bare);
            PlacementSet ways[MAX_SHIPS];
            int before[MAX_SHIPS];
            for (int i = 0; i < count; i++) {
                ways[i] =
                    pset_and(room[i], placements_through(rules, hit)[placement_size(ships[i])]);
                before[i] = choices;
                choices += pending >> i & 1 ? pset_count(ways[i]) : 0;
            }
            if (!choices)
                return 0;
            int rank = rng ? rng_below(rng, choices) : 0;
            for (int i = 0; i < count; i++)
                if (pending >> i & 1 &&
                    (rng ? before[i] <= rank : bb_has(rules->cells[ships[i]], hit)))
                    next = i;
            if (rng)
                ships[next] =
                    pset_nth(ways[next], placement_size(ships[next]), rank - before[next]);
            bare &= ~rules->cells[ships[next]];
        } else {
            if (!(choices = pset_count(room[next])))
                return 0;
            if (rng)
                ships[next] =
                    pset_nth(room[next], placement_size(ships[next]), rng_below(rng, choices));
        }
        weight *= choices;
        pending ^= 1u << next;
        const PlacementSet *clashing = placements_clashing(rules, ships[next]);
        for (int i = 0; i < count; i++)
            room[i] = pset_without(room[i], clashing[placement_size(ships[i])]);
    }
    return bb_any(bare) ? 0 : weight;
}

bool cbmc_start_anew(Cbmc *chain, const Position *position, int attempts, Rng *rng) {
    Gap gap = {.bare_hits = position_open_hits(position)};
    chain->position = position;
    chain->count = 0;
    for (int size = 0; size < position->rules->size_count; size++)
        for (int twin = 0; twin < position->known.left[size]; twin++) {
            gap.room[chain->count] = position->known.candidates[size];
            chain->ships[chain->count++] = placement_at(size, ACROSS, 0);
        }
    while (attempts-- > 0)
        if (grow(position->rules, &gap, chain->ships, chain->count, rng) > 0)
            return true;
    return false;
}

/* Puts the lifted ships first, longest first. The order of growing must
 * not depend on where the ships lie, so twins are not sorted. */
ALWAYS_INLINE void lift(Cbmc *chain, int lifted, Rng *rng) {
    Placement *ships = chain->ships;
    for (int i = 0; i < lifted; i++) {
        int pick = i + rng_below(rng, chain->count - i), slot = i;
        Placement ship = ships[pick];
        ships[pick] = ships[i];
        for (; slot > 0 && placement_size(ships[slot - 1]) > placement_size(ship); slot--)
            ships[slot] = ships[slot - 1];
        ships[slot] = ship;
    }
}

ALWAYS_INLINE void move(Cbmc *chain, int lifted, Rng *rng) {
    const Rules *rules = chain->position->rules;
    lift(chain, lifted, rng);
    Gap gap;
    find_gap(chain, lifted, &gap);
    Placement grown[MAX_SHIPS];
    for (int i = 0; i < lifted; i++)
        grown[i] = chain->ships[i];
    double weight = grow(rules, &gap, grown, lifted, rng);
    /* One ship has the same choices wherever it goes. */
    if (weight > 0 &&
        (lifted == 1 || rng_fraction(rng) * grow(rules, &gap, chain->ships, lifted, NULL) < weight))
        for (int i = 0; i < lifted; i++)
            chain->ships[i] = grown[i];
}

void cbmc_run(Cbmc *chain, int moves, int fewest, Rng *rng) {
    /* Each further ship is lifted half as often, in a pattern that the branch predictor can
     * learn. */
    for (uint64_t tick = rng_next(rng) >> 32; moves-- > 0 && chain->count > 0;) {
        int lifted = fewest + __builtin_ctzll(++tick);
        switch (lifted < chain->count ? lifted : chain->count) {
        case 1: move(chain, 1, rng); break;
        case 2: move(chain, 2, rng); break;
        case 3: move(chain, 3, rng); break;
        default: move(chain, lifted < chain->count ? lifted : chain->count, rng);
        }
    }
}

Bitboard cbmc_layout(const Cbmc *chain, Placement *layout) {
    const Partial *known = &chain->position->known;
    Bitboard cells = known->cells;
    memcpy(layout, known->ships, (size_t)known->placed * sizeof *layout);
    for (int i = 0; i < chain->count; i++)
        cells |= chain->position->rules->cells[layout[known->placed + i] = chain->ships[i]];
    return cells;
}
