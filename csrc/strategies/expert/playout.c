#include "strategies/expert/playout.h"

#include <limits.h>

#include "base/memory.h"
#include "game/referee.h"

enum { LISTING_BUDGET = 16 * MAX_PLAYOUT_LAYOUTS };

/* A layout, with its answer to the shot being tried. */
typedef struct {
    uint16_t layout;
    Shot shot;
} Member;

Playout *playout_create(const Rules *rules, ExpertPolicy *policy) {
    Playout *playout = allocate_zeros(sizeof *playout);
    if (playout && pool_init(&playout->layouts, rules, MAX_PLAYOUT_LAYOUTS)) {
        playout->policy = policy;
        return playout;
    }
    playout_destroy(playout);
    return NULL;
}

void playout_destroy(Playout *playout) {
    if (playout)
        pool_free(&playout->layouts);
    release(playout);
}

static bool same_answer(Shot a, Shot b) {
    return a.answer == b.answer && a.size == b.size && a.ship == b.ship;
}

static int misses_by_policy(Playout *playout, const Position *position, Member *members, int count);

/* Returns the misses over all `members`, from firing at `cell` and then following the policy. */
static int misses_after(Playout *playout, const Position *position, Member *members, int count,
                        Cell cell) {
    const Pool *layouts = &playout->layouts;
    for (Member *member = members; member < members + count; member++)
        member->shot = answer_shot(position->rules, pool_ships(layouts, member->layout),
                                   layouts->cells[member->layout] & position->unshot, cell);
    int misses = 0;
    while (count > 0) {
        Shot shot = members[0].shot;
        int alike = 0;
        for (int i = 0; i < count; i++)
            if (same_answer(members[i].shot, shot)) {
                Member member = members[i];
                members[i] = members[alike];
                members[alike++] = member;
            }
        misses += shot.answer == MISS ? alike : 0;
        if (alike > 1) {
            Position next = *position;
            position_record(&next, shot);
            misses += misses_by_policy(playout, &next, members, alike);
        }
        members += alike;
        count -= alike;
    }
    return misses;
}

static int misses_by_policy(Playout *playout, const Position *position, Member *members,
                            int count) {
    Bitboard sure = position->unshot, possible = NO_CELLS;
    for (int i = 0; i < count; i++) {
        sure &= playout->layouts.cells[members[i].layout];
        possible |= playout->layouts.cells[members[i].layout] & position->unshot;
    }
    if (!bb_any(possible & ~sure))
        return 0;
    if (bb_any(sure))
        return misses_after(playout, position, members, count, bb_first(sure));
    if (count == 2)
        return 1;

    PlayedOut played;
    position_hash(position, played.key);
    PlayedOut *entry = &playout->table[played.key[0] % PLAYOUT_TABLE_SIZE];
    if (entry->key[0] == played.key[0] && entry->key[1] == played.key[1])
        return entry->misses;
    Cell cell;
    if (!policy_rank(playout->policy, position, 1, 0, &cell))
        cell = bb_first(possible);
    played.misses = misses_after(playout, position, members, count, cell);
    *entry = played;
    return played.misses;
}

Cell playout_best(Playout *playout, const Position *position, const Cell *cells, int count) {
    Pool *layouts = &playout->layouts;
    if (!pool_list_all(layouts, position, LISTING_BUDGET))
        return cells[0];
    Member members[MAX_PLAYOUT_LAYOUTS];
    for (int i = 0; i < layouts->size; i++)
        members[i].layout = (uint16_t)i;

    int best = 0, fewest = INT_MAX;
    for (int i = 0; i < count; i++) {
        int misses = misses_after(playout, position, members, layouts->size, cells[i]);
        if (misses < fewest)
            best = i, fewest = misses;
    }
    return cells[best];
}
