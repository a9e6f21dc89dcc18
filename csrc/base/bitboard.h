/* A set of cells, one bit each. Cell (column, row) is bit row * width + column.
 *
 * A bitboard is a vector of BOARD_WORDS words, lowest cells first, and the engine is built once for
 * each value of BOARD_BITS. The operators & | ^ ~ work on whole bitboards, and the fastest loops
 * elsewhere index the words.
 *
 * Instructions are named by the builtins that GCC and Clang share: <immintrin.h> would add a second
 * to compiling each file. For AVX-512, and for NEON on Arm64, they share only the headers. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#ifdef __aarch64__
#include <arm_neon.h>
#elif defined(__AVX512F__)
#include <immintrin.h>
#endif

#if BOARD_BITS != 128 && BOARD_BITS != 256
#error "Build with -DBOARD_BITS=128 or -DBOARD_BITS=256"
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Divides the budgets and sample counts of a move. Only the tests under sanitisers set it. */
#ifndef WORK_DIVISOR
#define WORK_DIVISOR 1
#endif

enum { WORD_BITS = 64, BOARD_WORDS = BOARD_BITS / WORD_BITS };

/* The usual vectors of this build, and the widest, which only some loops gain by. No result depends
 * on either. */
#if defined(__AVX512F__)
enum { VECTOR_BYTES = 32, WIDEST_BYTES = 64 };
#elif defined(__AVX2__)
enum { VECTOR_BYTES = 32, WIDEST_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16, WIDEST_BYTES = 16 };
#endif

typedef int Cell;
enum { NO_CELL = -1 };

/* Aligned no more strictly than malloc's results. */
typedef uint64_t Bitboard __attribute__((vector_size(BOARD_BITS / 8), aligned(16)));

#define NO_CELLS ((Bitboard){0})

ALWAYS_INLINE bool bb_any(Bitboard cells) {
#ifdef __AVX2__
    typedef long long Signed __attribute__((vector_size(sizeof cells)));
#if BOARD_BITS == 128
    return !__builtin_ia32_ptestz128((Signed)cells, (Signed)cells);
#else
    return !__builtin_ia32_ptestz256((Signed)cells, (Signed)cells);
#endif
#else
    uint64_t any = 0;
    for (int word = 0; word < BOARD_WORDS; word++)
        any |= cells[word];
    return any != 0;
#endif
}

ALWAYS_INLINE bool bb_has(Bitboard cells, Cell cell) {
    assert(0 <= cell && cell < BOARD_BITS);
    return cells[(unsigned)cell / WORD_BITS] >> ((unsigned)cell % WORD_BITS) & 1;
}

extern const Bitboard SINGLE_CELLS[BOARD_BITS];

ALWAYS_INLINE Bitboard bb_of(Cell cell) {
    assert(0 <= cell && cell < BOARD_BITS);
    return SINGLE_CELLS[cell];
}

ALWAYS_INLINE int bb_count(Bitboard cells) {
    int count = 0;
    for (int word = 0; word < BOARD_WORDS; word++)
        count += __builtin_popcountll(cells[word]);
    return count;
}

/* The index of the lowest set bit, or WORD_BITS if there is none. */
ALWAYS_INLINE uint64_t word_first(uint64_t bits) {
#ifdef __BMI__
    return __builtin_ia32_tzcnt_u64(bits);
#else
    return bits ? (unsigned)__builtin_ctzll(bits) : WORD_BITS;
#endif
}

ALWAYS_INLINE Cell bb_first(Bitboard cells) {
    assert(bb_any(cells));
    /* Which word holds the cell is hard to predict, so it is picked without a branch. */
#if defined(__BMI__) && BOARD_BITS == 128
    uint64_t low = word_first(cells[0]), high = word_first(cells[1]);
    return (Cell)(low + (high & -(low / WORD_BITS)));
#else
    int word = 0;
    bool all_empty = true;
    for (int earlier = 0; earlier < BOARD_WORDS - 1; earlier++) {
        all_empty &= cells[earlier] == 0;
        word += all_empty;
    }
    return word * WORD_BITS + __builtin_ctzll(cells[word]);
#endif
}

ALWAYS_INLINE Cell bb_pop(Bitboard *cells) {
    Cell first = bb_first(*cells);
    *cells ^= bb_of(first);
    return first;
}

/* The index of the set bit with `rank` others below it. */
ALWAYS_INLINE int word_nth(uint64_t bits, int rank) {
    assert(0 <= rank && rank < __builtin_popcountll(bits));
#ifdef __BMI2__
    bits = __builtin_ia32_pdep_di(1ull << rank, bits);
#else
    while (rank--)
        bits &= bits - 1;
#endif
    return __builtin_ctzll(bits);
}

/* The cell with `rank` others below it. */
ALWAYS_INLINE Cell bb_nth(Bitboard cells, int rank) {
    assert(0 <= rank && rank < bb_count(cells));
    int word = 0;
    while (rank >= __builtin_popcountll(cells[word]))
        rank -= __builtin_popcountll(cells[word++]);
    return word * WORD_BITS + word_nth(cells[word], rank);
}

/* Moves every cell `step` bits up. Cells wrap from one row to the next; callers mask. */
ALWAYS_INLINE Bitboard bb_forward(Bitboard cells, int step) {
    assert(0 < step && step < WORD_BITS);
#if BOARD_BITS == 128
    Bitboard below = {0, cells[0]};
#else
    Bitboard below = {0, cells[0], cells[1], cells[2]};
#endif
    return cells << step | below >> (WORD_BITS - step);
}

ALWAYS_INLINE Bitboard bb_back(Bitboard cells, int step) {
    assert(0 < step && step < WORD_BITS);
#if BOARD_BITS == 128
    Bitboard above = {cells[1], 0};
#else
    Bitboard above = {cells[1], cells[2], cells[3], 0};
#endif
    return cells >> step | above << (WORD_BITS - step);
}

/* The bitboard whose words lie `stride` apart in memory. */
ALWAYS_INLINE Bitboard bb_gather(const uint64_t *words, int stride) {
#if BOARD_BITS == 128
    return (Bitboard){words[0], words[stride]};
#else
    return (Bitboard){words[0], words[stride], words[2 * stride], words[3 * stride]};
#endif
}

/* A bitboard that stays in general registers, which is where a cell is picked from it. */
typedef struct {
    uint64_t words[BOARD_WORDS];
} CellWords;

ALWAYS_INLINE CellWords bb_words(Bitboard cells) {
    CellWords split;
    for (int word = 0; word < BOARD_WORDS; word++)
        split.words[word] = cells[word];
    return split;
}

/* Writes the cells to `list` in rising order and returns how many there are. */
ALWAYS_INLINE int bb_list(Bitboard cells, int offset, uint16_t *list) {
    int count = 0;
    for (int word = 0; word < BOARD_WORDS; word++)
        for (uint64_t bits = cells[word]; bits; bits &= bits - 1)
            list[count++] = (uint16_t)(offset + word * WORD_BITS + __builtin_ctzll(bits));
    return count;
}
