"""The CSV files of a run and of a contest: their columns, and how their rows are made.

RunFormat and ContestFormat hold all that differs between the two kinds of folder. The rest of the
store uses them only through FolderFormat.
"""

import abc
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simcli import engine
from simcli.base import textio
from simcli.base.textio import Row
from simcli.game.notation import layout_text
from simcli.game.referee import shots_saved
from simcli.game.sea import sea_for
from simcli.players.catalogue import versions
from simcli.players.faults import FAULT_KINDS
from simcli.players.notes import Fault, Luck, Moves
from simcli.settings.config import BaseConfig, Config, Contest, opener
from simcli.stats import duels
from simcli.stats.duels import DuelTally, series_record
from simcli.stats.forfeits import file_order
from simcli.stats.ratings import Ratings
from simcli.stats.standings import ADJUSTED_COLUMNS, CLEARED_COLUMNS, excluding, has
from simcli.stats.tally import (
    SHOTS,
    Combination,
    Tally,
    combinations,
    fault_codes,
    histogram_rows,
    match_rows,
    noted_table,
    summary_rows,
    too_lucky,
)
from simcli.store.checkpoint import AnyTally, Lines, Progress
from simcli.store.journal import JOURNAL, BatchReader, journal_frame, journal_header
from simcli.workers.records import Batch

if TYPE_CHECKING:
    from simcli.engine.binding import ColumnFields

GAMES, DUELS = "games.csv", "duels.csv"
FAULTS, MOVES = "faults.csv", "moves.csv"
SUMMARY, HISTOGRAM, MATCHES = "summary.csv", "histogram.csv", "matches.csv"
PAIRINGS, STANDINGS, LEARNING, CELLS = "pairings.csv", "standings.csv", "learning.csv", "cells.csv"
BLANK = engine.common.BLANK_FIELD  # in ColumnValues, it stands for an empty field


class Schema(NamedTuple):
    """The columns of a CSV file."""

    columns: tuple[str, ...]
    filled: tuple[str, ...]  # those that have a value in every row
    needed: tuple[str, ...]  # those that must be present; a user may delete the others

    @classmethod
    def parse(cls, columns: str) -> "Schema":
        """Reads a list of columns, in which `!` marks one as filled and `?` as not needed."""
        marked = columns.split()
        filled, needed = (c for c in marked if "!" in c), (c for c in marked if "?" not in c)
        return cls(*(tuple(c.rstrip("!?") for c in group) for group in (marked, filled, needed)))


class ColumnValues(NamedTuple):
    """One column of a batch's rows."""

    values: ArrayLike  # whole numbers, as [row of a unit, unit]; either length may be 1
    labels: Sequence[str] = ()  # CSV fields; if there are any, each value is the index of one
    decimals: int = 0  # the decimal place that the values count


def csv_field(value: object) -> str:
    return textio.csv_line([value, ""]).removesuffix(",\n")


