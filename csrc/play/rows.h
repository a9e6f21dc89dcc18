/* Formats the lines of games.csv, which Python would take longer to write than to play. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The games of one combination. */
typedef struct {
    const char *label; /* the columns before `game`, with their last comma */
    size_t label_length;
    const uint16_t *shots, *turns;
    const uint8_t *faults; /* each is a place in the list of endings */
} RowSource;

/* A fault's word, with the end of the line. */
enum { MAX_ENDING = 16 };
typedef struct {
    char text[MAX_ENDING];
    size_t length;
} Ending;

/* The most bytes that a line takes after its label. */
enum { MAX_ROW_TAIL = 36 + MAX_ENDING };

/* Writes `count` games from number `first` on, by game and then by source. Returns the bytes
 * written. */
size_t format_rows(const RowSource *sources, int source_count, const Ending *endings,
                   uint64_t first, int count, char *text);
