/* The opening book of `exact`, for the classic game. Counting those positions would take most of a
 * short run. `make book` writes it, and a test counts some entries again.
 *
 * An entry is a position's hash with the cell in its lowest byte. Entries are in rising order. */
#pragma once

#include "game/position.h"

/* The most ships located in a position of the book, and the bits of an entry that hold its cell. */
enum { BOOK_SHIPS = 1, BOOK_CELL = 0xFF };

typedef struct {
    int count;
    const uint64_t *entries;
} Book;

extern const Book BOOK_ALLOWED, BOOK_APART;

/* Returns the position's entry, with zero in place of the cell. */
uint64_t book_key(const Position *position);

/* NO_CELL if the position is in no book. */
Cell book_shot(const Position *position);
