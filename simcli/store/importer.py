"""Reads a folder's CSV files as the batches that its journal would give.

It serves a folder with no journal, such as a committed baseline, and one whose files were edited.
The rows may be in any order. A game or a duel that the files lack has a record of zeros.
"""

import abc
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simcli.base.errors import InputError, blaming
from simcli.engine import MAX_CELLS
from simcli.game.rules import FIRING
from simcli.players.faults import FAULT_KINDS
from simcli.players.notes import LUCK_UNIT, STORED_NOTES, Fault, Moves
from simcli.settings.config import Config, Labels, LaneSeat
from simcli.stats.forfeits import file_order
from simcli.stats.tally import adjusted_reach
from simcli.store import formats, spill
from simcli.store.csvfile import check_words, refuse, require
from simcli.store.journal import ALL_UNITS, BatchReader, NoteKinds
from simcli.store.manifest import MANIFEST, Plan
from simcli.workers.records import Batch, Note

Pieces = Callable[[str], Iterable[pd.DataFrame]]  # of a file by its name; none if it is missing
_PLACE = [("unit", "i8"), ("duel", "i4"), ("lane", "i4"), ("side", "i1"), ("line", "i8")]
_NOTE_ROW = np.dtype([*_PLACE, ("fields", "O")])
_NOTE_FILES = {
    Moves: (formats.MOVES, ["layout", "cells"]),
    Fault: (formats.FAULTS, ["shot", "fault", "detail"]),
}
_Notes = list[tuple[int, Note]]


def _groups(piece: pd.DataFrame, columns: Sequence[str]) -> tuple[NDArray[np.intp], list[Labels]]:
    """Returns each row's group number by these columns, and the labels of each group."""
    parts = [piece[column].cat for column in columns]
    names = [part.categories.tolist() for part in parts]
    shape = [max(1, len(known)) for known in names]
    groups, keys = pd.factorize(np.ravel_multi_index([p.codes.to_numpy() for p in parts], shape))
    codes = zip(*np.unravel_index(keys, shape), strict=True)
    return groups, [tuple(known[c] for known, c in zip(names, own, strict=True)) for own in codes]


def _fault_codes(column: "pd.Series[Any]") -> "pd.Series[Any]":
    return column.cat.set_categories(FAULT_KINDS).cat.codes


