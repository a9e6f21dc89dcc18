"""Games on their way from the workers to whoever reads them."""

import dataclasses
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.players.faults import FAULT_KINDS, Fault

BLOCK = 2  # games whose duels belong together


class Lead(NamedTuple):
    """Games that one entry has played, and that wait for the other entries."""

    entry: int
    first: int
    shots: list[int]
    faults: list[Fault]


@dataclass(frozen=True)
class Batch:
    """The same consecutive games of every entry."""

    games: range
    shots: NDArray[np.uint16]  # [entry, game]
    seconds: NDArray[np.float64]  # [entry]: the time in workers since the last batch
    faults: tuple[tuple[int, Fault], ...] = ()  # with their entries, in the order of games.csv
    logs: tuple[tuple[int, bytes], ...] = ()  # what entries have printed since the last batch
    leads: tuple[Lead, ...] = ()  # only in a batch of no games

    @classmethod
    def empty(cls, game: int, entries: int, leads: tuple[Lead, ...] = ()) -> "Batch":
        shots = np.zeros((entries, 0), np.uint16)
        return cls(range(game, game), shots, np.zeros(entries), leads=leads)

    def fault_codes(self) -> NDArray[np.uint8]:
        """[entry, game]: places in FAULT_KINDS, so zero for no fault."""
        codes = np.zeros(self.shots.shape, np.uint8)
        for entry, fault in self.faults:
            codes[entry, fault.game - self.games.start] = FAULT_KINDS.index(fault.kind)
        return codes

    def split(self, game: int) -> tuple["Batch", "Batch"]:
        """The games before this one, and the rest."""
        count = game - self.games.start
        early = sum(fault.game < game for _, fault in self.faults)
        head = dataclasses.replace(
            self, games=self.games[:count], shots=self.shots[:, :count], faults=self.faults[:early]
        )
        no_time = np.zeros_like(self.seconds)
        return head, Batch(self.games[count:], self.shots[:, count:], no_time, self.faults[early:])
