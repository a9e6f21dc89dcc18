/* The expert's judgement without looking ahead: the network's ranking of the cells. */
#pragma once

#include "strategies/expert/survey.h"

typedef struct {
    Surveyor surveyor;
    Survey survey;
    Network network;
} Instinct;

void load_tuned_network(Network *network, const Rules *rules);

/* `instinct` must start as zeros. False when out of memory. Either way, instinct_free frees it. */
bool instinct_init(Instinct *instinct, const Rules *rules);
void instinct_free(Instinct *instinct);

/* Writes the best cells, best first: at most `most`, and none scored more than `margin` below the
 * best. Returns how many, which is zero when the position's chances cannot be found. */
int instinct_rank(Instinct *instinct, const Position *position, int most, float margin,
                  Cell *cells);
