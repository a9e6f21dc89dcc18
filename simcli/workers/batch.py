"""Records on their way from the workers to whoever reads them."""

import bisect
import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from simcli.workers.records import Note, Records

Kind = TypeVar("Kind")

# By lane: records that wait for the other lanes. They only save playing again.
Leads = tuple[tuple[int, Records], ...]


@dataclass(frozen=True)
class Batch:
    """The same consecutive units of every lane."""

    units: range
    table: NDArray[Any]  # [lane, unit]
    seconds: NDArray[np.float64]  # [lane]: the time in workers since the last batch
    notes: tuple[tuple[int, Note], ...] = ()  # with their lanes; by unit, and then by lane
    leads: Leads = ()  # only in a batch of no units

    def noted(self, kind: type[Kind]) -> Iterator[tuple[int, Kind]]:
        return ((lane, note) for lane, note in self.notes if isinstance(note, kind))

    def split(self, unit: int) -> tuple["Batch", "Batch"]:
        """The units before this one, with all the time, and the rest."""
        count = unit - self.units.start
        early = bisect.bisect_left(self.notes, unit, key=lambda pair: pair[1][0])
        head = dataclasses.replace(
            self, units=self.units[:count], table=self.table[:, :count], notes=self.notes[:early]
        )
        no_time = np.zeros_like(self.seconds)
        return head, Batch(self.units[count:], self.table[:, count:], no_time, self.notes[early:])
