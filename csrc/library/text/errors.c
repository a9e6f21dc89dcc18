#include "library/text/errors.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char message[512];

battlesim_status fail(battlesim_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

const char *last_failure(void) { return message; }
