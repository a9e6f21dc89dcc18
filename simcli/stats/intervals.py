"""95% confidence intervals."""

import functools
import math
from statistics import NormalDist
from typing import Any, NamedTuple

from simcli.base.tables import Row

CONFIDENCE = 0.95
_UPPER_TAIL = (1 + CONFIDENCE) / 2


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


@functools.lru_cache(maxsize=256)
def t_quantile(freedom: float) -> float:
    """Returns the quantile of Student's t that a 95% interval reaches to.

    Every run needs it, and scipy would take six times as long as mpmath to load.
    """
    import mpmath

    def excess(t: float) -> Any:
        share = mpmath.betainc(0.5, freedom / 2, 0, t**2 / (freedom + t**2), regularized=True)
        return share - CONFIDENCE

    # It falls from 12.7 at one degree of freedom towards 1.96.
    return float(mpmath.findroot(excess, (1.9, 2 + 11 / freedom), solver="anderson"))


def wilson_interval(rate: float, trials: float, quantile: float) -> tuple[float, float]:
    """Returns Wilson's score interval for a rate seen in so many independent trials."""
    spread = quantile**2 / trials
    margin = math.sqrt(spread * rate * (1 - rate) + spread**2 / 4)
    low, high = ((rate + spread / 2 + side * margin) / (1 + spread) for side in (-1, 1))
    return max(0.0, min(low, rate)), min(1.0, max(high, rate))


# Series that came out alike prove no certainty, so a count of wins varies by at least one duel.
LEAST_VARIANCE = 1.0


class SeriesSample(NamedTuple):
    """One player's results in the distinct series of a pairing."""

    series: int
    duels: int
    wins: int
    variance: float  # of `wins`, estimated from how the series vary

    @classmethod
    def of(cls, row: Row) -> "SeriesSample":
        """Reads a row of pairings.csv. Without the `distinct_` columns, every series counts."""
        if (series := row.get("distinct_series")) in (None, row["series"]):
            variance = row["series"] * (row["sd_wins"] or 0) ** 2
            return cls(row["series"], row["duels"], row["wins"], variance)
        duels, wins = row["duels"] // row["series"] * series, row["distinct_wins"]
        # Bots that repeat themselves may play nearly the same series from either seat, so a small
        # spread between those is not believed: they vary at least as independent duels do.
        variance = max(series * row["distinct_sd_wins"] ** 2, wins * (1 - wins / duels))
        return cls(series, duels, wins, variance)

    def interval(self) -> tuple[float, float]:
        """Returns the interval of the win rate, which needs at least two series.

        It is Wilson's interval for the number of independent duels that would vary as much, with
        Student's t for the series (after Korn and Graubard).
        """
        series, duels, wins, variance = self
        trials = wins * (duels - wins) / max(variance, LEAST_VARIANCE) or duels
        return wilson_interval(wins / duels, trials, t_quantile(series - 1))
