/* A small neural network that gives each choice its odds, for eight cells at a time.
 *
 * One hidden layer reads a cell's maps. The score weighs that layer and the maps themselves, and
 * the odds are two to its power. Those weights, and the layer's biases, are linear in the gates, so
 * each stage of the game can value a cell in its own way. */
#pragma once

#include "strategies/wary/outlook.h"

enum { UNITS = 12, MAP_SLOTS = 32 };
_Static_assert((int)MAPS <= MAP_SLOTS, "every map has a weight");

/* The part that all the cells of a position share. */
typedef struct {
    float unit_bias[UNITS], unit_weight[UNITS], map_weight[MAP_SLOTS];
} Stance;

enum { STANCE_FLOATS = sizeof(Stance) / sizeof(float) };
_Static_assert(STANCE_FLOATS % FLOAT_LANES == 0, "a stance is whole vectors");

typedef struct {
    float map_to_unit[MAPS][UNITS];
    Stance gate_to_stance[GATES];
} Judge;

typedef struct {
    Judge of[2]; /* by Outlook.finishing */
} Judges;

enum { JUDGES_WEIGHTS = sizeof(Judges) / sizeof(float) };

/* For ships that may touch and for ships apart, in units of 1 / JUDGES_SCALE. `make tune-wary`
 * writes them. */
enum { JUDGES_SCALE = 1024 };
extern const int16_t JUDGES_ALLOWED[JUDGES_WEIGHTS], JUDGES_APART[JUDGES_WEIGHTS];

void load_tuned_judges(Judges *judges, const Rules *rules);

typedef struct {
    Stance stance;
    int lanes;
    float total, odds[BOARD_BITS];           /* zero for a cell that is no choice */
    float running[BOARD_BITS / FLOAT_LANES]; /* the total so far, after each vector */
} Lottery;

/* The outlook must have several choices. */
void lottery_open(Lottery *lottery, const Judges *judges, const Outlook *outlook);

Cell lottery_draw(const Lottery *lottery, Rng *rng);
