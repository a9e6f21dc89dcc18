#include "placers/uniform.h"

#include "base/memory.h"
#include "odds/sampling/cbmc.h"
#include "odds/search.h"

/* A kind of rejection sampling is used if ENOUGH_ACCEPTED of its trials are accepted. */
enum { ENOUGH_ACCEPTED = 8, PLAIN_TRIALS = 800, BOUNDED_TRIALS = 400000 };
enum { UNSEGMENTED_TRIALS = 12000 };
enum { GROWING_ATTEMPTS = 100000, SEARCH_BUDGET = 3000000 };

static bool accepts_enough(const Rejection *rejection, Attempt *attempt, int trials) {
    return count_accepted(rejection, attempt, trials, ENOUGH_ACCEPTED) == ENOUGH_ACCEPTED;
}

/* For a sea with too many states for the profile DP. */
static Method try_mcmc(Uniform *uniform, const Rules *rules) {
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
    return mcmc_placer_init(&uniform->mcmc, rules, &start) ? BY_MCMC : FLEET_JAMMED;
}

Uniform *uniform_create(const Rules *rules) {
    Uniform *uniform = allocate_zeros(sizeof *uniform);
    if (!uniform)
        return NULL;
    rejection_init(&uniform->rejection, rules);
    if (accepts_enough(&uniform->rejection, attempt_plain, PLAIN_TRIALS)) {
        uniform->method = BY_REJECTION;
    } else if (accepts_enough(&uniform->rejection, attempt_bounded, BOUNDED_TRIALS)) {
        uniform->method = BY_BOUNDED_REJECTION;
        /* Without memory for these, it is only slower. */
        if (rules->ship_count >= PREFIX_SHIPS)
            uniform->prefixes = prefixes_create(&uniform->rejection);
#ifdef __AVX512F__
        if (!accepts_enough(&uniform->rejection, attempt_bounded, UNSEGMENTED_TRIALS))
            segments_init(&uniform->segments, &uniform->rejection);
#endif
    } else if (!profile_dp_count(&uniform->dp, rules)) {
        uniform_destroy(uniform);
        return NULL;
    } else if (uniform->dp.complete) {
        uniform->method = uniform->dp.layouts > 0 ? BY_PROFILE_DP : FLEET_IMPOSSIBLE;
    } else {
        uniform->method = try_mcmc(uniform, rules);
    }
    return uniform;
}

void uniform_destroy(Uniform *uniform) {
    if (!uniform)
        return;
    profile_dp_free(&uniform->dp);
    release(uniform->prefixes);
    release(uniform->segments.tables);
    release(uniform);
}

Layout uniform_draw(const Uniform *uniform, Rng *rng) {
    assert(uniform->method < FLEET_JAMMED);
    if (uniform->method == BY_PROFILE_DP)
        return profile_dp_draw(&uniform->dp, rng);
    if (uniform->method == BY_MCMC)
        return mcmc_placer_draw(&uniform->mcmc, rng);
    Attempt *attempt = uniform->method == BY_REJECTION ? attempt_plain : attempt_bounded;
    Layout layout = {{0}};
    while (!attempt(&uniform->rejection, rng, &layout)) {
    }
    return layout;
}
