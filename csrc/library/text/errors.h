/* Each thread's last failure. */
#pragma once

#include "library/battlesim.h"

/* Sets the message, as printf would write it, and returns `status`. */
battlesim_status fail(battlesim_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

const char *last_failure(void);

/* Returns from the caller if the call fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        battlesim_status failure = (call);                                                         \
        if (failure)                                                                               \
            return failure;                                                                        \
    } while (0)

/* Returns from the caller if a parameter is NULL. */
#define NEED(parameter)                                                                            \
    do {                                                                                           \
        if (!(parameter))                                                                          \
            return fail(BATTLESIM_BAD_ARGUMENT, "`%s` is NULL", #parameter);                       \
    } while (0)

static inline battlesim_status out_of_memory(void) {
    return fail(BATTLESIM_NO_MEMORY, "out of memory");
}
