#include "tune/adam.h"

#include <math.h>

void adam_step(float *weights, float *gradient, float *mean, float *square, int count, int steps,
               float rate, float decay) {
    const float mean_memory = 0.9f, square_memory = 0.998f;
    float unbias =
        sqrtf(1 - powf(square_memory, (float)steps)) / (1 - powf(mean_memory, (float)steps));
    for (int i = 0; i < count; i++) {
        /* The tiny terms keep an idle weight's moments clear of slow, subnormal numbers. */
        mean[i] += (1 - mean_memory) * (gradient[i] - mean[i]) + 1e-20f;
        square[i] += (1 - square_memory) * (gradient[i] * gradient[i] - square[i]) + 1e-12f;
        weights[i] += rate * (unbias * mean[i] / sqrtf(square[i]) - decay * weights[i]);
        gradient[i] = 0;
    }
}
