/* The network of worths, as it learns from games.
 *
 * Each shot's worths learn to explain what the rest of the game came to, against the misses that
 * the network expected before the shot. The later shots' own luck is taken out of that first. */
#pragma once

#include "luck/luck.h"

typedef struct {
    Worths worths, gradient, mean, square;
    int steps;
    struct {
        Appraisal appraisal;
        float surprises[KINDS]; /* what happened, less its chance */
        float water;            /* still unshot */
        bool missed;
    } shots[BOARD_BITS];
} Student;

void student_init(Student *student, Rng *rng);

/* Adds a whole game to the gradient, and returns its luck by the weights as they are. */
double student_watch(Student *student, Assessor *assessor, uint64_t game, const Layout *layout,
                     const uint8_t *cells, int count);

void student_step(Student *student, float rate);
