#include "play/rows.h"

#include <string.h>

enum { MAX_DIGITS = 20 };

/* Writes the number and a comma, and returns the end. */
static char *put_field(char *text, uint64_t number) {
    int digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        digits++;
    for (int i = digits; i-- > 0; number /= 10)
        text[i] = (char)('0' + number % 10);
    text[digits] = ',';
    return text + digits + 1;
}

size_t format_rows(const RowSource *sources, int source_count, const Ending *endings,
                   uint64_t first, int count, char *text) {
    char *end = text;
    for (int i = 0; i < count; i++) {
        char game[MAX_DIGITS + 1] = {0};
        size_t game_length = (size_t)(put_field(game, first + (uint64_t)i) - game);
        for (const RowSource *source = sources; source < sources + source_count; source++) {
            memcpy(end, source->label, source->label_length);
            end += source->label_length;
            memcpy(end, game, sizeof game);
            end = put_field(end + game_length, source->shots[i]);
            end = put_field(end, source->turns[i]);
            const Ending *ending = &endings[source->faults[i]];
            memcpy(end, ending->text, sizeof ending->text);
            end += ending->length;
        }
    }
    return (size_t)(end - text);
}
