/* Where the most candidates overlap, counting each ship on its own.
 *
 * Candidates are ranked by the open hits they cover: those with the most decide, and each lower
 * rank only breaks the ties that the ranks above it leave. */
#pragma once

#include "game/position.h"

/* The unshot cells that tie for the highest density. */
Bitboard densest_cells(const Position *position);

/* Each cell's density as one number, in the same order; zero for a cell already shot. */
void cell_densities(const Position *position, double *densities);
