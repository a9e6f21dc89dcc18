/* Rivals that are built to beat `champion`, to measure how much an opponent can take back.
 *
 * The fair ones use only what a bot is told. The others have more than its source: they read its
 * memory and try layouts out on it, and lack only its random numbers. */
#pragma once

#include "placers/placer.h"
#include "tune/wary/trainer.h"

/* Prints the share of duels that `champion` wins against each. `reply` is the best shooter that is
 * known against `guarded`, and `hard_layouts` lists some that `wary` is slow on. False when out of
 * memory. */
bool play_rivals(const Placer *guarded, Trainer *reply, const Placer *hard_layouts, int series);
