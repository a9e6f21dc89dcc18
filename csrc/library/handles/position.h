/* A position as a handle. */
#pragma once

#include "library/handles/log.h"
#include "library/handles/rules.h"

struct battlesim_position {
    Handle handle;
    battlesim_rules *rules;
    Log log;
};

/* As battlesim_position_odds. */
battlesim_status find_public_odds(const Position *position, int effort, battlesim_odds *odds);
