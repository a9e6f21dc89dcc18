/* The probability density under a prior, in a microsecond or two.
 *
 * Ships that lie on no hit are taken as independent, as if they could not clash with each other. */
#pragma once

#include "odds/approximating/damage.h"
#include "odds/convolution.h"

typedef struct {
    double weight;                          /* of all the possible layouts */
    FLOAT_ALIGNED float chance[BOARD_BITS]; /* of a hit; set by weighted_density_cells */
    Damage damage;
} WeightedDensity;

/* The total weight of the layouts, from the `weight` and `room` of a Damage. `prior` may be
 * NULL. */
double weight_of_layouts(const Position *position, const Prior *prior, double covers,
                         const float *room);

/* Sets `weight`. False if the open hits have no cover, or too many to list. */
bool weighted_density_total(WeightedDensity *estimate, const Position *position,
                            const Prior *prior);

/* Sets `chance`, after weighted_density_total. `prior` may be NULL, and `space` must start as
 * zeros. */
void weighted_density_cells(WeightedDensity *estimate, const Position *position, const Prior *prior,
                            FloatGrid space[DIRECTIONS]);
