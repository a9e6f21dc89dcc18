#include "tune/common.h"

#include <math.h>
#include <stdio.h>

void average_add(Average *average, double value) {
    average->count++;
    average->sum += value;
    average->squares += value * value;
}

double average_mean(Average average) { return average.sum / average.count; }

double average_error(Average average) {
    double mean = average_mean(average);
    return sqrt((average.squares / average.count - mean * mean) / average.count);
}

void print_weights(const char *target, const char *header, const char *declaration,
                   const float *weights, int count, float scale) {
    printf("/* Written by `make %s`. */\n#include \"%s\"\n\n", target, header);
    printf("/* clang-format off */\nconst int16_t %s = {", declaration);
    for (int i = 0; i < count; i++) {
        float weight = fmaxf(-INT16_MAX, fminf(roundf(weights[i] * scale), INT16_MAX));
        printf("%s%d,", i % 16 ? "" : "\n", (int)weight);
    }
    printf("\n};\n");
    fflush(stdout);
}
