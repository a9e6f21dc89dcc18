#include "tune/wary/hider.h"

#include <math.h>

#include "base/memory.h"

/* A chain anneals for a cycle of draws. It moves a few ships in each, and tries a few places. */
enum { CYCLE = 48, MOVES = 2, OFFERS = 24 };

/* Inverse temperatures: a layout that costs one shot more is e^beta times as likely. */
#define LEAST_BETA 2.0f
#define MOST_BETA 48.0f

/* How fast an estimate goes stale, in a game; and the standard deviations that its bound adds. */
#define STALING 1e-6f
#define OPTIMISM 0.5f

/* Variances: of a game's shots, and of a term that has not been seen for long. */
#define NOISE 25.0f
static const float PRIOR_VARIANCE[TERM_KINDS] = {
    [PLACE] = 0.05f, [BEARING] = 0.02f, [PAIR] = 0.05f, [ROOM] = 0.03f, [NOOK] = 0.03f};

Hider *hider_create(const Rules *rules, const Uniform *uniform, Rng *rng) {
    Hider *hider = allocate_zeros(sizeof *hider);
    if (!hider || !(hider->terms = terms_create(rules)))
        return NULL;
    hider->rules = rules;
    for (int chain = 0; chain < CHAINS; chain++)
        hider->chains[chain] = uniform_draw(uniform, rng);
    for (int term = 0; term < TERM_COUNT; term++) {
        hider->beliefs[term].variance = PRIOR_VARIANCE[kind_of(term)];
        hider->bounds[term] = OPTIMISM * sqrtf(PRIOR_VARIANCE[kind_of(term)]);
    }
    return hider;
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

Layout hider_draw(Hider *hider, Rng *rng) {
    uint64_t chain = hider->draws % CHAINS, stage = (hider->draws++ / CHAINS + chain) % CYCLE;
    float beta = LEAST_BETA + (MOST_BETA - LEAST_BETA) * (float)stage / CYCLE;
    for (int move = 0; move < MOVES; move++)
        move_a_ship(hider, hider->chains[chain].ships, beta, rng);
    return hider->chains[chain];
}

void hider_learn(Hider *hider, const Layout *layout, float shots) {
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
