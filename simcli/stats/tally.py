"""Running counts, from which every statistic follows. They do not grow with the games."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simcli.tournament.config import Config
from simcli.tournament.schedule import BLOCK, Batch

Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Tally:
    """A pairing is [first strategy, second strategy, placer, touching rule]."""

    games: int
    seconds: NDArray[np.float64]  # [entry]
    histogram: Counts  # [entry, shots]
    blocks: Counts  # [pairing, duels of the block that the first player won]
    winner_shots: Counts  # [pairing], summed over duels

    @classmethod
    def empty(cls, config: Config) -> "Tally":
        entries, strategies = len(config.entries), len(config.strategy)
        pairings = (strategies, strategies, len(config.placer), len(config.touching))
        return cls(
            games=0,
            seconds=np.zeros(entries),
            histogram=np.zeros((entries, config.board.cells + 1), np.int64),
            blocks=np.zeros((*pairings, BLOCK + 1), np.int64),
            winner_shots=np.zeros(pairings, np.int64),
        )

    def plus(self, batch: Batch) -> "Tally":
        bins = self.histogram.shape[1]
        histogram = np.array([np.bincount(shots, minlength=bins) for shots in batch.shots])
        by_strategy = batch.shots.reshape(*self.winner_shots.shape[1:], -1)
        blocks, winner_shots = _duels(by_strategy)
        return Tally(
            games=self.games + len(batch.games),
            seconds=self.seconds + batch.seconds,
            histogram=self.histogram + histogram,
            blocks=self.blocks + blocks,
            winner_shots=self.winner_shots + winner_shots,
        )


def _duels(shots: NDArray[np.uint16]) -> tuple[Counts, Counts]:
    """Works out every duel from `shots[strategy, placer, touching, game]`.

    Both players need the same number of hits, so under either firing rule fewer shots means fewer
    turns, and a draw goes to the first player.
    """
    paired = shots.shape[-1] // BLOCK * BLOCK
    even = np.ascontiguousarray(shots[..., 0:paired:BLOCK])
    odd = np.ascontiguousarray(shots[..., 1:paired:BLOCK])
    blocks, winner_shots = [], []
    for first_even, first_odd in zip(even, odd, strict=True):
        won_even, won_odd = first_even <= odd, first_odd <= even
        outcomes = ~(won_even | won_odd), won_even ^ won_odd, won_even & won_odd
        blocks.append(np.stack([outcome.sum(axis=-1) for outcome in outcomes], axis=-1))
        both_winners = np.minimum(first_even, odd) + np.minimum(first_odd, even)
        winner_shots.append(both_winners.sum(axis=-1, dtype=np.int64))
    return np.array(blocks), np.array(winner_shots)
