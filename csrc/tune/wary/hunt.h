/* Lets the hider loose on judges that no longer change, to see how bad a layout it can find. */
#pragma once

#include "tune/wary/hider.h"
#include "tune/wary/trainer.h"

/* Prints the dearest layout, with its shots in fresh games. */
void hunt(Trainer *trainer, Hider *hider, Rng *rng);
