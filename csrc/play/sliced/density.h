/* Finds the densest cell, as odds/approximating/density.h does, in the positions of many games of
 * the classic fleet.
 *
 * Each step narrows every game's ties by the candidates of one rank. A game fires once it has one
 * tie left, or no rank. The others go on to their next rank while those hear their answers. */
#pragma once

#include "game/rules.h"
#include "play/sliced/answers.h"

enum { DENSITY_BITS = 6 };

/* It must start as zeros. */
typedef struct {
    Slice firing, shots[BOARD_BITS]; /* the result of a step */

    Slice unshot[BOARD_BITS], hits[BOARD_BITS];
    Slice room[BOARD_BITS]; /* the cells that a candidate may lie on */
    Slice afloat[SLICED_SIZES], both_twins;

    /* Where hits are named: the placements, by their sterns, that agree with the names. For each
     * size, the last shot ruled out those that cover it, or those that do not, or none. */
    Slice agreeing[DIRECTIONS][BOARD_BITS][SLICED_SIZES];
    Slice must_avoid[SLICED_SIZES], must_cover[SLICED_SIZES];
    Slice twin_hits_over[SLICED_LENGTH(TWIN_SIZE)];

    Slice rank_over[SLICED_LONGEST], ties[BOARD_BITS], densities[DENSITY_BITS][BOARD_BITS];
} SlicedDensity;

/* Takes in the answers to the last step's shots, gives the lanes `started` an empty board, and
 * makes a step. */
void sliced_density_step(SlicedDensity *games, const Rules *rules, const SlicedAnswers *answers,
                         Slice started);

/* A step reads each wreck from the answers, so it is only for games whose player would know that
 * too. Returns the lanes in which it would not, or would learn more from it than a step does. */
Slice sliced_density_doubts(const SlicedDensity *games, const Rules *rules,
                            const SlicedAnswers *answers);
