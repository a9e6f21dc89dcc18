/* Tells a shooter what the weights of `guarded` say of the ships that it has yet to find.
 *
 * A shooter's features take a prior in product form. So each placement's weight takes in its
 * bearings to the wrecks, and its mean bearing to each other ship afloat: a mean-field
 * approximation. A reply that is told only the places needs over half a shot more, and a hider
 * that is trained against such a one learns to live off that. */
#pragma once

#include "game/position.h"
#include "placers/weighted.h"

enum { CLASSIC_PLACEMENTS = CLASSIC_SIZES * MAX_PER_SIZE };

/* A number for each placement. */
typedef struct {
    FLOAT_ALIGNED float of[CLASSIC_PLACEMENTS];
} Row;

typedef struct {
    const Weights *weights;
    Row bearings[CLASSIC_PLACEMENTS]; /* zero for two that clash */
    Row on_empty_sea[CLASSIC_SIZES];  /* the mean bearing to a ship of each size */
    Prior prior;
} Conditioning;

/* Reads the weights. It must be called again whenever they change. */
void conditioning_update(Conditioning *conditioning, const Rules *rules, const Weights *weights);

/* Sets `prior` for a position. It serves until another wreck is located. */
void condition_on(Conditioning *conditioning, const Position *position);
