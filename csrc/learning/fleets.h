/* A cache of the whole layouts that an opponent has used, to predict one that it uses again. */
#pragma once

#include "game/layout.h"
#include "game/position.h"

enum { MOST_FLEETS = 64 };

typedef struct {
    Layout layout;
    float uses;
    int next; /* the one that came after it last time, or -1 */
} Fleet;

typedef struct {
    int count, latest;
    Fleet at[MOST_FLEETS];
} Fleets;

/* `layout` must be sorted. When there is no room, the least used is forgotten. */
void fleets_add(Fleets *fleets, const Rules *rules, const Layout *layout);

/* Writes each layout's chance of being the next, given that one of them is. */
void fleets_chances(const Fleets *fleets, float *chances);

/* Returns the index of a sorted layout, or -1. */
int fleets_find(const Fleets *fleets, const Rules *rules, const Layout *layout);

/* Whether the layout would have answered shot number `shot` as it was, if it fits those before. */
bool layout_answers_alike(const Layout *layout, const Position *position, int shot);
