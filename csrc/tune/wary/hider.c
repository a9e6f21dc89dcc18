#include "tune/wary/hider.h"

#include <math.h>
#include <string.h>

#include "base/floats.h"
#include "base/memory.h"

/* A chain anneals for a cycle of draws. It moves a few ships in each, and tries a few places. */
enum { CYCLE = 48, MOVES = 2, OFFERS = 16 };

/* Inverse temperatures: a layout that costs one shot more is e^beta times as likely. */
#define LEAST_BETA 2.0f
#define MOST_BETA 48.0f

/* How fast an estimate goes stale, in a game; and the standard deviations that its bound adds. */
#define STALING 1e-6f
#define OPTIMISM 0.5f

/* Variances: of a game's shots, and of a term that has not been seen for long. */
#define NOISE 25.0f
static const float PRIOR_VARIANCE[TERM_KINDS] = {
    [PLACE] = 0.05f, [BEARING] = 0.02f, [PAIR] = 0.03f, [ROOM] = 0.03f,
    [NOOK] = 0.03f,  [CROWD] = 0.05f,   [CELL] = 0.05f};

/* The share of the games that replay a member, and of those that replace one first. */
#define REPLAYS 0.5
#define BIRTHS 0.025

/* The share of the births that come from a member. */
#define MUTANTS 0.7

/* The members that are compared to pick one. */
enum { TOURNAMENT = 6 };

/* Members breed only within an island, so that no one family takes over. */
enum { ISLANDS = 16, ISLANDERS = MEMBERS / ISLANDS };

/* Of a member's cost: its variance at birth, what each game adds to that as the shooter learns, and
 * the standard deviations that its bound adds. */
#define NEWBORN_VARIANCE 0.5f
#define DRIFT 3e-6f
#define MEMBER_OPTIMISM 1.0f

/* The share that a child keeps of what its parent costs beyond its terms. */
#define HEREDITY 0.7f

Hider *hider_create(const Rules *rules, const Uniform *uniform, Rng *rng) {
    Hider *hider = allocate_zeros(sizeof *hider);
    if (!hider || !(hider->terms = terms_create(rules)))
        return NULL;
    hider->rules = rules;
    for (int chain = 0; chain < CHAINS; chain++)
        hider->chains[chain] = uniform_draw(uniform, rng);
    for (Member *member = hider->members; member < hider->members + MEMBERS; member++)
        *member = (Member){uniform_draw(uniform, rng), {.variance = NOISE}};
    for (int term = 0; term < TERM_COUNT; term++) {
        hider->beliefs[term].variance = PRIOR_VARIANCE[kind_of(term)];
        hider->bounds[term] = OPTIMISM * sqrtf(PRIOR_VARIANCE[kind_of(term)]);
    }
    return hider;
}

bool hider_restart(Hider *hider, const Uniform *uniform, int round, Rng *rng) {
    Hider *fresh = hider_create(hider->rules, uniform, rng);
    if (!fresh)
        return false;
    for (int i = 0; i < MEMBERS; i++)
        if (4 * i / MEMBERS != round % 4)
            fresh->members[i] = hider->members[i];
    for (int term = 0; term < TERM_COUNT; term++)
        fresh->beliefs[term].last_game = hider->games;
    fresh->games = hider->games, fresh->usual_cost = hider->usual_cost;
    memcpy(fresh->margins, hider->margins, sizeof fresh->margins);
    release((void *)hider->terms);
    *hider = *fresh;
    release(fresh);
    return true;
}

/* The margin for up to two ships within a cell of the shortest, and three within two cells. */
static float crowding(const Hider *hider, const Placement *ships) {
    const Rules *rules = hider->rules;
    Bitboard shortest = NO_CELLS;
    for (int i = 0; i < rules->ship_count; i++)
        if (placement_size(ships[i]) == rules->size_count - 1)
            shortest = rules->cells[ships[i]];
    Bitboard around = shortest;
    float crowd = 0;
    for (int ring = 0; ring < MARGINS; ring++) {
        around = with_ring(rules, around);
        int count = 0;
        for (int i = 0; i < rules->ship_count; i++)
            count += bb_any(rules->cells[ships[i]] & around & ~shortest);
        crowd += hider->margins[ring] * (float)(count < 2 + ring ? count : 2 + ring);
    }
    return crowd;
}

static float upper_bound(const Hider *hider, const Placement *ships) {
    int terms[MOST_TERMS];
    float bound = crowding(hider, ships);
    for (int i = terms_list(hider->terms, ships, terms); i-- > 0;)
        bound += hider->bounds[terms[i]];
    return bound;
}

static float modelled_cost(const Hider *hider, const Layout *layout) {
    int terms[MOST_TERMS];
    float cost = hider->usual_cost + crowding(hider, layout->ships);
    for (int i = terms_list(hider->terms, layout->ships, terms); i-- > 0;)
        cost += hider->beliefs[terms[i]].cost;
    return cost;
}

