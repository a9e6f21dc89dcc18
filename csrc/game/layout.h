/* Where a whole fleet lies. */
#pragma once

#include "game/rules.h"

typedef struct {
    Placement ships[MAX_SHIPS];
} Layout;

/* Longest first. */
static inline void sort_ships(Placement *ships, int count) {
    for (int i = 1; i < count; i++) {
        Placement ship = ships[i];
        int slot = i;
        for (; slot > 0 && ships[slot - 1] > ship; slot--)
            ships[slot] = ships[slot - 1];
        ships[slot] = ship;
    }
}

ALWAYS_INLINE Bitboard layout_cells(const Rules *rules, const Layout *layout) {
    Bitboard cells = NO_CELLS;
    for (int i = 0; i < rules->ship_count; i++)
        cells |= rules->cells[layout->ships[i]];
    return cells;
}

/* Those of `set`, which are of `size`, that clash with none of `ships`. */
ALWAYS_INLINE PlacementSet pset_clear_of(const Rules *rules, PlacementSet set, int size,
                                         const Placement *ships, int count) {
    for (int i = 0; i < count; i++)
        set = pset_without(set, placements_clashing(rules, ships[i])[size]);
    return set;
}
