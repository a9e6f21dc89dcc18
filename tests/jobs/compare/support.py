"""Distributions of paired differences whose mean is known: chances from -REACH to REACH."""

import numpy as np

REACH = 83
DIFFERENCES = np.arange(-REACH, REACH + 1)

NORMAL = np.exp(-0.5 * (DIFFERENCES / 12) ** 2)
NORMAL /= NORMAL.sum()

# A small patch: it saves 40 shots in one game of a thousand, and costs one in forty of them.
RARE_GAIN = np.zeros(len(DIFFERENCES))
RARE_GAIN[[REACH - 40, REACH, REACH + 1]] = 0.001, 0.959, 0.04
RARE_LOSS = RARE_GAIN[::-1]


def shifted(chances, shots):
    return (1 - shots) * chances + shots * np.roll(chances, 1)


def draw_counts(rng, chances, games):
    return rng.multinomial(games, chances)
