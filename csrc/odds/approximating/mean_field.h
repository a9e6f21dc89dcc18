/* A mean-field approximation of where the ships of a large fleet lie. It takes some twenty
 * microseconds.
 *
 * It is a damped fixed-point iteration: for a few rounds, each size in turn is spread over the
 * places where it fits among the others (see occupancy.h). The covers of the open hits are weighed
 * halfway, before the free ships have made room for any. */
#pragma once

#include "game/position.h"
#include "odds/approximating/occupancy.h"

enum { MOST_LISTED_COVERS = 1024, MOST_DAMAGED = 6 };

typedef struct {
    int count;
    Placement ships[MOST_DAMAGED];
    float chance;
} ListedCover;

/* The free ships of one size. */
typedef struct {
    float ships; /* how many, in the mean */
    float room;  /* the sum of their candidates' fits */
    WideGrid candidates[DIRECTIONS], fits[DIRECTIONS];
    WideGrid chances[DIRECTIONS]; /* of one ship */
    Occupancy occupancy;          /* likewise */
} FreeShips;

/* Working space, which must start as zeros. */
typedef struct {
    const Position *position;
    Occupancy all;
    Vacancies vacant;
    int cover_count;
    ListedCover covers[MOST_LISTED_COVERS];
    FreeShips of[MAX_SIZES];
} MeanField;

/* Writes each placement's chance, for the sizes with ships not yet located. False if the open hits
 * have no cover, or too many to list. */
bool mean_field_estimate(MeanField *field, const Position *position, float *chances);
