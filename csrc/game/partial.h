/* A partial layout: some ships placed, and for the others the candidates that remain.
 *
 * No candidate clashes with a placed ship, and a size with no ships left has no candidates. */
#pragma once

#include "game/rules.h"

typedef struct {
    Bitboard cells; /* of the placed ships */
    int placed;
    Placement ships[MAX_SHIPS];
    uint8_t left[MAX_SIZES];
    PlacementSet candidates[MAX_SIZES];
} Partial;

/* Sets `next` to `partial` with `ship` placed. The two may be the same. */
ALWAYS_INLINE void partial_place(const Rules *rules, const Partial *partial, Placement ship,
                                 Partial *next) {
    if (next != partial)
        __builtin_memcpy(next, partial, __builtin_offsetof(Partial, candidates));
    sizes_without(rules, partial->candidates, placements_clashing(rules, ship), next->candidates);
    next->cells |= rules->cells[ship];
    next->ships[next->placed++] = ship;
    if (--next->left[placement_size(ship)] == 0)
        next->candidates[placement_size(ship)] = EMPTY_SET;
}