static void move_a_ship(const Hider *hider, Placement *ships, float beta, Rng *rng) {
    const Rules *rules = hider->rules;
    int last = rules->ship_count - 1, moved = rng_below(rng, rules->ship_count);
    Placement ship = ships[moved], room[MAX_PER_SIZE];
    ships[moved] = ships[last], ships[last] = ship;
    int size = placement_size(ship);
    int count =
        pset_list(pset_clear_of(rules, rules->on_board[size], size, ships, last), size, room);
    float bound = upper_bound(hider, ships);
    for (int offer = 0; offer < OFFERS; offer++) {
        ships[last] = room[rng_below(rng, count)];
        float offered = upper_bound(hider, ships);
        if (offered >= bound || rng_fraction(rng) < expf(beta * (offered - bound)))
            ship = ships[last], bound = offered;
    }
    ships[last] = ship;
}

static Layout anneal(Hider *hider, Rng *rng) {
    uint64_t chain = hider->draws % CHAINS, stage = (hider->draws++ / CHAINS + chain) % CYCLE;
    float beta = LEAST_BETA + (MOST_BETA - LEAST_BETA) * (float)stage / CYCLE;
    for (int move = 0; move < MOVES; move++)
        move_a_ship(hider, hider->chains[chain].ships, beta, rng);
    return hider->chains[chain];
}

static float variance_now(const Hider *hider, const Belief *belief) {
    return belief->variance + DRIFT * (float)(hider->games - belief->last_game);
}

/* Picks the member with the highest bound among a few, or with a `sign` of -1 the lowest. */
static Member *tournament(Hider *hider, int island, float sign, float optimism, Rng *rng) {
    Member *winner = NULL;
    float best = 0;
    for (int i = 0; i < TOURNAMENT; i++) {
        Member *member = &hider->members[island * ISLANDERS + rng_below(rng, ISLANDERS)];
        float bound =
            sign * (member->belief.cost + optimism * sqrtf(variance_now(hider, &member->belief)));
        if (!winner || bound > best)
            winner = member, best = bound;
    }
    return winner;
}

/* Replaces a cheap member, by a chain's layout or by a costly member with one ship moved. */
static void breed(Hider *hider, int island, Rng *rng) {
    Layout child = hider->chains[rng_below(rng, CHAINS)];
    float inherited = 0;
    if (rng_chance(rng, MUTANTS)) {
        const Member *parent = tournament(hider, island, 1, -MEMBER_OPTIMISM, rng);
        child = parent->layout;
        inherited =
            HEREDITY * smaller(larger(parent->belief.cost - modelled_cost(hider, &child), 0), 2);
        Bitboard cells = layout_cells(hider->rules, &child);
        for (int tries = 0; tries < OFFERS && !bb_any(cells ^ layout_cells(hider->rules, &child));
             tries++)
            move_a_ship(hider, child.ships, 2 * LEAST_BETA, rng);
    }
    *tournament(hider, island, -1, 0, rng) =
        (Member){child, {modelled_cost(hider, &child) + inherited, NEWBORN_VARIANCE, hider->games}};
}

Layout hider_draw(Hider *hider, Rng *rng) {
    if (!rng_chance(rng, REPLAYS))
        return anneal(hider, rng);
    int island = rng_below(rng, ISLANDS);
    if (rng_chance(rng, BIRTHS))
        breed(hider, island, rng);
    return (hider->replayed = tournament(hider, island, 1, MEMBER_OPTIMISM, rng))->layout;
}

static void learn_member(const Hider *hider, Belief *belief, float shots) {
    float variance = variance_now(hider, belief), gain = variance / (variance + NOISE);
    *belief =
        (Belief){belief->cost + gain * (shots - belief->cost), variance * (1 - gain), hider->games};
}

void hider_learn(Hider *hider, const Layout *layout, float shots) {
    if (hider->replayed)
        learn_member(hider, &hider->replayed->belief, shots + crowding(hider, layout->ships));
    hider->replayed = NULL;
    int terms[MOST_TERMS], count = terms_list(hider->terms, layout->ships, terms);
    float error = shots - hider->usual_cost, variance = NOISE;
    hider->games++;
    for (const int *term = terms; term < terms + count; term++) {
        Belief *belief = &hider->beliefs[*term];
        float stale = STALING * (float)(hider->games - belief->last_game);
        belief->variance +=
            (PRIOR_VARIANCE[kind_of(*term)] - belief->variance) * stale / (1 + stale);
        belief->cost /= 1 + stale / 2;
        belief->last_game = hider->games;
        variance += belief->variance;
        error -= belief->cost;
    }
    hider->usual_cost += error * (0.0005f + 1 / (float)hider->games);
    for (const int *term = terms; term < terms + count && hider->games > 1; term++) {
        Belief *belief = &hider->beliefs[*term];
        float gain = belief->variance / variance;
        belief->cost += gain * error;
        belief->variance *= 1 - gain;
        hider->bounds[*term] = belief->cost + OPTIMISM * sqrtf(belief->variance);
    }
}
