/* exact's shots in the openings of the classic game, before any ship is located. Counting those
 * would take half of a short run. `make book` writes them, and a test counts them again.
 *
 * An entry is a position's hash with the cell in its lowest byte. Entries are in rising order. */
#pragma once

#include "game/position.h"

typedef struct {
    int count;
    const uint64_t *entries;
} Book;

extern const Book BOOK_ALLOWED, BOOK_APART;

/* With zero in place of the cell. */
uint64_t book_key(const Position *position);

/* NO_CELL if the position is in no book. */
Cell book_shot(const Position *position);
