/* The checks that the library's tests share. They see only the public header. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "battlesim.h"

#define EXPECT(condition)                                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: failed: %s\nThe last error was: %s\n", __FILE__, __LINE__,     \
                    #condition, battlesim_error());                                                \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

#define SUCCEEDS(call) EXPECT((call) == BATTLESIM_OK)

#define FAILS(call, status, words)                                                                 \
    EXPECT((call) == BATTLESIM_##status && strstr(battlesim_error(), words))
