/* Adam with weight decay, on any array of floats. */
#pragma once

/* Takes step number `steps` along `gradient`, and clears it. `mean` and `square` are the running
 * moments, and start as zeros. */
void adam_step(float *weights, float *gradient, float *mean, float *square, int count, int steps,
               float rate, float decay);
