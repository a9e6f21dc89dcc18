/* Draws layouts so that every legal one is as likely as any other, by the first method that is
 * quick enough in this sea. Which that is follows from the board, the fleet and the touching rule.
 * All but MCMC are exact. */
#pragma once

#include "odds/counting/profile_dp.h"
#include "placers/batch_rejection.h"
#include "placers/mcmc_placer.h"
#include "placers/segments.h"

typedef enum {
    BY_REJECTION,
    BY_BOUNDED_REJECTION,
    BY_PROFILE_DP,
    BY_MCMC,
    /* With these there is no drawing. */
    FLEET_JAMMED,     /* a layout exists, but no method is quick enough */
    FLEET_UNDECIDED,  /* none was found, and none is proved not to exist */
    FLEET_IMPOSSIBLE, /* none exists */
} Method;

typedef struct {
    Method method;
    Rejection rejection;
    Prefix *prefixes;  /* for bounded rejection, unless the fleet is tiny */
    Segments segments; /* for bounded rejection that seldom accepts */
    ProfileDp dp;
    McmcPlacer mcmc;
} Uniform;

/* Takes a second at the worst. NULL when out of memory. */
Uniform *uniform_create(const Rules *rules);
void uniform_destroy(Uniform *uniform);

Layout uniform_draw(const Uniform *uniform, Rng *rng);
