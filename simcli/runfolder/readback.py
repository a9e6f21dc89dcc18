"""Reads a stored run's units back, in order, as the records and notes that its workers gave.

It takes only files that are known to be as they were written, so it checks nothing.
"""

import contextlib
import csv
import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from simcli.base import values
from simcli.players.faults import FAULT_KINDS
from simcli.players.notes import Fault, Luck, Moves
from simcli.runfolder.checkpoint import Progress
from simcli.runfolder.duel_records import DuelRecords
from simcli.runfolder.recount import luck_in, shots_in
from simcli.runfolder.schema import DUEL_RECORDS, GAMES, MOVES
from simcli.settings.config import BaseConfig, Config
from simcli.settings.contest import Contest

# A seat as the files name it: a strategy, placer and touching rule, or a player and its opponent.
Labels = tuple[str, ...]


class Seat(NamedTuple):
    lane: int
    side: int


def seats_by_labels(config: BaseConfig) -> dict[Labels, Seat]:
    if isinstance(config, Config):
        return {entry.labels: Seat(lane, 0) for lane, entry in enumerate(config.entries)}
    return {
        (pair[side].name, pair[1 - side].name): Seat(lane, side)
        for lane, pair in enumerate(config.lanes)
        for side in (0, 1)
    }


class Readback:
    """Of the units that `progress` counts. Each file is opened at once, and read when needed."""

    def __init__(self, folder: Path, config: BaseConfig, progress: Progress) -> None:
        self.folder, self.config, self.progress = folder, config, progress
        self._files = contextlib.ExitStack()

    def close(self) -> None:
        self._files.close()

    @property
    def has_records(self) -> bool:
        if isinstance(self.config, Contest):
            size = self.progress.tally.units * DuelRecords(self.config).series_size
            return self.progress.extent(DUEL_RECORDS).size == size
        return GAMES in self.progress.files

    @property
    def has_moves(self) -> bool:
        """From the first unit on. A run may have been resumed without its earlier moves."""
        return any(unit == 0 for _, unit, _, _ in itertools.islice(self._rows(MOVES), 1))

    def records(self, seats: Sequence[Seat], start: int) -> Iterator[Any]:
        """For each unit from `start`, those of these seats' lanes, with that seat as the first."""
        if isinstance(self.config, Contest):
            count = max(0, self.progress.tally.units - start)
            codec, file = DuelRecords(self.config), self._open(DUEL_RECORDS)
            file.seek(start * codec.series_size)
            tables = (codec.unpack(file.read(codec.series_size)) for _ in range(count))
            return ([t[lane, :, :: 1 - 2 * side] for lane, side in seats] for t in tables)
        has_luck = self.config.has_luck
        return ([shots_in(line, has_luck) for line in lines] for lines in self._games(seats, start))

    def lucks(self, seats: Mapping[int, Seat], start: int) -> Iterator[tuple[int, Luck]]:
        """Of each game from `start` of these seats, each with the lane that is its key."""
        games = enumerate(self._games(list(seats.values()), start), start)
        return (
            (lane, luck_in(line, game))
            for game, lines in games
            for lane, line in zip(seats, lines, strict=True)
        )

    def _games(self, seats: Sequence[Seat], start: int) -> Iterator[list[bytes]]:
        """For each game from `start`, a line of games.csv for each seat."""
        assert isinstance(self.config, Config)
        firings, file = len(self.config.firing), self._open(GAMES)
        file.readline()
        games = zip(*[file] * (len(self.config.lanes) * firings), strict=False)
        places = [seat.lane * firings for seat in seats]
        wanted = itertools.islice(games, start, max(start, self.progress.tally.units))
        return ([lines[place] for place in places] for lines in wanted)

    def notes(self, name: str, seats: Mapping[Labels, Seat]) -> Iterator[tuple[int, Fault | Moves]]:
        """The rows of moves.csv or faults.csv for these seats, each with the lane given for it."""

        def note(unit: int, duel: int, side: int, fields: Sequence[str]) -> Fault | Moves:
            if name == MOVES:
                return Moves(unit, fields[0], fields[1], duel, side)
            shot, kind = int(fields[0]) if fields[0] else None, fields[1]
            return Fault(unit, shot, values.choice(kind, FAULT_KINDS), fields[2], duel, side)

        return (
            (seat.lane, note(unit, duel, seat.side, fields))
            for labels, unit, duel, fields in self._rows(name)
            if (seat := seats.get(labels))
        )

    def _open(self, name: str) -> BinaryIO:
        return self._files.enter_context((self.folder / name).open("rb"))

    def _rows(self, name: str) -> Iterator[tuple[Labels, int, int, list[str]]]:
        """Each row's seat, unit, duel and other fields."""
        if not (size := self.progress.extent(name).size):
            return iter(())
        rows = itertools.islice(csv.reader(_lines(self._open(name), size)), 1, None)
        if isinstance(self.config, Contest):
            return ((tuple(row[2:4]), int(row[0]), int(row[1]), row[4:]) for row in rows)
        return ((tuple(row[:3]), int(row[3]), 0, row[4:]) for row in rows)


def _lines(file: BinaryIO, size: int) -> Iterator[str]:
    for line in file:
        if (size := size - len(line)) < 0:
            return
        yield line.decode(errors="replace")
