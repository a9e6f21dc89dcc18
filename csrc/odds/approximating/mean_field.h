/* A mean-field approximation of where the ships of a large fleet lie. It takes a few
 * microseconds.
 *
 * It is a damped fixed-point iteration: for a few rounds, each size in turn is spread over the
 * places where it fits among the others (see occupancy.h). The covers of the open hits are weighed
 * halfway, before the free ships have made room for any. While no ship is damaged, a position
 * starts from the chances of the one before it, so they depend a little on which were asked about.
 */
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
    uint32_t sizes_solved; /* a bit for each size that has chances from earlier in the game */
    Occupancy all;
    Vacancies vacant;
    int cover_count;
    ListedCover covers[MOST_LISTED_COVERS];
    FreeShips of[MAX_SIZES];
} MeanField;

/* `field` may be NULL. */
ALWAYS_INLINE void mean_field_start_game(MeanField *field) {
    if (field)
        field->sizes_solved = 0;
}

/* False if the open hits have no cover, or too many to list. */
bool mean_field_solve(MeanField *field, const Position *position);

/* After that: writes each placement's chance, for the sizes with ships not yet located. */
void mean_field_chances(const MeanField *field, float *chances);

/* Likewise, the chance of such a ship on a cell. */
ALWAYS_INLINE float mean_field_at(const MeanField *field, Cell cell) {
    return field->all.cells.at[wide_cell(field->position->rules, cell)];
}
