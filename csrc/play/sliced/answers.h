/* The classic fleet, and what a referee says to a shot in each of many games (base/slices.h). */
#pragma once

#include "base/slices.h"

enum { SLICED_SHIPS = 5, SLICED_SIZES = 4, SLICED_LONGEST = 5, TWIN_SIZE = 2 };

#define SLICED_LENGTH(size) (SLICED_LONGEST - (size))
#define EACH_SLICED_SIZE(size) FOR_UNROLLED (int size = 0; size < SLICED_SIZES; size++)

typedef struct {
    Slice hit;
    Slice hit_size[SLICED_SIZES]; /* only where hits are named */
    Slice sunk[SLICED_SIZES];
    Slice wreck[BOARD_BITS]; /* the cells of the ship that sank */
} SlicedAnswers;
