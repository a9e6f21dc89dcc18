#include "library/text/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "library/text/errors.h"

static bool is_digit(char character) { return '0' <= character && character <= '9'; }

battlesim_status fold_text(const char *text, char folded[LONGEST_TEXT + 1]) {
    static const char TIMES[] = "\xC3\x97";
    int length = 0;
    for (; *text; text++) {
        if (length == LONGEST_TEXT)
            return fail(BATTLESIM_BAD_ARGUMENT, "the text is longer than %d bytes", LONGEST_TEXT);
        if (!strncmp(text, TIMES, 2))
            folded[length++] = 'x', text++;
        else if ('A' <= *text && *text <= 'Z')
            folded[length++] = (char)(*text - 'A' + 'a');
        else
            folded[length++] = (unsigned char)*text < ' ' ? ' ' : *text;
    }
    folded[length] = '\0';
    return BATTLESIM_OK;
}

char *cut_word(char **rest, const char *separators) {
    char *word = *rest + strspn(*rest, " "), *end = word + strcspn(word, separators);
    *rest = *end ? end + 1 : NULL;
    while (end > word && end[-1] == ' ')
        end--;
    *end = '\0';
    return word;
}

int find_word(const char *word, const char *const *list) {
    for (int index = 0; list[index]; index++)
        if (!strcmp(word, list[index]))
            return index;
    return -1;
}

int read_whole(const char **text) {
    enum { HUGE_WHOLE = 1000000 };
    int whole = is_digit(**text) ? 0 : -1;
    for (; is_digit(**text); ++*text)
        whole = whole < HUGE_WHOLE ? 10 * whole + (**text - '0') : whole;
    return whole;
}

/* The digits and the power of ten are both exact, so the one rounding is that of strtod. */
bool read_number(const char *text, double *number) {
    enum { MOST_DIGITS = 15, LARGEST_POWER = 22 };
    double digits = 0, scale = 1;
    int count = 0, power = 0;
    for (bool past_point = false; is_digit(*text) || (*text == '.' && !past_point); text++)
        if (*text == '.')
            past_point = true;
        else
            digits = 10 * digits + (*text - '0'), count++, power -= past_point;
    if (*text == 'e') {
        int sign = *++text == '-' ? -1 : 1;
        text += *text == '-' || *text == '+';
        int exponent = read_whole(&text);
        if (exponent < 0)
            return false;
        power += sign * exponent;
    }
    int steps = power < 0 ? -power : power;
    if (*text || count == 0 || count > MOST_DIGITS || steps > LARGEST_POWER)
        return false;
    while (steps--)
        scale *= 10;
    *number = power < 0 ? digits / scale : digits * scale;
    return true;
}

void append_text(char *text, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, BATTLESIM_TEXT_SIZE - used, format, arguments);
    va_end(arguments);
}
