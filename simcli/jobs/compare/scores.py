"""Each strategy's shots in a run, from a folder or one of its CSV files, checked to be whole."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.game.rules import Board, Sunk
from simcli.players.notes import LUCK_UNIT, Fault, Luck
from simcli.settings.config import Labels
from simcli.stats.inference import Moments
from simcli.stats.tally import fault_codes, luck_table
from simcli.store import spill
from simcli.store.journal import BatchReader
from simcli.store.manifest import Plan
from simcli.store.store import Store
from simcli.workers.records import Batch

_GAME = np.dtype([("game", "i8"), ("shots", "i2"), ("fault", "i1"), ("luck", "i4")])


class GameScores(NamedTuple):
    """In the order of their numbers."""

    numbers: NDArray[np.int64]
    shots: NDArray[np.int64]
    faults: NDArray[np.int8]  # places in FAULT_KINDS
    luck: NDArray[np.int64]  # in LUCK_UNITs; zeros if it is not known

    @classmethod
    def of_batch(cls, batch: Batch) -> list["GameScores"]:
        """By lane. A game that the batch lacks has no shots."""
        numbers = np.arange(batch.units.start, batch.units.stop)
        columns = (
            batch.table.astype(np.int64),
            fault_codes(batch).astype(np.int8),
            luck_table(batch)[0],
        )
        return [cls(numbers, *own) for own in zip(*columns, strict=True)]

    def pick(self, places: NDArray[np.intp]) -> "GameScores":
        return GameScores(
            self.numbers[places], self.shots[places], self.faults[places], self.luck[places]
        )

    @property
    def adjusted(self) -> NDArray[np.int64]:
        """In LUCK_UNITs."""
        return LUCK_UNIT * self.shots - self.luck


@dataclass(frozen=True)
class StoredGames:
    """All the games of one entry, which may be too many for memory."""

    file: spill.Spill
    places: range

    def __iter__(self) -> Iterator[GameScores]:
        for start in self.places[:: spill.ROWS_IN_MEMORY]:
            count = min(spill.ROWS_IN_MEMORY, self.places.stop - start)
            data = self.file.read(start * _GAME.itemsize, count * _GAME.itemsize)
            found = np.frombuffer(data, _GAME)
            shots, luck = (found[field].astype(np.int64) for field in ("shots", "luck"))
            yield GameScores(found["game"], shots, found["fault"], luck)


@dataclass(frozen=True)
class Score:
    """One entry's results. Rows that differ only in the firing rule are counted once."""

    strategy: str
    placer: str
    touching: str
    moments: Moments
    faults: int
    games: StoredGames | None = None  # None when only a summary was read
    plain: Moments | None = None  # given when `moments` are those of adjusted shots


@dataclass
class Totals:
    """Adds games up to a score."""

    adjusted: bool
    games: int = 0
    shots: int = 0
    squares: int = 0
    faults: int = 0
    adjusted_shots: int = 0
    adjusted_squares: int = 0

    def add(self, games: GameScores) -> None:
        self.games += len(games.shots)
        self.shots += int(games.shots.sum())
        self.squares += int(games.shots @ games.shots)
        self.faults += int(np.count_nonzero(games.faults))
        if self.adjusted:
            adjusted = games.adjusted.tolist()  # their squares may add up past 64 bits
            self.adjusted_shots += sum(adjusted)
            self.adjusted_squares += sum(shots * shots for shots in adjusted)

    def score(self, labels: Labels, games: StoredGames | None = None) -> Score:
        strategy, placer, touching = labels
        plain = Moments.of_sums(self.games, self.shots, self.squares)
        if not self.adjusted:
            return Score(strategy, placer, touching, plain, self.faults, games)
        moments = Moments.of_sums(self.games, self.adjusted_shots, self.adjusted_squares, LUCK_UNIT)
        return Score(strategy, placer, touching, moments, self.faults, games, plain)


class Setup(NamedTuple):
    """What must be the same for shot counts to be comparable."""

    board: Board
    fleet: tuple[int, ...]
    sunk: Sunk

    @classmethod
    def of(cls, plan: Plan | None) -> "Setup | None":
        return cls(plan.board, plan.fleet, plan.sunk) if plan else None


@dataclass(frozen=True)
class Scores:
    path: Path  # the file that was read
    plan: Plan | None
    setup: Setup | None
    entries: list[Score]
    store: Store | None  # the folder that the file is in

    @property
    def has_games(self) -> bool:
        return self.entries[0].games is not None

    @property
    def adjusted(self) -> bool:
        return self.entries[0].plain is not None

    def unadjusted(self) -> "Scores":
        entries = [replace(s, moments=s.plain or s.moments, plain=None) for s in self.entries]
        return replace(self, entries=entries)


def _scores_of(reader: BatchReader, may_be_adjusted: bool) -> Iterator[Score]:
    """Writes each lane's games side by side in a temporary file, so that any two can be paired."""
    file, adjusted = spill.Spill(), False
    starts = [lane * reader.most_units for lane, _ in reader.seats.values()]
    stops = starts.copy()
    for batch in reader.batches(kinds=[Fault, Luck] if may_be_adjusted else [Fault]):
        adjusted |= any(batch.noted(Luck))
        for lane, games in enumerate(GameScores.of_batch(batch)):
            rows = np.rec.fromarrays(games, _GAME).view(np.ndarray)
            rows = rows if games.shots.all() else rows[games.shots > 0]
            file.write(stops[lane] * _GAME.itemsize, rows.tobytes())
            stops[lane] += len(rows)
    for labels, (lane, _) in reader.seats.items():
        stored, totals = StoredGames(file, range(starts[lane], stops[lane])), Totals(adjusted)
        for games in stored:
            totals.add(games)
        yield totals.score(labels, stored)


def game_scores(reader: BatchReader, path: Path, store: Store | None) -> Scores:
    """Raises unless every entry has all its games."""
    plan = store.plan if store else None
    reader.check_whole(store.units if store else None)
    entries = list(_scores_of(reader, not plan or plan.adjust_luck))
    return Scores(path, plan, Setup.of(plan), entries, store)
