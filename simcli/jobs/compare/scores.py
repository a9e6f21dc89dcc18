"""Reads each strategy's shots from a run folder, or from a file like games.csv or summary.csv."""

import csv
import itertools
import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.base.errors import InputError, blaming
from simcli.base.textio import Row
from simcli.engine import MAX_CELLS
from simcli.game.rules import Board, Sunk, parse_board, parse_fleet, parse_shots
from simcli.players.notes import LUCK_UNIT, Fault, Luck
from simcli.settings.config import Config, Labels
from simcli.stats.inference import Moments, critical_t
from simcli.stats.standings import ADJUSTED_COLUMNS
from simcli.stats.tally import fault_codes, noted_table
from simcli.store import spill
from simcli.store.folder import unfinished
from simcli.store.formats import GAMES, SUMMARY, RunFormat
from simcli.store.journal import BatchReader
from simcli.store.manifest import MANIFEST, Plan
from simcli.store.store import Store
from simcli.workers.records import Batch

if TYPE_CHECKING:  # pandas is slow to load, and the verdict at the end of `run` does without it
    import pandas as pd

_GAME = np.dtype([("game", "i8"), ("shots", "i2"), ("fault", "u1"), ("luck", "i4")])


class GameScores(NamedTuple):
    """The results of some games of one entry, in the order of their numbers."""

    numbers: NDArray[np.int64]
    shots: NDArray[np.int64]
    faults: NDArray[np.uint8]  # places in FAULT_KINDS
    luck: NDArray[np.int64]  # in LUCK_UNITs; zeros if it is not known

    @classmethod
    def of_batch(cls, batch: Batch) -> list["GameScores"]:
        """Returns the games of each lane. A game that the batch lacks has zero shots."""
        numbers = np.arange(batch.units.start, batch.units.stop)
        columns = batch.table.astype(np.int64), fault_codes(batch), noted_table(batch, Luck)
        return [cls(numbers, *own) for own in zip(*columns, strict=True)]

    def pick(self, places: NDArray[np.intp]) -> "GameScores":
        return GameScores._make(column[places] for column in self)

    @property
    def adjusted(self) -> NDArray[np.int64]:
        """Each game's shots less its luck, in LUCK_UNITs."""
        return LUCK_UNIT * self.shots - self.luck

    def counted(self, limit: int | None) -> NDArray[np.int64]:
        """Returns each game's shots, or under a shot limit 1 if it was cleared and 0 if not."""
        return np.where((self.shots <= limit) & (self.faults == 0), 1, 0) if limit else self.shots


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


@dataclass(frozen=True, eq=False)
class Score:
    """One entry's results. Rows that differ only in the firing rule are counted once."""

    strategy: str
    placer: str
    touching: str
    moments: Moments
    faults: int
    games: StoredGames | None = None  # None when only a summary was read
    plain: Moments | None = None  # given when `moments` are those of adjusted shots
    limit: int | None = None  # given when they are those of the games cleared within it

    @property
    def labels(self) -> Labels:
        return self.strategy, self.placer, self.touching


@dataclass
class Totals:
    """The running sums from which a Score is made."""

    adjusted: bool
    limit: int | None = None
    games: int = 0
    total: int = 0
    squares: int = 0
    faults: int = 0
    adjusted_shots: int = 0
    adjusted_squares: int = 0

    def add(self, games: GameScores) -> None:
        counted = games.counted(self.limit)
        self.games += len(counted)
        self.total += int(counted.sum())
        self.squares += int(counted @ counted)
        self.faults += int(np.count_nonzero(games.faults))
        if self.adjusted:
            adjusted = games.adjusted.tolist()  # their squares may add up past 64 bits
            self.adjusted_shots += sum(adjusted)
            self.adjusted_squares += sum(shots * shots for shots in adjusted)

    def score(self, labels: Labels, games: StoredGames | None = None) -> Score:
        strategy, placer, touching = labels
        plain = Moments.of_sums(self.games, self.total, self.squares)
        if not self.adjusted:
            return Score(strategy, placer, touching, plain, self.faults, games, limit=self.limit)
        moments = Moments.of_sums(self.games, self.adjusted_shots, self.adjusted_squares, LUCK_UNIT)
        return Score(strategy, placer, touching, moments, self.faults, games, plain)


class Setup(NamedTuple):
    """The rules that must be the same for shot counts to be comparable."""

    board: Board
    fleet: tuple[int, ...]
    sunk: Sunk
    shot_limit: int | None = None

    @classmethod
    def of(cls, plan: Plan | None) -> "Setup | None":
        return cls(plan.board, plan.fleet, plan.sunk, plan.shot_limit) if plan else None


