/* Prints exact's books as C: every opening position that comes up in many games. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "odds/odds.h"
#include "play/games.h"
#include "strategies/exact/book.h"
#include "tune/common.h"

extern const Strategy EXACT;

enum { GAMES = 20000, MOST_ENTRIES = 1 << 16, IN_A_LINE = 5 };

static uint64_t entries[MOST_ENTRIES];
static size_t count;

static Cell count_and_note(const Turn *turn) {
    Cell cell = odds_likeliest_cell(turn->state, turn->position);
    if (turn->position->known.placed == 0 && count < MOST_ENTRIES)
        entries[count++] = book_key(turn->position) | (uint64_t)cell;
    return cell;
}

static int rising(const void *one, const void *other) {
    uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

static bool print_book(bool apart) {
    static uint16_t shots[GAMES];
    Strategy noting = EXACT;
    noting.choose = count_and_note;
    Rules *rules = rules_create(10, 10, (int[]){5, 4, 3, 3, 2}, 5, apart, SUNK_REVEAL);
    Placer placer = {.rules = rules, .uniform = rules ? uniform_create(rules) : NULL};
    Player *player =
        placer.uniform ? player_create(rules, &noting, (double[MAX_OPTIONS]){0}, 0, EXACT.memo_size)
                       : NULL;
    count = 0;
    if (!player || !play_games(player, &placer, TUNING_SEED, 0, GAMES, shots, NULL))
        return false;
    qsort(entries, count, sizeof *entries, rising);
    printf("\nconst Book BOOK_%s = {.entries = (const uint64_t[]){", apart ? "APART" : "ALLOWED");
    int printed = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || entries[i] != entries[i - 1])
            printf("%s0x%016" PRIX64 ",", printed++ % IN_A_LINE ? "" : "\n", entries[i]);
    printf("\n}, .count = %d};\n", printed);
    return true;
}

int main(void) {
    printf("/* Written by `make book`. */\n#include \"strategies/exact/book.h\"\n\n/* clang-format "
           "off */");
    return print_book(false) && print_book(true) ? EXIT_SUCCESS : EXIT_FAILURE;
}
