#include "placers/uniform.h"

#include <stdlib.h>

#include "odds/sampling/cbmc.h"
#include "odds/search.h"

/* A way of throwing is used if this many of its trial throws land. */
enum { ENOUGH_LANDINGS = 8, BLIND_TRIALS = 800, AIMED_TRIALS = 400000 };
enum { GROWING_ATTEMPTS = 100000, SEARCH_BUDGET = 3000000 };

static bool lands_enough(const Throws *throws, Throw *throw, int trials) {
    return throws_landing(throws, throw, trials, ENOUGH_LANDINGS) == ENOUGH_LANDINGS;
}

/* For a sea whose census is incomplete. */
static Method try_stirring(Uniform *uniform, const Rules *rules) {
    Layout start = uniform->dp.first_met;
    if (!uniform->dp.met_layout) {
        Position empty;
        position_start(&empty, rules);
        Rng rng = rng_for(0, STREAM_LAYOUT, 0);
        Cbmc chain;
        Possibility found = POSSIBLE;
        if (cbmc_start_anew(&chain, &empty, GROWING_ATTEMPTS, &rng))
            cbmc_layout(&chain, start.ships);
        else
            found = search_any_layout(&empty, SEARCH_BUDGET, start.ships);
        if (found != POSSIBLE)
            return found == IMPOSSIBLE ? FLEET_IMPOSSIBLE : FLEET_UNDECIDED;
    }
    return stirring_init(&uniform->stirring, rules, &start) ? BY_STIRRING : FLEET_JAMMED;
}

Uniform *uniform_create(const Rules *rules) {
    Uniform *uniform = calloc(1, sizeof *uniform);
    if (!uniform)
        return NULL;
    throws_init(&uniform->throws, rules);
    if (lands_enough(&uniform->throws, throw_blind, BLIND_TRIALS)) {
        uniform->method = BY_BLIND_THROWS;
    } else if (lands_enough(&uniform->throws, throw_aimed, AIMED_TRIALS)) {
        uniform->method = BY_AIMED_THROWS;
        /* Without memory for these, it is only slower. */
        if (rules->ship_count >= OPENING_SHIPS)
            uniform->openings = openings_create(&uniform->throws);
    } else if (!profile_dp_count(&uniform->dp, rules)) {
        uniform_destroy(uniform);
        return NULL;
    } else if (uniform->dp.complete) {
        uniform->method = uniform->dp.layouts > 0 ? BY_PROFILE_DP : FLEET_IMPOSSIBLE;
    } else {
        uniform->method = try_stirring(uniform, rules);
    }
    return uniform;
}

void uniform_destroy(Uniform *uniform) {
    if (!uniform)
        return;
    profile_dp_free(&uniform->dp);
    free(uniform->openings);
    free(uniform);
}

Layout uniform_draw(const Uniform *uniform, Rng *rng) {
    assert(uniform->method < FLEET_JAMMED);
    if (uniform->method == BY_PROFILE_DP)
        return profile_dp_draw(&uniform->dp, rng);
    if (uniform->method == BY_STIRRING)
        return stirring_draw(&uniform->stirring, rng);
    Throw *throw = uniform->method == BY_BLIND_THROWS ? throw_blind : throw_aimed;
    Layout layout = {{0}};
    while (!throw(&uniform->throws, rng, &layout)) {
    }
    return layout;
}