@dataclass(frozen=True)
class Scores:
    path: Path  # the file that was read
    store: Store | None  # the folder that the file is in
    setup: Setup | None
    entries: list[Score]

    @property
    def plan(self) -> Plan | None:
        return self.store.plan if self.store else None

    @property
    def has_games(self) -> bool:
        return self.entries[0].games is not None

    @property
    def adjusted(self) -> bool:
        return self.entries[0].plain is not None

    @property
    def too_lucky(self) -> list[str]:
        return self.plan.too_lucky if self.plan else []

    def unadjusted(self) -> "Scores":
        entries = [replace(s, moments=s.plain or s.moments, plain=None) for s in self.entries]
        return replace(self, entries=entries)


def _game_scores(reader: BatchReader, path: Path, store: Store | None) -> Scores:
    """Returns each entry's score from its games. Raises unless every entry has them all.

    The lanes' games are written side by side in a temporary file, so that any two can be paired.
    """
    reader.check_counts(store.units if store else None)
    plan, file, adjusted = store.plan if store else None, spill.Spill(), False
    starts = [lane * reader.most_units for lane, _ in reader.seats.values()]
    stops, entries = starts.copy(), []
    for batch in reader.batches(kinds=[Fault, Luck] if not plan or plan.adjust_luck else [Fault]):
        adjusted |= any(batch.noted(Luck))
        for lane, games in enumerate(GameScores.of_batch(batch)):
            rows = np.rec.fromarrays(games, _GAME).view(np.ndarray)
            rows = rows if games.shots.all() else rows[games.shots > 0]
            file.write(stops[lane] * _GAME.itemsize, rows.tobytes())
            stops[lane] += len(rows)
    for labels, (lane, _) in reader.seats.items():
        stored = StoredGames(file, range(starts[lane], stops[lane]))
        totals = Totals(adjusted, plan.shot_limit if plan else None)
        for games in stored:
            totals.add(games)
        entries.append(totals.score(labels, stored))
    return Scores(path, store, Setup.of(plan), entries)


def _summary_scores(rows: Iterable[Row], adjusted: bool, setup: Setup | None) -> list[Score]:
    """Returns a score for each entry of summary.csv, whose fields may be numbers or texts."""
    scores: dict[Labels, Score] = {}
    for row in rows:
        labels, games = (row["strategy"], row["placer"], row["touching"]), int(row["games"])
        plain = Moments(games, float(row["mean_shots"]), float(row["sd_shots"]) if games > 1 else 0)
        score = Score(*labels, plain, int(row["faults"]))
        if setup and setup.shot_limit:
            cleared = round(float(row["cleared"]) * games)
            moments = Moments.of_sums(games, cleared, cleared)
            score = replace(score, moments=moments, limit=setup.shot_limit)
        if adjusted:
            mean, low, high = (float(row[column] or 0) for column in ADJUSTED_COLUMNS)
            # Only the interval tells the deviation. It is taken as wide as its rounding allows.
            margin = (high - low + 1 / LUCK_UNIT) / 2
            sd = margin * math.sqrt(games) / critical_t(games - 1) if games > 1 else 0
            score = replace(score, moments=Moments(games, mean, sd), plain=plain)
        scores.setdefault(labels, score)
    return list(scores.values())


