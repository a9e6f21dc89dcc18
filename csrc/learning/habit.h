/* Names the plainest habit that an opponent model has found, for showing to a person. */
#pragma once

#include "learning/opponent_model.h"

typedef struct {
    const char *name;
    const char *noticed; /* follows "it has noticed", and speaks to the opponent */
} Habit;

Habit plainest_habit(const Findings *findings);
