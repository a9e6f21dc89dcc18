"""95% confidence intervals."""

import math
from statistics import NormalDist

from scipy.special import stdtrit

CONFIDENCE = 0.95
_UPPER_TAIL = (1 + CONFIDENCE) / 2


def mean_interval(mean: float, sd: float, count: int) -> tuple[float, float]:
    """Student's t interval, for at least two independent games."""
    margin = float(stdtrit(count - 1, _UPPER_TAIL)) * sd / math.sqrt(count)
    return mean - margin, mean + margin


def win_rate_interval(lost_both: int, split: int, won_both: int) -> tuple[float, float]:
    """For blocks of two duels, which share their layouts and so are not independent.

    Twice the win rate less one is a difference of paired proportions, so this is the Bonett-Price
    interval: a normal one after adding a block at each extreme. That keeps its coverage when
    nearly all blocks end alike.
    """
    blocks = lost_both + split + won_both + 2
    won, lost = (won_both + 1) / blocks, (lost_both + 1) / blocks
    lead = won - lost
    margin = NormalDist().inv_cdf(_UPPER_TAIL) * math.sqrt((won + lost - lead**2) / blocks)
    return max(0.0, (1 + lead - margin) / 2), min(1.0, (1 + lead + margin) / 2)
