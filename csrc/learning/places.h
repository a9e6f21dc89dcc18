/* Counts of where an opponent has put its ships, and the priors estimated from them.
 *
 * A few layouts say little about one placement, more about its mirror images together, and more
 * still about the cells. So each prior is smoothed towards the next coarser one by a pseudocount
 * (hierarchical smoothing). Every prior's weights average 1 over each size, so that their
 * likelihoods can be compared. */
#pragma once

#include "game/layout.h"
#include "game/symmetry.h"
#include "odds/prior.h"

/* Every placement of a sea, with its symmetries. It never changes once made. */
typedef struct {
    const Rules *rules;
    int count, choices[MAX_SIZES], symmetry_count;
    double arrangements; /* the ways to lay the fleet, were clashes allowed */
    Placement ships[MAX_PLACEMENTS];
    Placement orbit[MAX_PLACEMENTS]; /* the first of its mirror images */
    uint8_t orbit_size[MAX_PLACEMENTS];
    float usual[BOARD_BITS]; /* the mean ships on each cell, if each is placed uniformly */
    Symmetry symmetries[MAX_SYMMETRIES];
} PlacementIndex;

#define EACH_SHIP(ship, index)                                                                     \
    for (const Placement *ship = (index)->ships; ship < (index)->ships + (index)->count; ship++)

/* A count that has faded to nothing is dropped, as subnormal numbers are slow. */
ALWAYS_INLINE float faded(float count, float kept) { return count > 1e-6f ? count * kept : 0; }

ALWAYS_INLINE float sum_along(const Rules *rules, Placement ship, const float *cells) {
    int step = rules->step[placement_direction(ship)];
    float sum = 0;
    for (int part = 0; part < rules->length[placement_size(ship)]; part++)
        sum += cells[placement_bow(ship) + part * step];
    return sum;
}

/* `index` must start as zeros. */
void placement_index_init(PlacementIndex *index, const Rules *rules);

/* Averages each cell's value with its mirror images'. */
void symmetrise(const PlacementIndex *index, const float *cells, float *folded);

typedef struct {
    float layouts, ships[MAX_PLACEMENTS], cells[BOARD_BITS];
} Places;

void places_fade(Places *places, const Rules *rules, float kept);
void places_add(Places *places, const Rules *rules, const Layout *layout);

/* In both of these, `pseudocount` is the number of layouts that the coarser prior counts for. */
void prior_by_cells(Prior *prior, const PlacementIndex *index, const Places *places, bool mirrored,
                    float pseudocount);
void prior_by_placements(Prior *prior, const PlacementIndex *index, const Places *places,
                         bool mirrored, float pseudocount, const Prior *coarser);

/* Favours the cells whose `attention` is lowest. A ship's weight halves about `keenness` times for
 * each standard deviation of it. */
void prior_by_neglect(Prior *prior, const PlacementIndex *index, const float *attention,
                      float keenness);
