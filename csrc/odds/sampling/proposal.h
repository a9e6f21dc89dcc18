/* The proposal distribution of the rejection sampler, which draws every possible layout with the
 * same chance.
 *
 * Plain rejection almost never covers the hits, so the covers are listed first. An attempt picks a
 * cover, places the other ships at random, and is rejected whole on any clash. Covers that leave
 * the same ships free form a group. A group's share of the attempts is in proportion to its number
 * of outcomes, so that no layout is favoured. */
#pragma once

#include "odds/sampling/batch_sampler.h"

typedef struct {
    uint8_t left[MAX_SIZES];
    uint32_t fleet; /* the same, as one number */
    int cover_count;
    double weight; /* a double, because large fleets pass 64 bits */
    BatchSpec spec;
} CoverGroup;

typedef struct {
    Pool covers;
    uint8_t group_of[MAX_COVERS];
    CoverGroup groups[MAX_GROUPS];
    int group_count;
    int unlocated; /* ships */
    double weight; /* of all groups: an upper bound on the number of possible layouts */

    /* When the covers of all hits are too many to list, some hits are left to chance. */
    Bitboard unlisted_hits;

    int choices[MAX_SIZES]; /* for a free ship */
    Placement placements[MAX_SIZES][MAX_PER_SIZE];
    BatchTable table;
} Proposal;

/* False when out of memory. Either way, proposal_free releases it. */
bool proposal_init(Proposal *proposal, const Rules *rules);
void proposal_free(Proposal *proposal);

/* The three steps of drawing, in order. The first is false if a large fleet has too many covers.
 * The last may be repeated, and needs some weight. */
bool proposal_weigh(Proposal *proposal, const Position *position);
void proposal_shuffle(Proposal *proposal, Rng *rng);
/* Adds to `pool`, which must have room for every attempt, those that succeed. */
void proposal_attempt(const Proposal *proposal, int attempts, Rng *rng, Pool *pool);
