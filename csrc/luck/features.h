/* The input features of luck's value network: the position, a shot at it, and how well the shooter
 * has chosen so far.
 *
 * They are rough and quick, and depend only on the earlier shots. Areas are relative to the sea's
 * water, so that one network serves every sea. A change to any feature needs `make tune-luck`. */
#pragma once

#include "luck/answer_sampler.h"
#include "odds/approximating/damage.h"
#include "odds/convolution.h"

enum { INPUTS = 64 };

/* The mean quality of one kind of shot, from 0 to 1. It starts at 1. */
typedef struct {
    float count, shortfall;
} RunningMean;

typedef struct {
    RunningMean searching, following,
        aiming;          /* the last is for cells that can hold a ship at all */
    RunningMean spacing; /* for searching away from earlier shots */
    float on_colour[2];  /* its searching shots on each colour of a checkerboard */

    /* Set by luck_features_update. */
    float inputs[INPUTS]; /* but for those of the shot */
    Damage damage;
    float free[LENGTHS][BOARD_BITS], across[BOARD_BITS]; /* chances of hitting a free ship */
    float free_ships[LENGTHS];
    float chance[BOARD_BITS], likeliest;
    Bitboard live;
    bool damaged;

    FloatGrid marks, covering, sums; /* working space, which must start as zeros */
} LuckFeatures;

ALWAYS_INLINE int water_cells(const Rules *rules) { return rules->cell_count - rules->ship_cells; }

void luck_features_start(LuckFeatures *features);
void luck_features_update(LuckFeatures *features, const Position *position);

/* Call these two after luck_features_update. The first writes all the INPUTS of a shot at `cell`,
 * and the second records that the shooter chose it. */
void luck_features_of_shot(const LuckFeatures *features, const Position *position, Cell cell,
                           float *inputs);
void luck_features_observe(LuckFeatures *features, const Position *position, Cell cell);

/* From 0 to 1. It is 1 for a shooter that searches at random and has not yet followed up a hit. */
float luck_features_aimlessness(const LuckFeatures *features);
