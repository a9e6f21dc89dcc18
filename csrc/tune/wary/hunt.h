/* Measures exploitability: the hider searches for the worst layout against a fixed policy. */
#pragma once

#include "tune/wary/hider.h"
#include "tune/wary/trainer.h"

/* Prints the costliest layout, with its shots in fresh games. */
void hunt(Trainer *trainer, Hider *hider, Rng *rng);
