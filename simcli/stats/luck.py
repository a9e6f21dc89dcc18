"""Adjusted shots, and the test of whether a bot hits more often than is possible by luck."""

import logging
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli import engine
from simcli.players.notes import LUCK_UNIT, Luck
from simcli.settings.config import Config
from simcli.stats.inference import Moments
from simcli.workers.batch import Batch

Counts = NDArray[np.int64]

FALSE_ACCUSATIONS = 1e-4  # the chance that a run names any honest bot
_STAKES = tuple(2.0**power for power in range(-8, 2))
_CARRY = 1 << 24  # a sum of squares would pass 64 bits, so it is kept in two parts


class Sums(NamedTuple):
    """Exact sums over one entry's games, in LUCK_UNITs."""

    adjusted: int
    high_squares: int
    low_squares: int
    surplus: int
    variance: int

    def moments(self, games: int) -> Moments:
        squares = self.high_squares * _CARRY + self.low_squares
        return Moments.of_sums(games, self.adjusted, squares, LUCK_UNIT)

    def is_too_lucky(self, alpha: float) -> bool:
        """Tests whether the hits exceed their chances, with a false alarm rate of at most `alpha`.

        A gambler who bets on each shot to hit, at its fair odds, cannot expect to gain. The wealth
        has at least this logarithm (Bennett), and ever grows k-fold with chance at most 1/k
        (Ville).
        """
        gains = (s * self.surplus - (math.expm1(s) - s) * self.variance for s in _STAKES)
        return max(gains) / LUCK_UNIT > math.log(len(_STAKES) / alpha)


def adjusted_reach(reach: int) -> int:
    """Returns how far two games' adjusted shots can differ, given how far their shots can."""
    return reach + engine.common.most_good_luck(reach)


def luck_table(batch: Batch) -> Counts:
    """Returns the luck as [field of Luck, entry, game], with zeros for a game never begun."""
    table = np.zeros((len(Luck._fields) - 1, *batch.table.shape), np.int64)
    if rows := [(entry, *luck) for entry, luck in batch.noted(Luck)]:
        entries, games, *figures = np.array(rows).T
        table[:, entries, games - batch.units.start] = figures
    return table


def no_sums(config: Config) -> Counts:
    return np.zeros((len(config.entries), len(Sums._fields)), np.int64)


def sums_of(batch: Batch) -> Counts:
    """Returns the batch's sums as [entry, field of Sums]."""
    luck, surplus, variance = luck_table(batch)
    adjusted = LUCK_UNIT * batch.table.astype(np.int64) - luck
    fields = adjusted, *np.divmod(adjusted**2, _CARRY), surplus, variance
    return np.stack([field.sum(axis=1) for field in fields], axis=1)


def too_lucky(config: Config, sums: Counts) -> list[str]:
    """Returns the names of the bots that hit significantly more often than their chances allow."""
    rows = zip(config.entries, sums.tolist(), strict=True)
    bots = [(entry.spec.name, Sums(*row)) for entry, row in rows if entry.spec.source]
    found = (name for name, own in bots if own.is_too_lucky(FALSE_ACCUSATIONS / len(bots)))
    return list(dict.fromkeys(found))


def peeking_notes(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        yield (
            f"{name} is too lucky: its hits outrun their chances beyond doubt, as if it could peek "
            "at the layout, so its results cannot be trusted"
        )


def warn_of_peeking(names: Iterable[str]) -> None:
    for note in peeking_notes(names):
        logging.getLogger(__name__).warning("%s", note)
