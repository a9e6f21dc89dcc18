/* A shot with its answer. It holds only what the rules announce. */
#pragma once

#include "game/rules.h"

typedef enum { MISS, HIT, SUNK } Answer;

typedef struct {
    uint16_t cell;
    uint8_t answer;
    uint8_t size;   /* of the ship, if its length is announced; otherwise 0 */
    Placement ship; /* when SUNK under SUNK_REVEAL; otherwise NO_PLACEMENT */
} Shot;

ALWAYS_INLINE bool shot_has_size(const Rules *rules, Shot shot) {
    return shot.answer == SUNK || (shot.answer == HIT && rules->sunk == SUNK_NAMED);
}

/* The length that it announces, or 0. */
ALWAYS_INLINE int shot_length(const Rules *rules, Shot shot) {
    return shot_has_size(rules, shot) ? rules->length[shot.size] : 0;
}
