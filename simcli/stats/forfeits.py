"""Decides what a bot forfeits, from its faults in the order of the files.

A seat is one side of a lane, and a place counts a lane's games, or its duels through every series.
Once a seat forfeits, its lane is played no more.
"""

import dataclasses
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from simcli.base.values import counted
from simcli.players.faults import FAULTS_BEFORE_FORFEIT
from simcli.players.notes import Fault
from simcli.settings.config import BaseConfig
from simcli.workers.records import Batch, Note

AFTER_STREAK = f"after {FAULTS_BEFORE_FORFEIT} faults in a row"


class Forfeit(NamedTuple):
    place: int  # the first that is forfeit
    reason: str


def seats_of(config: BaseConfig) -> list[str]:
    """Returns the name of the player in each seat."""
    return [spec.name for lane in config.lanes for spec in lane]


def file_order(pair: tuple[int, Note]) -> tuple[int, ...]:
    """Returns the key that sorts a lane and its note as the rows of the files are sorted."""
    lane, note = pair
    return note[0], lane, getattr(note, "duel", 0), getattr(note, "side", 0)


@dataclass(frozen=True)
class Forfeits:
    """Each seat's faults and forfeit so far, which is all that later games depend on."""

    streaks: Mapping[int, range] = field(default_factory=dict)  # the latest faults in a row
    first: Mapping[int, Forfeit] = field(default_factory=dict)
    counts: Mapping[int, int] = field(default_factory=dict)  # of faults, without the forfeits

    def lanes(self, config: BaseConfig) -> dict[int, int]:
        """Returns the place where play stops, for each lane that has a forfeit."""
        sides, stops = len(config.lanes[0]) if self.first else 1, dict[int, int]()
        for seat, (place, _) in self.first.items():
            stops[seat // sides] = min(place, stops.get(seat // sides, place))
        return stops

    def by_name(self, config: BaseConfig) -> Counter[str]:
        """Returns each player's number of faults over all its seats."""
        seats, totals = seats_of(config), Counter[str]()
        for seat, count in self.counts.items():
            totals[seats[seat]] += count
        return totals

    def after(self, batch: Batch, config: BaseConfig) -> "Forfeits":
        """Returns the state after a batch, whether or not `enforce` was applied to it."""
        if not (faults := list(batch.noted(Fault))):
            return self
        streaks, first, counts = dict(self.streaks), dict(self.first), Counter(self.counts)
        seats, totals, duels = seats_of(config), self.by_name(config), config.unit_size
        sides = len(seats) // len(config.lanes)
        for lane, fault in faults:
            seat, place = lane * sides + fault.side, fault.unit * duels + fault.duel
            both = range(lane * sides, (lane + 1) * sides)
            if fault.kind == "forfeit":
                first.setdefault(seat, Forfeit(place, fault.detail))
            if any(first[other].place <= place for other in both if other in first):
                continue
            last = streaks.get(seat, range(0))
            streaks[seat] = range(last.start if place == last.stop else place, place + 1)
            counts[seat] += 1
            totals[seats[seat]] += 1
            if len(streaks[seat]) == FAULTS_BEFORE_FORFEIT:
                first[seat] = Forfeit(place + 1, AFTER_STREAK)
            if totals[seats[seat]] == config.max_faults:
                reason = f"after {counted(totals[seats[seat]], 'fault')} (--max-faults)"
                for own in (own for own, name in enumerate(seats) if name == seats[seat]):
                    start = place + 1 if own == seat else (fault.unit + (own < seat)) * duels
                    first.setdefault(own, Forfeit(start, reason))
        return Forfeits(streaks, first, counts)

    def enforce(
        self, batch: Batch, config: BaseConfig, write: Callable[[NDArray[Any], int], None]
    ) -> Batch:
        """Returns the batch with forfeits in place of the games played after them.

        `write` marks a forfeit, given records as [place, side] and the side that forfeits.
        """
        if not (batch.units and self.first):
            return batch
        stops, duels, table = self.lanes(config), config.unit_size, batch.table.copy()
        places = range(batch.units.start * duels, batch.units.stop * duels)
        sides = len(config.lanes[0])
        notes = [
            (lane, note)
            for lane, note in batch.notes
            if note[0] * duels + getattr(note, "duel", 0) < stops.get(lane, places.stop)
        ]
        for lane, stop in stops.items():
            table[lane].reshape(-1, sides)[max(0, stop - places.start) :] = 0
        for seat, (start, reason) in self.first.items():
            (lane, side), played = divmod(seat, sides), max(0, start - places.start)
            write(table[lane].reshape(-1, sides)[played:], side)
            lost = (divmod(place, duels) for place in places[played:])
            notes += ((lane, Fault(unit, None, "forfeit", reason, d, side)) for unit, d in lost)
        return dataclasses.replace(batch, table=table, notes=tuple(sorted(notes, key=file_order)))
