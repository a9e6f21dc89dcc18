/* What the tuners share. */
#pragma once

#include <stdint.h>

/* Results are reported on small seeds, so tuning never meets their layouts. */
#define TUNING_SEED UINT64_C(0x7E57ED5EED)

typedef struct {
    double count, sum, squares;
} Average;

void average_add(Average *average, double value);
double average_mean(Average average);
double average_error(Average average);

/* Prints a C file that defines the array `declaration`, in whole units of 1 / `scale`. */
void print_weights(const char *target, const char *header, const char *declaration,
                   const float *weights, int count, float scale);
