"""Running counts, from which every statistic follows. They do not grow with the games."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simcli.game.referee import first_wins
from simcli.players.faults import FAULT_KINDS
from simcli.players.notes import Fault
from simcli.settings.config import Config
from simcli.stats.luck import no_sums, sums_of
from simcli.workers.batch import Batch

BLOCK = 2  # games whose duels belong together
SHOTS = np.dtype(np.uint16)  # the record of a game

Counts = NDArray[np.int64]


def fault_codes(batch: Batch) -> NDArray[np.uint8]:
    """[entry, game]: places in FAULT_KINDS, so zero for no fault."""
    codes = np.zeros(batch.table.shape, np.uint8)
    for entry, fault in batch.noted(Fault):
        codes[entry, fault.unit - batch.units.start] = FAULT_KINDS.index(fault.kind)
    return codes


@dataclass(frozen=True)
class Tally:
    """A pairing is [first strategy, second strategy, pair of placers, touching rule]."""

    games: int
    seconds: NDArray[np.float64]  # [entry]
    histogram: Counts  # [entry, shots]
    faults: Counts  # [entry]
    blocks: Counts  # [pairing, duels of the block that the first player won]
    winner_shots: Counts  # [pairing], summed over duels
    both_faulted: Counts  # [pairing]: the duels that neither won
    waiting: NDArray[np.uint16]  # [entry, game]: an odd last game, whose duels await its partner
    luck: Counts | None = None  # [entry, field of Sums], under --adjust-luck

    @classmethod
    def empty(cls, config: Config) -> "Tally":
        entries, strategies = len(config.entries), len(config.strategy)
        pairings = (strategies, strategies, len(config.placer_pairs), len(config.touching))
        return cls(
            games=0,
            seconds=np.zeros(entries),
            histogram=np.zeros((entries, config.board.cells + 1), np.int64),
            faults=np.zeros(entries, np.int64),
            both_faulted=np.zeros(pairings, np.int64),
            blocks=np.zeros((*pairings, BLOCK + 1), np.int64),
            winner_shots=np.zeros(pairings, np.int64),
            waiting=np.zeros((entries, 0), np.uint16),
            luck=no_sums(config) if config.adjust_luck else None,
        )

    @property
    def units(self) -> int:
        return self.games

    def plus(self, batch: Batch) -> "Tally":
        bins = self.histogram.shape[1]
        histogram = np.array([np.bincount(shots, minlength=bins) for shots in batch.table])
        faulted = fault_codes(batch) > 0
        # A faulted game has as many shots as there are cells, and loses even to a game that long.
        standing = np.concatenate([self.waiting, batch.table + faulted], axis=1)
        paired = standing.shape[1] // BLOCK * BLOCK
        _, strategies, pairs, rules = self.winner_shots.shape
        placers = len(standing) // strategies // rules
        firsts = seconds = standing[:, :paired].reshape(strategies, placers, rules, paired)
        if pairs > placers:
            # Each player fires at the layouts of the other's placer.
            firsts, seconds = np.tile(firsts, (1, placers, 1, 1)), seconds.repeat(placers, axis=1)
        blocks, winner_shots, both_faulted = _duels(firsts, seconds, fault=bins)
        return Tally(
            games=self.games + len(batch.units),
            seconds=self.seconds + batch.seconds,
            histogram=self.histogram + histogram,
            faults=self.faults + faulted.sum(axis=1),
            both_faulted=self.both_faulted + both_faulted,
            blocks=self.blocks + blocks,
            winner_shots=self.winner_shots + winner_shots,
            waiting=standing[:, paired:],
            luck=None if self.luck is None else self.luck + sums_of(batch),
        )


def _duels(
    firsts: NDArray[np.uint16], seconds: NDArray[np.uint16], fault: int
) -> tuple[Counts, Counts, Counts]:
    """Works out every duel from each seat's shots, as [strategy, pair of placers, touching, game].

    A faulted game is marked with `fault`, one more than its shots.
    """
    firsts = np.stack([firsts[..., 0::BLOCK], firsts[..., 1::BLOCK]], axis=-2)
    seconds = np.stack([seconds[..., 1::BLOCK], seconds[..., 0::BLOCK]], axis=-2)
    blocks, winner_shots, both_faulted = [], [], []
    for first in firsts:
        wins = first_wins(first, seconds, fault).sum(axis=-2, dtype=np.uint8)
        blocks.append(np.stack([(wins == n).sum(axis=-1) for n in range(BLOCK + 1)], axis=-1))
        winners = np.minimum(first, seconds)
        both_faulted.append((winners == fault).sum(axis=(-2, -1)))
        winner_shots.append(winners.sum(axis=(-2, -1), dtype=np.int64) - both_faulted[-1])
    return np.array(blocks), np.array(winner_shots), np.array(both_faulted)
