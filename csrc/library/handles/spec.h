/* Reads a built-in's spec: `[NAME=]KIND[:OPTION=VALUE,...]`. The name is only a label. */
#pragma once

#include "library/handles/hider.h"
#include "play/player.h"

typedef struct {
    const Strategy *strategy;
    double options[MAX_OPTIONS], mistakes;
    PlacerChoice placer, prior;
} Spec;

battlesim_status read_spec(const char *text, Spec *spec);