class Importer(BatchReader):
    """Reads the main CSV file when it is created, and the others when they are needed."""

    _format: type[formats.FolderFormat]
    _row: np.dtype[Any]  # of the main file
    _has_whole_records: bool

    def __init__(
        self, main: Path, pieces: Pieces, plan: Plan | None, seats: Mapping[Labels, LaneSeat]
    ) -> None:
        """Reads the file `main`. Seats that `seats` lacks get new lanes, in the file's order."""
        self.seats: dict[Labels, LaneSeat] = dict(seats)
        self._main, self._pieces, self._plan, self._given = main, pieces, plan, seats
        self._config, self._duels = self._format.config_type, plan.duels if plan else 1
        self._counts = Counter[Labels]()  # of the rows that should be one for each game or duel
        self._sorters: dict[object, spill.Sorter] = {None: spill.Sorter(self._row)}
        self.noted, self._faults, self.has_results = list[str](), 0, False
        for piece in pieces(self._format.main):
            with blaming(str(main)):
                require(piece, self._format.schemas[self._format.main].filled)
                check_words(piece)
                self._sorters[None].add(self._read(piece))
            self.has_results = True
        self.most_units = -(-max(self._counts.values(), default=0) // self._duels)
        self.is_lossless = self.has_results and self._has_whole_records

    @abc.abstractmethod
    def _read(self, piece: pd.DataFrame) -> NDArray[Any]:
        """Checks and converts a piece of the main file, counts its rows and adds their seats."""

    @abc.abstractmethod
    def _fill(self, table: NDArray[Any], rows: NDArray[Any], start: int, notes: _Notes) -> _Notes:
        """Puts rows into a table that begins at unit `start`. Returns all the notes."""

    def check_counts(self, units: int | None) -> None:
        """Raises if a seat has fewer units. Without a number, raises if the file looks cut off."""
        with blaming(str(self._main)):
            if not self._counts and units != 0:
                raise InputError("has no results below its header; the file may be cut off")
            fewest, labels = min(((n, key) for key, n in self._counts.items()), default=(0, ()))
            most = max(self._counts.values()) if units is None else units * self._duels
            # The file is in the order of the games, so a cut leaves some strategies just one short.
            if fewest == most - 1 if units is None else fewest < most:
                noun = self._config.game_noun
                raise InputError(
                    f"is cut off or edited: {', '.join(labels)} has {fewest:,} of {most:,} {noun}s"
                )

    def check_complete(self, units: int) -> None:
        """Raises unless the files hold so many units of the given seats, and of no others."""
        if self.has_results:
            self.check_counts(units)
            width = len(self._config.label_columns)
            counted = {frozenset(labels[:width]) for labels in self._counts}
            if not units and not counted:
                return
            if self.seats != self._given or counted != set(map(frozenset, self._given)):
                raise InputError(f"{self._main} does not have the players of {MANIFEST}")
            if self.most_units > units or self._sorter(Fault).count < self._faults:
                raise InputError(
                    f"{self._main} does not agree with {MANIFEST} and {formats.FAULTS}"
                )

    def _placed(self, piece: pd.DataFrame, row: np.dtype[Any], seats: Any) -> NDArray[Any]:
        """Returns rows with only their places filled in. `seats` has each one's lane and side."""
        unit, *duel = self._config.number_columns
        refuse(piece, piece[unit] < 0, f"{self._config.unit_key} count from 0, not {{{unit}}}")
        if self._plan:
            beyond = piece[unit] >= self._plan.units
            refuse(piece, beyond, f"{unit} {{{unit}}} is not in the run of {MANIFEST}")
        rows = np.zeros(len(piece), row)
        rows["unit"], rows["line"] = piece[unit], piece.index
        rows["lane"], rows["side"] = seats.reshape(-1, 2).T
        if duel:
            refuse(piece, ~piece.duel.between(0, self._duels - 1), "a series has no duel {duel}")
            rows["duel"] = piece.duel
        return rows

    def _add_seat(self, labels: Labels) -> LaneSeat:
        return self.seats.setdefault(labels, LaneSeat(len(self.seats), 0))

    def _sorter(self, kind: Any) -> spill.Sorter:
        """Returns the sorted rows of one kind of note, and reads their file the first time."""
        if kind not in self._sorters:
            (name, columns), sorter = _NOTE_FILES[kind], spill.Sorter(_NOTE_ROW)
            labels = self._config.label_columns
            for piece in self._pieces(name):
                with blaming(str(self._main.with_name(name))):
                    require(piece, [*labels, *self._config.number_columns])
                    require(piece.head(0), columns)
                    check_words(piece)
                    groups, keys = _groups(piece, labels)
                    seats = np.array([self.seats.get(key, (-1, 0)) for key in keys])[groups]
                    rows = self._placed(piece, _NOTE_ROW, seats)
                fields = zip(*(piece[column].tolist() for column in columns), strict=True)
                rows["fields"] = np.fromiter(fields, object, len(rows))
                sorter.add(rows[rows["lane"] >= 0])
            self._sorters[kind] = sorter
        return self._sorters[kind]

    def batches(self, units: range = ALL_UNITS, kinds: NoteKinds = STORED_NOTES) -> Iterator[Batch]:
        sorters: dict[object, spill.Sorter] = {None: self._sorters[None]}
        sorters |= {kind: self._sorter(kind) for kind in _NOTE_FILES if kind in kinds}
        longest = max(1, spill.ROWS_IN_MEMORY // max(1, len(self.seats) * self._duels))
        for span in spill.spans(sorters.values(), units):
            rows = {kind: sorter.rows(span) for kind, sorter in sorters.items()}
            held = np.sort(np.concatenate([found["unit"] for found in rows.values()]))
            for group in filter(len, np.split(held, np.flatnonzero(np.diff(held // longest)) + 1)):
                ends = int(group[0]), int(group[-1]) + 1
                own = {k: it[slice(*it["unit"].searchsorted(ends))] for k, it in rows.items()}
                with blaming(str(self._main)):
                    batch = self._batch(range(*ends), own.pop(None), own, kinds)
                yield batch

    def _batch(
        self, units: range, rows: NDArray[Any], noted: Mapping[Any, NDArray[Any]], kinds: NoteKinds
    ) -> Batch:
        lanes, notes = 1 + max(seat.lane for seat in self.seats.values()), _Notes()
        for kind, own in noted.items():
            for unit, duel, lane, side, _, fields in own.tolist():
                if kind is Fault:
                    fields = None if pd.isna(fields[0]) else int(fields[0]), *fields[1:]
                notes.append((lane, kind(unit, *fields, duel, side)))
        table = np.zeros((lanes, len(units)), self._format.record_type(self._duels))
        notes = [it for it in self._fill(table, rows, units.start, notes) if type(it[1]) in kinds]
        return Batch(units, table, np.zeros(lanes), tuple(sorted(notes, key=file_order)))

    def _refuse_twice(self, rows: NDArray[Any], keys: NDArray[Any]) -> None:
        if np.bincount(keys).max(initial=0) > 1:
            self._refuse(rows, pd.Index(keys).duplicated(), "is listed twice")

    def _refuse(self, rows: NDArray[Any], wrong: NDArray[np.bool_], problem: str) -> None:
        if wrong.any():
            lane, line, *numbers = min(rows[wrong][["lane", "line", "unit", "duel"]].tolist())
            name = next(labels[0] for labels, seat in self.seats.items() if seat.lane == lane)
            place = ", ".join(map("{} {}".format, self._config.number_columns, numbers))
            raise InputError(f"line {line}: {place} of {name} {problem}")


class GameImporter(Importer):
    _format, _has_whole_records = formats.RunFormat, True
    _row = np.dtype(
        [*_PLACE, ("firing", "i1"), ("shots", "u2"), ("fault", "i1")]
        + [(name, "i8") for name in formats.NOTED_COLUMNS]
    )

    def _read(self, piece: pd.DataFrame) -> NDArray[Any]:
        require(piece, ["fault"])
        plan = self._plan
        fewest, most = (sum(plan.fleet), plan.board.cells) if plan else (1, MAX_CELLS)
        possible = piece.shots.between(fewest, most)
        refuse(piece, ~possible, f"a game takes {fewest} to {most} shots, not {{shots}}")
        groups, keys = _groups(piece, [*Config.label_columns, "firing"])
        self._counts.update(dict(zip(keys, np.bincount(groups).tolist(), strict=True)))
        seats = np.array([self._add_seat(key[:-1]) for key in keys], np.int32)
        rows = self._placed(piece, self._row, seats.take(groups, axis=0))
        rows["firing"] = np.array([FIRING.index(key[-1]) for key in keys])[groups]
        rows["shots"], rows["fault"] = piece.shots, _fault_codes(piece.fault)
        for *_, firing in list(self._counts)[:1]:  # the firing rules share their games
            self._faults += int(np.count_nonzero(rows["fault"][piece.firing == firing]))
        # In a run that was not adjusted, a column `luck` is somebody's own.
        self.noted = [
            n
            for n in formats.NOTED_COLUMNS
            if n in piece and (n != "luck" or not plan or plan.adjust_luck)
        ]
        for name in self.noted:
            numbers = pd.to_numeric(piece[name], errors="coerce")
            rows[name] = (
                (numbers * 10 ** formats.NOTED_COLUMNS[name].decimals).round().fillna(formats.BLANK)
            )
        if "luck" in self.noted:
            require(piece, ["luck"])
            adjusted = piece.shots - rows["luck"] / LUCK_UNIT
            wrong = ~adjusted.between(fewest, fewest + adjusted_reach(most - fewest))
            refuse(piece, wrong, "{luck} cannot be the luck of a game of {shots} shots")
        return rows

    def _fill(self, table: NDArray[Any], rows: NDArray[Any], start: int, notes: _Notes) -> _Notes:
        places = rows["lane"] * table.shape[1] + rows["unit"] - start
        self._refuse_twice(rows, places * len(FIRING) + rows["firing"])
        firsts = np.zeros(table.size, np.intp)  # the first row of each game
        firsts[places[::-1]] = np.arange(len(rows))[::-1]
        firsts = firsts[places]
        for name in ("shots", "fault", *self.noted):
            self._refuse(rows, rows[name] != rows[name][firsts], "differs between the firing rules")
        np.put(table, places, rows["shots"])
        is_first = firsts == np.arange(len(rows))
        # games.csv says which games faulted, and faults.csv adds how.
        details = {(lane, note[0]): note for lane, note in notes if isinstance(note, Fault)}
        notes = [it for it in notes if not (self.has_results and isinstance(it[1], Fault))]
        faulted = rows[is_first & (rows["fault"] > 0)]
        for lane, game, code in faulted[["lane", "unit", "fault"]].tolist():
            fault = details.get((lane, game), Fault(game, None, "ok", ""))
            notes.append((lane, fault._replace(kind=FAULT_KINDS[code])))
        for name in self.noted:
            games = rows[is_first & (rows[name] != formats.BLANK)]
            lanes, *fields = (games[field].tolist() for field in ("lane", "unit", name))
            notes += zip(lanes, map(formats.NOTED_COLUMNS[name].kind, *fields), strict=True)
        return notes


class DuelImporter(Importer):
    # duels.csv does not say where each side hid.
    _format, _has_whole_records = formats.ContestFormat, False
    _row = np.dtype([*_PLACE, *((name, "u2", (2,)) for name in ("shots", "turns", "fault", "won"))])

    def _add_seat(self, labels: Labels) -> LaneSeat:
        if labels not in self.seats:
            lane = len(self.seats) // 2
            self.seats |= {labels: LaneSeat(lane, 0), labels[::-1]: LaneSeat(lane, 1)}
        return self.seats[labels]

    def _read(self, piece: pd.DataFrame) -> NDArray[Any]:
        require(piece.head(0), ["winner", "turns"])
        groups, keys = _groups(piece, ["first", "second"])
        for key, count in zip(keys, np.bincount(groups).tolist(), strict=True):
            self._counts[tuple(sorted(key))] += count
        rows = self._placed(piece, self._row, np.array(list(map(self._add_seat, keys)))[groups])
        winners = piece.winner.to_numpy(object)
        for side, seat in enumerate(("first", "second")):
            shots = piece[f"{seat}_shots"]
            refuse(piece, ~shots.between(0, MAX_CELLS), f"no duel takes {{{seat}_shots}} shots")
            rows["shots"][:, side], won = shots, winners == piece[seat].to_numpy(object)
            rows["fault"][:, side] = _fault_codes(piece[f"{seat}_fault"])
            rows["won"][:, side] = won
            rows["turns"][:, side] = piece.turns.fillna(0) * (won | piece.winner.isna())
        self._faults += int(np.count_nonzero(rows["fault"]))
        return rows

    def _fill(self, table: NDArray[Any], rows: NDArray[Any], start: int, notes: _Notes) -> _Notes:
        duels = rows["lane"], rows["unit"] - start, rows["duel"]
        self._refuse_twice(rows, np.ravel_multi_index(duels, table.shape[:-1]))
        for name in ("shots", "turns", "fault", "won"):
            for seat in (0, 1):
                table[name][(*duels, rows["side"] ^ seat)] = rows[name][:, seat]
        return notes


IMPORTERS: Mapping[str, type[Importer]] = {formats.GAMES: GameImporter, formats.DUELS: DuelImporter}
