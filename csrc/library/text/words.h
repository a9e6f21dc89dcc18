/* Reads the words and numbers of rules and specs. Nothing here depends on the C locale, which the
 * program around the library may have changed. */
#pragma once

#include <stdbool.h>

#include "library/battlesim.h"

enum { LONGEST_TEXT = 255 };

/* Copies `text` in lower case, with every kind of space as ' ' and a times sign as 'x'. */
battlesim_status fold_text(const char *text, char folded[LONGEST_TEXT + 1]);

/* Cuts off and returns what comes before the first of `separators`, without spaces around it.
 * `*rest` moves past that separator, or becomes NULL if there is none. */
char *cut_word(char **rest, const char *separators);

/* The index of `word` in a list that ends with NULL, or -1. */
int find_word(const char *word, const char *const *list);

/* Reads the digits at `*text` and moves past them. -1 if there are none; a huge number is cut down
 * to one that is still past every limit. */
int read_whole(const char **text);

/* Reads the whole of a number such as 0.25 or 1e4, of at most 15 digits. */
bool read_number(const char *text, double *number);

/* Adds to a text of BATTLESIM_TEXT_SIZE, as printf would write. What does not fit is dropped. */
void append_text(char *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
