#include "play/rows.h"

#include <string.h>

/* Each of these returns the end of what it wrote. */

static char *put_digits(char *text, uint64_t number, int digits) {
    for (int i = digits; i-- > 0; number /= 10)
        text[i] = (char)('0' + number % 10);
    return text + digits;
}

static inline char *put_whole(char *text, uint64_t number) {
    if (number < 100) { /* most are counts of shots, and this way has no branch to mispredict */
        text[0] = (char)('0' + number / 10);
        text += number >= 10;
        text[0] = (char)('0' + number % 10);
        return text + 1;
    }
    int digits = 3;
    for (uint64_t limit = 1000; digits < 19 && number >= limit; limit *= 10)
        digits++;
    return put_digits(text, number, digits);
}

static inline char *put_number(char *text, int64_t value, int decimals) {
    if (value == BLANK_FIELD)
        return text;
    uint64_t size = (uint64_t)(value < 0 ? -value : value), unit = 1;
    if (value < 0)
        *text++ = '-';
    if (!decimals)
        return put_whole(text, size);
    for (int i = 0; i < decimals; i++)
        unit *= 10;
    text = put_whole(text, size / unit);
    *text++ = '.';
    return put_digits(text, size % unit, decimals);
}

static inline char *put_label(char *text, const Column *column, int64_t index) {
    const char *label = column->labels + (size_t)index * column->width;
    size_t length = (size_t)column->lengths[index];
    for (size_t done = 0; done < length; done += LABEL_ALIGNMENT)
        memcpy(text + done, label + done, LABEL_ALIGNMENT);
    return text + length;
}

static inline char *put_field(char *text, Column *column, ptrdiff_t group, ptrdiff_t row) {
    int64_t value = column->values[group * column->group_stride + row * column->row_stride];
    if (column->labels)
        return put_label(text, column, value);
    if (column->row_stride)
        return put_number(text, value, column->decimals);
    if (!row) {
        char *end = put_number(column->shared, value, column->decimals);
        column->shared_length = (size_t)(end - column->shared);
    }
    memcpy(text, column->shared, sizeof column->shared);
    return text + column->shared_length;
}

size_t format_rows(Column *columns, int column_count, ptrdiff_t groups, ptrdiff_t rows,
                   char *text) {
    char *end = text;
    for (ptrdiff_t group = 0; group < groups; group++) {
        for (ptrdiff_t row = 0; row < rows; row++) {
            for (Column *column = columns; column < columns + column_count; column++) {
                end = put_field(end, column, group, row);
                *end++ = ',';
            }
            end[-1] = '\n';
        }
    }
    return (size_t)(end - text);
}