def _engine_column(columns: Sequence[ColumnValues]) -> "ColumnFields":
    """Joins columns that have the same values, since the engine is quicker with fewer."""
    values = np.atleast_2d(np.asarray(columns[0].values, np.int64))
    labels = [",".join(row).encode() for row in zip(*(c.labels for c in columns), strict=True)]
    lengths, step = np.array(list(map(len, labels)), np.int64), engine.common.LABEL_ALIGNMENT
    width = -(-lengths.max(initial=0) // step) * step
    padded = b"".join(label.ljust(width) for label in labels)
    by_row, by_unit = (length > 1 for length in values.shape)
    return values.tobytes(), by_row, by_unit, columns[0].decimals, padded, lengths.tobytes()


def _csv_rows(columns: Sequence[ColumnValues], units: int) -> memoryview:
    alike = itertools.groupby(columns, lambda c: id(c.values) if c.labels else object())
    rows = max(len(np.atleast_2d(column.values)) for column in columns)
    return engine.common.format_rows(tuple(_engine_column([*c]) for _, c in alike), units, rows)


class FolderFormat(abc.ABC):
    """Turns batches and tallies into files. Reading a folder needs only the class."""

    main: ClassVar[str]  # the file with a row for each game or duel
    last_file: ClassVar[str]  # the summary that is written last, and so marks a clean end
    schemas: ClassVar[Mapping[str, Schema]]  # of all its CSV files
    config_type: ClassVar[type[BaseConfig]]
    tally_type: ClassVar[type[AnyTally]]
    checks_names: ClassVar[bool] = False  # whether a file may name only the players in run.json

    def __init__(self, config: Any) -> None:
        self.config = config

    @staticmethod
    @abc.abstractmethod
    def record_type(duels: int) -> np.dtype[Any]:
        """Returns the dtype of one unit's record, given the games or duels in a unit."""

    @staticmethod
    @abc.abstractmethod
    def outcomes(table: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Returns the shots and the wins in a batch's table, as [lane, unit, duel, side]."""

    @abc.abstractmethod
    def forfeit(self, records: NDArray[Any], side: int) -> None:
        """Marks that side's forfeit in blank records, which are [game or duel, side]."""

    @abc.abstractmethod
    def main_columns(self, batch: Batch) -> Mapping[str, ColumnValues]:
        """Returns a batch's values for each column of the main file."""

    @abc.abstractmethod
    def note_key(self, lane: int, note: Any) -> str:
        """Returns the leading fields of a row of faults.csv or moves.csv, with a last comma."""

    @abc.abstractmethod
    def summaries(self, tally: Any) -> Iterator[tuple[str, Iterable[Row] | memoryview]]:
        """Yields the name of each file that is written at the end, and its rows or their text."""

    def empty_tally(self) -> AnyTally:
        return self.tally_type.empty(self.config)

    def columns(self, name: str) -> Sequence[str]:
        """Returns the columns that a file has under these settings."""
        return self.schemas[name].columns

    def describe(self, tally: Any) -> dict[str, Any]:
        """Returns the keys of run.json that not every folder has."""
        is_tested = self.config.has_luck or any(spec.source for spec in self.config.strategy)
        return {"too_lucky": too_lucky(self.config, tally.gains)} if is_tested else {}

    def completed(self, batch: Batch) -> Batch:
        """Returns the batch with any notes that the files need and the workers left out."""
        return batch

    @classmethod
    def appended_files(cls, no_games_csv: bool) -> tuple[str, ...]:
        """Returns the names of the CSV files that are appended to as the games come in."""
        return (FAULTS,) if no_games_csv else (cls.main, FAULTS, MOVES)

    @classmethod
    def summary_files(cls) -> list[str]:
        return [name for name in cls.schemas if name not in cls.appended_files(False)]

    def header(self, name: str) -> bytes:
        return textio.csv_line(self.columns(name)).encode()

    def write(
        self,
        source: BatchReader | None = None,
        batches: Iterable[Batch] = (),
        emit: Callable[[Lines], object] = lambda _: None,
    ) -> Progress:
        """Passes `emit` the journal and the appended files from their start.

        `source` is the reader that the batches come from, or None if they are played now.
        """
        has_results = source.has_results if source else not self.config.no_games_csv
        is_lossless = source.is_lossless if source else has_results
        lines = {JOURNAL: journal_header(self.config, has_results, is_lossless)}
        emit(lines := lines | ({self.main: self.header(self.main)} if has_results else {}))
        progress = Progress(self.empty_tally()).with_lines(lines)
        for batch in batches:
            emit(more := self.lines(batch, progress))
            progress = progress.plus(batch, self.config).with_lines(more)
        return progress

    def lines(self, batch: Batch, before: Progress) -> Lines:
        """Returns the bytes that a batch adds to the journal and to each CSV file."""
        has_results, faults = self.main in before.files, tuple(batch.noted(Fault))
        texts = {FAULTS: [self.note_key(at, n) + textio.csv_line(n[1:4]) for at, n in faults]}
        if not has_results:
            batch = Batch(batch.units, batch.table, batch.seconds, faults)
        texts[MOVES] = [
            f"{self.note_key(lane, note)}{note.layout},{note.cells}\n"
            for lane, note in batch.noted(Moves)
        ]
        lines: dict[str, bytes | memoryview] = {
            name: (b"" if name in before.files else self.header(name)) + "".join(rows).encode()
            for name, rows in texts.items()
            if rows
        }
        if has_results:
            columns = self.main_columns(batch)
            ordered = [columns[name] for name in self.columns(self.main)]
            lines[self.main] = _csv_rows(ordered, len(batch.units))
        return lines | ({JOURNAL: journal_frame(batch, has_results)} if lines else {})

    def summary_texts(self, tally: AnyTally) -> Iterator[tuple[str, bytes]]:
        for name, rows in self.summaries(tally):
            if isinstance(rows, memoryview):
                yield name, self.header(name) + rows
            else:
                yield name, textio.csv_text(self.columns(name), rows).encode()


class NotedColumn(NamedTuple):
    """A column at the end of games.csv, which shows the second field of a kind of note."""

    kind: Any
    decimals: int = 0  # the field is a whole number of this decimal place
    default: int = BLANK  # for a game that has no such note
    is_written: Callable[[Config], bool] = lambda _: True


NOTED_COLUMNS = {"luck": NotedColumn(Luck, 4, 0, lambda config: config.adjust_luck)}


class RunFormat(FolderFormat):
    config: Config
    main, last_file, config_type, tally_type = GAMES, SUMMARY, Config, Tally
    schemas = {  # noqa: RUF012 (the base class declares it)
        GAMES: Schema.parse("strategy! placer! touching! firing! game! shots! turns? fault?"),
        FAULTS: Schema.parse("strategy! placer touching game! shot fault! detail"),
        MOVES: Schema.parse("strategy! placer! touching! game! layout! cells"),
        SUMMARY: Schema.parse(
            "strategy! placer! touching! firing! games! faults? mean_shots sd_shots? ci_low "
            "ci_high min? p10? median p90 p99? max? mean_turns board? fleet? sunk? seed?"
        ),
        HISTOGRAM: Schema.parse("strategy! placer! touching! firing! shots! games!"),
        MATCHES: Schema.parse(
            "first! second! first_placer! second_placer! touching! firing! duels! first_wins! "
            "win_rate ci_low ci_high mean_turns both_faulted?"
        ),
    }

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self._entries = config.entries
        self._keys = [",".join(map(csv_field, entry.labels)) for entry in self._entries]
        # A game has a row for each combination of an entry and a firing rule.
        entries, labels = zip(*combinations(config), strict=True)
        self._row_entries, rows = np.array(entries), np.arange(len(entries))[:, None]
        self._saved = np.array([[shots_saved(config.fleet, c.firing)] for c in labels])
        self._labels = {
            name: ColumnValues(rows, [csv_field(getattr(c, name)) for c in labels])
            for name in Combination._fields
        }

    @staticmethod
    def record_type(duels: int) -> np.dtype[Any]:
        return SHOTS

    @staticmethod
    def outcomes(table: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Treats each game as a duel with one side, which nobody wins."""
        return table[..., None, None], np.zeros((*table.shape, 1, 1), bool)

    def forfeit(self, records: NDArray[Any], side: int) -> None:
        records[:] = self.config.board.cells

    def columns(self, name: str) -> Sequence[str]:
        more = {
            GAMES: [name for name, noted in NOTED_COLUMNS.items() if noted.is_written(self.config)],
            SUMMARY: [
                *ADJUSTED_COLUMNS * self.config.adjust_luck,
                *(*CLEARED_COLUMNS, "shot_limit") * bool(self.config.shot_limit),
            ],
            MATCHES: ["draws"] * self.config.equal_turns,
        }
        return [*self.schemas[name].columns, *more.get(name, ())]

    def main_columns(self, batch: Batch) -> Mapping[str, ColumnValues]:
        entries, codes = self._row_entries, fault_codes(batch)
        shots = batch.table[entries].astype(np.int64)
        faults = codes[entries] if codes.any() else np.zeros(1, np.int64)
        columns = {
            **self._labels,
            "game": ColumnValues(np.arange(batch.units.start, batch.units.stop)),
            "shots": ColumnValues(shots),
            "turns": ColumnValues(shots - self._saved * (faults == 0)),
            "fault": ColumnValues(faults, FAULT_KINDS),
        }
        for name, noted in NOTED_COLUMNS.items():
            if noted.is_written(self.config):
                values = noted_table(batch, noted.kind, noted.default)
                columns[name] = ColumnValues(values[entries], decimals=noted.decimals)
        return columns

    def note_key(self, lane: int, note: Any) -> str:
        return f"{self._keys[lane]},{note.unit},"

    def completed(self, batch: Batch) -> Batch:
        """Adds a note with the layout and no shots for each game that a bot never began."""
        faults = () if self.config.no_games_csv else batch.noted(Fault)
        unbegun = {(entry, note.unit) for entry, note in faults}
        if unbegun and (unbegun := unbegun - {(e, note.unit) for e, note in batch.noted(Moves)}):
            notes = list(batch.notes)
            for entry, game in unbegun:
                _, placer, rules = self._entries[entry]
                layout = layout_text(sea_for(rules).deal(self.config.seed, game, placer))
                notes.append((entry, Moves(game, layout, "")))
            return Batch(batch.units, batch.table, batch.seconds, (*sorted(notes, key=file_order),))
        return batch

    def summaries(self, tally: Tally) -> Iterator[tuple[str, Iterable[Row]]]:
        yield HISTOGRAM, histogram_rows(self.config, tally)
        yield MATCHES, match_rows(self.config, tally)
        yield SUMMARY, summary_rows(self.config, tally)

    def describe(self, tally: Tally) -> dict[str, Any]:
        own: dict[str, Any] = {"versus": self.config.versus} if self.config.versus else {}
        if tally.luck is not None:
            own["luck_version"] = versions()["luck_version"]
        return own | super().describe(tally)


class ContestFormat(FolderFormat):
    config: Contest
    main, last_file, config_type, tally_type = DUELS, STANDINGS, Contest, DuelTally
    checks_names = True
    schemas = {  # noqa: RUF012 (the base class declares it)
        DUELS: Schema.parse(
            "series! duel! first! second! winner turns first_shots! second_shots! first_fault! "
            "second_fault!"
        ),
        FAULTS: Schema.parse("series! duel! player! opponent shot fault! detail"),
        MOVES: Schema.parse("series! duel! player! opponent! layout cells"),
        PAIRINGS: Schema.parse(
            "player! opponent! series! duels! wins! win_rate ci_low ci_high series_won sd_wins "
            "faults! distinct_series? distinct_wins? distinct_sd_wins?"
        ),
        STANDINGS: Schema.parse("rank! player! elo! ci_low ci_high duels! win_rate! faults!"),
        LEARNING: Schema.parse("player! opponent! from_duel! to_duel! duels! wins! win_rate"),
        CELLS: Schema.parse("player! cell! hides opens"),
    }

    def __init__(self, config: Contest) -> None:
        super().__init__(config)
        pairings = [[spec.name for spec in pairing] for pairing in config.lanes]
        self._openers = np.array([opener(names, series=0) for names in pairings])
        # By seat, which is twice the pairing plus the side. The last stands for nobody.
        fields = {spec.name: csv_field(spec.name) for spec in config.strategy}
        self._names = [*(fields[name] for names in pairings for name in names), ""]

    @staticmethod
    def record_type(duels: int) -> np.dtype[Any]:
        return series_record(duels)

    @staticmethod
    def outcomes(table: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        return table["shots"], table["won"]

    @classmethod
    def standings_columns(cls, ranked: Iterable[Row]) -> list[str]:
        return [*cls.schemas[STANDINGS].columns, *["draws"] * has("draws", ranked)]

    def columns(self, name: str) -> Sequence[str]:
        more = {PAIRINGS: ["draws", "distinct_draws"], STANDINGS: ["draws"], LEARNING: ["draws"]}
        return [*self.schemas[name].columns, *more.get(name, []) * self.config.equal_turns]

    def forfeit(self, records: NDArray[Any], side: int) -> None:
        records["fault"][:, side], records["won"][:, side] = FAULT_KINDS.index("forfeit"), 0
        records["won"][:, 1 - side] = records["fault"][:, 1 - side] == 0

    def main_columns(self, batch: Batch) -> Mapping[str, ColumnValues]:
        rows = np.arange(batch.table[:, 0, :, 0].size)[:, None]
        pairings, duels = np.divmod(rows, self.config.duels)
        series = np.arange(batch.units.start, batch.units.stop)
        first = (self._openers[pairings] + series + duels) % 2

        def field(name: str, side: NDArray[Any] | int) -> NDArray[np.int64]:
            both = batch.table[name].swapaxes(1, 2).reshape(-1, len(series), 2)
            return np.where(side, both[..., 1], both[..., 0]).astype(np.int64)

        winner = field("won", 1)
        is_won, turns = field("won", winner), field("turns", winner)
        columns = {
            "series": ColumnValues(series),
            "duel": ColumnValues(duels),
            "winner": ColumnValues(
                np.where(is_won, 2 * pairings + winner, len(self._names) - 1), self._names
            ),
            "turns": ColumnValues(np.where(is_won | turns, turns, BLANK)),
        }
        for name, side in (("first", first), ("second", 1 - first)):
            columns[name] = ColumnValues(2 * pairings + side, self._names)
            columns[f"{name}_shots"] = ColumnValues(field("shots", side))
            columns[f"{name}_fault"] = ColumnValues(field("fault", side), FAULT_KINDS)
        return columns

    def note_key(self, lane: int, note: Any) -> str:
        seat = 2 * lane + note.side
        return f"{note.unit},{note.duel},{self._names[seat]},{self._names[seat ^ 1]},"

    def pairings(self, tally: DuelTally) -> list[Row]:
        """Returns the rows of pairings.csv as they would be read from it."""
        return list(map(textio.rounded, duels.pairing_rows(self.config, tally)))

    def _learning_text(self, tally: DuelTally) -> memoryview:
        """A large field has too many rows for Python to write."""
        counts = duels.learning_counts(self.config, tally)
        columns = {name: ColumnValues(values) for name, values in counts.items()}
        for name in ("player", "opponent"):
            columns[name] = ColumnValues(
                counts[name], [csv_field(s.name) for s in self.config.strategy]
            )
        rates = (counts["wins"] + counts["draws"] / 2) / counts["duels"]
        distinct, places = np.unique(rates, return_inverse=True)
        columns["win_rate"] = ColumnValues(places, list(map(csv_field, distinct.tolist())))
        return _csv_rows([columns[name] for name in self.columns(LEARNING)], len(counts["player"]))

    def summaries(self, tally: DuelTally) -> Iterator[tuple[str, Iterable[Row] | memoryview]]:
        yield PAIRINGS, (pairings := self.pairings(tally))
        yield LEARNING, self._learning_text(tally) if tally.series else ()
        yield CELLS, duels.cell_rows(self.config, tally)
        honest = excluding(too_lucky(self.config, tally.gains), pairings)
        yield STANDINGS, Ratings(honest).standings


FORMATS: Mapping[str, type[FolderFormat]] = {
    it.config_type.kind: it for it in (RunFormat, ContestFormat)
}
