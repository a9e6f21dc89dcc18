/* Estimates where the ships of a large fleet lie, in some twenty microseconds.
 *
 * Each size in turn is spread over the places where it fits among the others, for a few rounds. The
 * covers of the open hits are weighed halfway, before the free ships have made room for any. */
#pragma once

#include "game/position.h"
#include "odds/approximating/imprint.h"

enum { MOST_PACKED_COVERS = 1024, MOST_DAMAGED = 6 };

typedef struct {
    int count;
    Placement ships[MOST_DAMAGED];
    float chance;
} PackedCover;

/* The free ships of one size. */
typedef struct {
    float ships; /* how many, in the mean */
    float room;  /* the sum of their candidates' fits */
    Plot candidates[DIRECTIONS], fits[DIRECTIONS];
    Plot chances[DIRECTIONS]; /* of one ship */
    Imprint imprint;          /* likewise */
} FreeShips;

/* Working space, which must start as zeros. */
typedef struct {
    const Position *position;
    Imprint all;
    Vacancies vacant;
    int cover_count;
    PackedCover covers[MOST_PACKED_COVERS];
    FreeShips of[MAX_SIZES];
} Packing;

/* Writes each placement's chance, for the sizes with ships not yet located. False if the open hits
 * have no cover, or too many to list. */
bool packing_estimate(Packing *packing, const Position *position, float *chances);
