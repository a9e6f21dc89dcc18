#include "base/bitboard.h"

#define WORD(cell, word) ((uint64_t)((cell) / WORD_BITS == (word)) << (cell) % WORD_BITS)
#if BOARD_BITS == 128
#define ONE(cell) {WORD(cell, 0), WORD(cell, 1)}
#else
#define ONE(cell) {WORD(cell, 0), WORD(cell, 1), WORD(cell, 2), WORD(cell, 3)}
#endif
#define FOUR(cell) ONE(cell), ONE((cell) + 1), ONE((cell) + 2), ONE((cell) + 3)
#define SIXTEEN(cell) FOUR(cell), FOUR((cell) + 4), FOUR((cell) + 8), FOUR((cell) + 12)
#define WHOLE_WORD(cell)                                                                           \
    SIXTEEN(cell), SIXTEEN((cell) + 16), SIXTEEN((cell) + 32), SIXTEEN((cell) + 48)

const Bitboard SINGLE_CELLS[BOARD_BITS] = {
    WHOLE_WORD(0),
    WHOLE_WORD(64),
#if BOARD_BITS == 256
    WHOLE_WORD(128),
    WHOLE_WORD(192),
#endif
};
