#include "learning/fleets.h"

#include <string.h>

#include "base/floats.h"
#include "game/referee.h"

#define USES_KEPT 0.95f
#define IN_TURN 0.5f /* the chance that they come in the order of last time */

int fleets_find(const Fleets *fleets, const Rules *rules, const Layout *layout) {
    for (int i = 0; i < fleets->count; i++)
        if (!memcmp(&fleets->at[i].layout, layout, (size_t)rules->ship_count * sizeof(Placement)))
            return i;
    return -1;
}

void fleets_add(Fleets *fleets, const Rules *rules, const Layout *layout) {
    int place = fleets_find(fleets, rules, layout), least_used = 0, known = fleets->count;
    for (int i = 0; i < known; i++) {
        fleets->at[i].uses = larger(fleets->at[i].uses * USES_KEPT, 1e-6f);
        least_used = fleets->at[i].uses < fleets->at[least_used].uses ? i : least_used;
    }
    if (place < 0) {
        place = known < MOST_FLEETS ? fleets->count++ : least_used;
        fleets->at[place] = (Fleet){*layout, 0, -1};
    }
    fleets->at[place].uses++;
    if (known)
        fleets->at[fleets->latest].next = place;
    fleets->latest = place;
}

void fleets_chances(const Fleets *fleets, float *chances) {
    int next = fleets->at[fleets->latest].next;
    float uses = 0, share = next < 0 ? 1 : 1 - IN_TURN;
    for (int i = 0; i < fleets->count; i++)
        uses += fleets->at[i].uses;
    for (int i = 0; i < fleets->count; i++)
        chances[i] = share * fleets->at[i].uses / uses + (i == next ? IN_TURN : 0);
}

bool layout_answers_alike(const Layout *layout, const Position *position, int shot) {
    const Rules *rules = position->rules;
    Bitboard unhit = layout_cells(rules, layout);
    for (int earlier = 0; earlier < shot; earlier++)
        unhit &= ~bb_of(position->shots[earlier].cell);
    Shot told = position->shots[shot], own = answer_shot(rules, layout->ships, unhit, told.cell);
    return own.answer == told.answer && own.size == told.size &&
           (own.ship == told.ship || told.ship == NO_PLACEMENT);
}