def _check_summary(table: "pd.DataFrame", plan: Plan | None, adjusted: bool) -> Setup | None:
    """Raises unless the table can be a whole summary.csv. Returns its setup, if that is known."""
    from simcli.store.csvfile import check_words, refuse, require

    if "mean_shots" not in table:
        raise InputError(f"has no column game or mean_shots; give a run's {GAMES} or {SUMMARY}")
    require(table, [*RunFormat.schemas[SUMMARY].filled, "faults", "mean_shots"])
    check_words(table)
    if table.empty:
        raise InputError("has no results below its header; the file may be cut off")
    refuse(table, table.games < 1, "{strategy} has no games")
    require(table[table.games > 1], ["sd_shots"])
    refuse(table, ~table.mean_shots.between(1, MAX_CELLS), "{mean_shots} cannot be a mean of shots")
    refuse(table, table.sd_shots < 0, "{sd_shots} cannot be a standard deviation")
    refuse(table, table.duplicated([*Config.label_columns, "firing"]), "{strategy} is listed twice")
    if plan:
        refuse(table, table.games != plan.units, f"{{games}} games are not the run of {MANIFEST}")
        if len(table) < (planned := plan.entries * table.firing.nunique()):
            raise InputError(f"is cut off: it has {len(table)} of the {planned} rows in {MANIFEST}")
    means = table.groupby([*Config.label_columns], observed=True).mean_shots
    lacking = means.transform("size") < table.firing.nunique()
    refuse(table, lacking, "{strategy} has only firing {firing}; the file is cut off or edited")
    differs = table.mean_shots != means.transform("first")
    refuse(table, differs, "the mean of {strategy} differs between the firing rules")
    if adjusted:
        require(table, ["adjusted_shots"])
        require(table[table.games > 1], ADJUSTED_COLUMNS)
        mean, low, high = (table[column] for column in ADJUSTED_COLUMNS)
        wrong = ~mean.between(1, 2 * MAX_CELLS) | (low > mean) | (high < mean)
        refuse(table, wrong, "the adjusted shots of {strategy} are not possible")

    known, source = Setup.of(plan), MANIFEST if plan else "the lines above"
    if {"board", "fleet", "sunk"} <= set(table.columns):
        require(table, columns := [name for name in Setup._fields if name in table])
        for line, board, fleet, sunk, *limit in table[columns].drop_duplicates().itertuples():
            with blaming(f"line {line}"):
                rules = parse_board(board), parse_fleet(fleet), sunk
                setup = Setup(*rules, *map(parse_shots, limit))
                if setup != (known := known or setup):
                    raise InputError(
                        f"the board, fleet, sunk rule or limit is not that of {source}"
                    )
    if known and known.shot_limit:
        require(table, ["cleared"])
        refuse(table, ~table.cleared.between(0, 1), "{cleared} cannot be a share of games")
    return known


def _file_scores(path: Path, store: Store | None, is_own: bool = False) -> Scores:
    """Reads a file of games or a summary. `is_own` is whether it is one of the store's files."""
    from simcli.store import csvfile, importer

    plan = store.plan if store else None
    rest = store.pieces(path.name) if store and is_own else csvfile.read_pieces(path)
    pieces = itertools.chain([first := next(rest)], rest)
    if "game" in first:
        reader = importer.GameImporter(path, lambda name: pieces if name == GAMES else (), plan, {})
        return _game_scores(reader, path, store)
    table = csvfile.joined(path, pieces)
    # In a run that was not adjusted, such columns are the user's own.
    adjusted = set(ADJUSTED_COLUMNS) <= set(table.columns) and (not plan or plan.adjust_luck)
    with blaming(str(path)):
        setup = _check_summary(table, plan, adjusted)
    return Scores(path, store, setup, _summary_scores(csvfile.records(table), adjusted, setup))


def _stored_summary(store: Store) -> Scores:
    """Reads a folder's summary.csv. If its checksum holds, it needs no checks and no pandas."""
    path, plan = store.folder / SUMMARY, store.plan
    if not (path.exists() and store.checksum(SUMMARY)) or store.is_edited(SUMMARY):
        return _file_scores(path, store, is_own=True)
    rows = csv.DictReader(path.read_text("utf-8").splitlines())
    setup = Setup.of(plan)
    return Scores(path, store, setup, _summary_scores(rows, plan.adjust_luck, setup))


def store_at(path: Path) -> Store | None:
    """Opens the run that a path is or is in, or returns None. Raises if it is unfinished."""
    folder = path if os.path.isdir(path) else path.parent  # noqa: PTH112 (Path's may raise)
    store = Store(folder) if os.path.exists(folder / MANIFEST) else None  # noqa: PTH110
    if store and not store.plan.complete:
        raise InputError(unfinished(folder))
    return store


def read_scores(path: Path, store: Store | None) -> Scores:
    """Reads the scores in a file, or in a folder's games, or else in the folder's summary."""
    if store and path in (store.folder / name for name in ("", MANIFEST, GAMES, SUMMARY)):
        if path.name != SUMMARY and store.reader.has_results:
            return _game_scores(store.reader, store.folder / GAMES, store)
        if path.name != GAMES:
            return _stored_summary(store)
    if os.path.isdir(path):  # noqa: PTH112
        if not (files := [path / name for name in (GAMES, SUMMARY) if (path / name).exists()]):
            raise InputError(f"{path} is not a run folder: it has no {GAMES} or {SUMMARY}")
        path = files[0]
    return _file_scores(path, store)
