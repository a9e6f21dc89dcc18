/* Formats columns of numbers as CSV rows, which Python would take longer to write than to play. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A value that is written as an empty field. */
#define BLANK_FIELD INT64_MIN

enum { LABEL_ALIGNMENT = 16, MAX_DECIMALS = 9 };

/* Room for any number, with its sign, its point and the comma after it. */
enum { MAX_NUMBER_FIELD = 24 };

/* The rows come in groups of one size, such as a game's rows. A stride of 0 repeats a value. */
typedef struct {
    const int64_t *values;
    ptrdiff_t group_stride, row_stride; /* in values */
    int decimals;                       /* a value counts this decimal place */
    /* With labels, a value is the index of one. Each fills `width` bytes, a multiple of
     * LABEL_ALIGNMENT, of which the first `lengths[value]` are written. */
    const char *labels;
    const int64_t *lengths;
    size_t width;
    /* format_rows keeps here the text of a number that a group's rows share. */
    char shared[MAX_NUMBER_FIELD];
    size_t shared_length;
} Column;

/* `text` needs room in each row for MAX_NUMBER_FIELD bytes a number, and `width` + 1 a label.
 * Returns the bytes written. */
size_t format_rows(Column *columns, int column_count, ptrdiff_t groups, ptrdiff_t rows, char *text);
