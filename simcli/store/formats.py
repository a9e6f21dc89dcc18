"""What differs between the folder of a run and that of a contest.

runs.py and contests.py each implement FolderFormat, and the rest of the store asks only that.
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
from simcli.players.notes import Fault, Moves
from simcli.settings.config import BaseConfig
from simcli.store.checkpoint import AnyTally, Lines, Progress
from simcli.store.journal import JOURNAL, BatchReader, journal_frame, journal_header
from simcli.workers.records import Batch

if TYPE_CHECKING:
    from simcli.engine.binding import ColumnFields

FAULTS = "faults.csv"
MOVES = "moves.csv"
Standings = tuple[list[Row], Sequence[str]]
BLANK = engine.common.BLANK_FIELD  # in a Column, an empty field


class Schema(NamedTuple):
    """The columns of a CSV file."""

    columns: tuple[str, ...]
    filled: tuple[str, ...]  # in every row
    needed: tuple[str, ...]  # a reader does without the others, should a spreadsheet drop them

    @classmethod
    def parse(cls, columns: str) -> "Schema":
        """`!` marks a column that is filled, and `?` one that is not needed."""
        marked = columns.split()
        filled, needed = (c for c in marked if "!" in c), (c for c in marked if "?" not in c)
        return cls(*(tuple(c.rstrip("!?") for c in group) for group in (marked, filled, needed)))


class ColumnValues(NamedTuple):
    """One column of a batch's rows."""

    values: ArrayLike  # whole numbers, as [row of a unit, unit]; either length may be 1
    labels: Sequence[str] = ()  # CSV fields; if there are any, each value is the index of one
    decimals: int = 0  # the decimal place that the values count


def csv_field(text: str) -> str:
    return textio.csv_line([text, ""]).removesuffix(",\n")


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
    """Turns batches and counts into files. The class alone is enough to read a folder."""

    main: ClassVar[str]  # the file with a row for each game or duel
    last: ClassVar[str]  # the summary that is written last, to show that all is in good order
    schemas: ClassVar[Mapping[str, Schema]]  # of all its CSV files
    tally_type: ClassVar[Callable[..., AnyTally]]

    def __init__(self, config: BaseConfig) -> None:
        self.config = config

    @staticmethod
    @abc.abstractmethod
    def record_type(duels: int) -> np.dtype[Any]:
        """The record of a unit of so many games or duels."""

    @staticmethod
    @abc.abstractmethod
    def outcomes(table: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The shots and the wins in a batch's table, each as [lane, unit, duel, side]."""

    @staticmethod
    @abc.abstractmethod
    def standings(rows: Callable[[str], list[Row]], versus: str | None) -> Standings:
        """The rows that the command prints and their columns, given any file's rows by its name."""

    @abc.abstractmethod
    def empty_tally(self) -> AnyTally: ...

    @abc.abstractmethod
    def forfeit(self, records: NDArray[Any], side: int) -> None:
        """Marks that side's forfeit in blank records, which are [game or duel, side]."""

    @abc.abstractmethod
    def main_columns(self, batch: Batch) -> Mapping[str, ColumnValues]:
        """The main file's rows, by column."""

    @abc.abstractmethod
    def note_key(self, lane: int, note: Any) -> str:
        """The fields that open a note's row in faults.csv or moves.csv, with their last comma."""

    @abc.abstractmethod
    def summaries(self, tally: Any) -> Iterator[tuple[str, Iterable[Row]]]:
        """The files that are written at the end, with their rows."""

    def columns(self, name: str) -> Sequence[str]:
        """Those that a file has under these settings."""
        return self.schemas[name].columns

    def describe(self, tally: Any) -> dict[str, Any]:
        """The keys of run.json that only this kind has."""
        return {}

    def completed(self, batch: Batch) -> Batch:
        """Adds what the files need and no worker gave."""
        return batch

    @classmethod
    def growing(cls, no_games_csv: bool) -> tuple[str, ...]:
        """The CSV files that grow as the games come in."""
        return (FAULTS,) if no_games_csv else (cls.main, FAULTS, MOVES)

    @classmethod
    def summary_files(cls) -> list[str]:
        return [name for name in cls.schemas if name not in cls.growing(False)]

    def header(self, name: str) -> bytes:
        return textio.csv_line(self.columns(name)).encode()

    def write(
        self,
        source: BatchReader | None = None,
        batches: Iterable[Batch] = (),
        emit: Callable[[Lines], object] = lambda _: None,
    ) -> Progress:
        """Emits the growing files from their start, for batches of `source` or from the workers."""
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
        """What a batch adds to the journal and to the CSV files."""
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
            yield name, textio.csv_text(self.columns(name), rows).encode()
