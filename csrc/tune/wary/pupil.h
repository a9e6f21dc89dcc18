/* Improves the judges by playing, with policy gradient.
 *
 * Most of a game's length is the luck of the draws. The tuner knows the layout, and so the exact
 * chance that a draw finds each ship. A find less its chance has mean zero, so it is dropped from
 * the result, weighted by what a critic has learnt that such a find is worth. That holds against
 * any hider. */
#pragma once

#include "game/layout.h"
#include "strategies/wary/judge.h"

/* The critic is linear in a few traits of the position, for each set of ships afloat. It gives the
 * misses to come, the worth of finding a ship of each class, and that of hitting a damaged one. */
enum { STAGES = 2 << (CLASSES + 1), TRAITS = 8, MORE_DAMAGE = CLASSES, TO_COME, VERDICTS };

/* A shot that was drawn, in lane 0, with other draws from the same lottery to hold it against. */
typedef struct {
    bool finishing;
    int stage, misses;
    float gates[GATES], traits[TRAITS], verdicts[VERDICTS], surprises[TO_COME];
    Stance stance;
    Floats maps[MAPS], worth, log_chances;
    float luck;
} Draws;

typedef struct {
    Judges judges, gradient, mean, square;
    int steps;
    float critic[STAGES][VERDICTS][TRAITS];
    Floats unit_gradient[2][MAPS][UNITS]; /* by lane, until the next step */
    Outlook outlook;
    Draws moves[BOARD_BITS];
    int move_count;
} Pupil;

/* Starts as a shooter that keeps to its lattices. NULL when out of memory. */
Pupil *pupil_create(const Rules *rules, Rng *rng);

/* Returns the shots less their luck: the same mean, with far less noise. */
float pupil_play(Pupil *pupil, const Rules *rules, const Layout *layout, Rng *rng);

/* Learns from the game just played. `curiosity` rewards a spread of shots. */
void pupil_review(Pupil *pupil, float curiosity);

/* Steps along the gradient of the games reviewed since the last step. */
void pupil_step(Pupil *pupil, float rate);
