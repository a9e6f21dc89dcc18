/* A position's chances under a prior, in a microsecond or two: its density.
 *
 * Ships that lie on no hit are taken as if they did not clash with each other. */
#pragma once

#include "odds/approximating/damage.h"
#include "odds/convolution.h"

typedef struct {
    double weight;            /* of all the possible layouts */
    float chance[BOARD_BITS]; /* of a hit, once spread */
    Damage damage;
} WeightedDensity;

/* From the `weight` and `room` of a Damage. `prior` may be NULL. */
double weight_of_layouts(const Position *position, const Prior *prior, double covers,
                         const float *room);

/* False if the open hits have no cover, or too many to list. */
bool weighted_density_total(WeightedDensity *estimate, const Position *position,
                            const Prior *prior);

/* Comes after that, for those who need the chances. `space` must start as zeros. */
void weighted_density_cells(WeightedDensity *estimate, const Position *position, const Prior *prior,
                            FloatGrid *space);
