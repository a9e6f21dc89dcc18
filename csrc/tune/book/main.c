/* Prints exact's books as C: the opening positions that come up most in many games. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "odds/approximating/density.h"
#include "odds/odds.h"
#include "play/games.h"
#include "strategies/exact/book.h"
#include "tune/common.h"

extern const Strategy EXACT;

enum { GAMES = 100000, SLOTS = 1 << 19, IN_A_LINE = 5 };

/* By the ships located: how often a position must come up. The first are far slower to count. */
static const int FEWEST_VISITS[BOOK_SHIPS + 1] = {2, 45};

typedef struct {
    uint64_t entry;
    int visits_needed;
} Page;

static Page pages[SLOTS];

static Cell count_and_note(const Turn *turn) {
    const Position *position = turn->position;
    if (position->known.placed > BOOK_SHIPS)
        return bb_first(densest_cells(position));
    uint64_t key = book_key(position), slot = key / (BOOK_CELL + 1) % SLOTS;
    while (pages[slot].entry && (pages[slot].entry ^ key) > BOOK_CELL)
        slot = (slot + 1) % SLOTS;
    if (!pages[slot].entry)
        pages[slot] = (Page){key | (uint64_t)odds_likeliest_cell(turn->state, position),
                             FEWEST_VISITS[position->known.placed]};
    pages[slot].visits_needed--;
    return (Cell)(pages[slot].entry & BOOK_CELL);
}

static int rising(const void *one, const void *other) {
    uint64_t a = ((const Page *)one)->entry, b = ((const Page *)other)->entry;
    return (a > b) - (a < b);
}

static bool print_book(bool apart) {
    static uint16_t shots[GAMES];
    Strategy noting = EXACT;
    noting.choose = count_and_note;
    Rules *rules = rules_create(10, 10, (int[]){5, 4, 3, 3, 2}, 5, apart, SUNK_REVEAL);
    Placer placer = {.rules = rules, .uniform = rules ? uniform_create(rules) : NULL};
    Player *player =
        placer.uniform ? player_create(rules, &noting, (double[MAX_OPTIONS]){0}, 0, 0) : NULL;
    memset(pages, 0, sizeof pages);
    if (!player || !play_games(player, &placer, TUNING_SEED, 0, GAMES, shots, NULL))
        return false;
    qsort(pages, SLOTS, sizeof *pages, rising);
    printf("\nconst Book BOOK_%s = {.entries = (const uint64_t[]){", apart ? "APART" : "ALLOWED");
    int printed = 0;
    for (const Page *page = pages; page < pages + SLOTS; page++)
        if (page->entry && page->visits_needed <= 0)
            printf("%s0x%016" PRIX64 ",", printed++ % IN_A_LINE ? "" : "\n", page->entry);
    printf("\n}, .count = %d};\n", printed);
    return true;
}

int main(void) {
    printf("/* Written by `make book`. */\n#include \"strategies/exact/book.h\"\n\n/* clang-format "
           "off */");
    return print_book(false) && print_book(true) ? EXIT_SUCCESS : EXIT_FAILURE;
}
