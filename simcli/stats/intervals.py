"""95% confidence intervals."""

import math
from statistics import NormalDist

CONFIDENCE = 0.95
_UPPER_TAIL = (1 + CONFIDENCE) / 2
_MANY = 900


def mean_interval(mean: float, sd: float, count: int) -> tuple[float, float]:
    """Student's t interval, for at least two independent games."""
    margin = t_quantile(count - 1) * sd / math.sqrt(count)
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


def t_quantile(freedom: float) -> float:
    """scipy takes as long to load as a short run to play, so many degrees of freedom do without."""
    if freedom >= _MANY:
        # Fisher's expansion, whose next term is then below 1e-11.
        z = NormalDist().inv_cdf(_UPPER_TAIL)
        terms = (
            z,
            (z**3 + z) / 4,
            (5 * z**5 + 16 * z**3 + 3 * z) / 96,
            (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        )
        return sum(term / freedom**power for power, term in enumerate(terms))
    from scipy.special import stdtrit

    return float(stdtrit(freedom, _UPPER_TAIL))


def wins_variance(series: int, sd: float) -> float:
    """Of all the wins. Series that came out alike prove no certainty: one duel counts as odd."""
    return max(series * sd**2, 1.0)


def clustered_rate_interval(wins: int, duels: int, series: int, sd: float) -> tuple[float, float]:
    """For at least two series, whose wins have the standard deviation `sd`.

    It is Wilson's interval for the number of independent duels that would vary as much, with
    Student's t for the series (after Korn and Graubard).
    """
    rate = wins / duels
    worth = rate * (1 - rate) * duels**2 / wins_variance(series, sd) if 0 < wins < duels else duels
    spread = t_quantile(series - 1) ** 2 / worth
    margin = math.sqrt(spread * rate * (1 - rate) + spread**2 / 4)
    low, high = ((rate + spread / 2 + side * margin) / (1 + spread) for side in (-1, 1))
    return max(0.0, min(low, rate)), min(1.0, max(high, rate))
