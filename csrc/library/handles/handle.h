/* What every handle starts with, so that dispatch.c can pick its build. */
#pragma once

#include <stdbool.h>

#include "library/text/errors.h"

typedef enum { RULES_HANDLE = 0xBA771E, POSITION_HANDLE, PLAYER_HANDLE, REFEREE_HANDLE } HandleKind;

typedef struct {
    HandleKind kind; /* catches mix-ups from languages that see every handle as void * */
    int board_bits;
} Handle;

static inline bool is_handle(const void *pointer, HandleKind kind) {
    return pointer && ((const Handle *)pointer)->kind == kind;
}

/* Returns from the caller unless a parameter is a handle of this kind. */
#define NEED_HANDLE(parameter, kind)                                                               \
    do {                                                                                           \
        NEED(parameter);                                                                           \
        if (!is_handle(parameter, kind))                                                           \
            return fail(BATTLESIM_BAD_ARGUMENT, "`%s` is another kind of handle", #parameter);     \
    } while (0)
