#include "strategies/exact/book.h"

uint64_t book_key(const Position *position) {
    uint64_t hash[2];
    position_hash(position, hash);
    return hash[0] & ~(uint64_t)BOOK_CELL;
}

/* The hash tells how many ships there are of each size, but not how long they are. */
static bool is_classic(const Rules *rules) {
    return rules->width == 10 && rules->height == 10 && rules->size_count == 4 &&
           rules->length[0] == 5 && rules->length[3] == 2;
}

Cell book_shot(const Position *position) {
    if (position->known.placed > BOOK_SHIPS || !is_classic(position->rules))
        return NO_CELL;
    const Book *book = position->rules->apart ? &BOOK_APART : &BOOK_ALLOWED;
    uint64_t key = book_key(position);
    int low = 0;
    for (int high = book->count; low < high;)
        if (book->entries[(low + high) / 2] < key)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    bool found = low < book->count && (book->entries[low] ^ key) <= BOOK_CELL;
    return found ? (Cell)(book->entries[low] & BOOK_CELL) : NO_CELL;
}
