"""journal.bin: the append-only record of every unit that was played.

The file is a line of JSON that says whose units these are, and then frames. A frame holds
consecutive units of every lane, column by column: a line of JSON with each column's name, NumPy
type and shape, and then their bytes. The columns are the fields of the records and of each kind of
note, so a new field needs no change here.
"""

import abc
import json
import math
import struct
import sys
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from simcli.base.errors import InputError
from simcli.players.notes import STORED_NOTES
from simcli.settings.config import BaseConfig, Labels, LaneSeat
from simcli.stats.forfeits import file_order
from simcli.workers.records import Batch, Note

JOURNAL = "journal.bin"
FORMAT = 1
ALL_UNITS = range(sys.maxsize)
NoteKinds = Collection[Any]  # classes from STORED_NOTES
_Columns = dict[str, NDArray[Any]]
_FRAME = struct.Struct("<QQQI")  # the first unit, the one after the last, the size, and its CRC-32
_NONE = np.iinfo(np.int64).min
_LONGEST_HEADER = 1 << 26


class BatchReader(abc.ABC):
    """Reads stored units back as the batches that the workers gave."""

    seats: Mapping[Labels, LaneSeat]
    has_results: bool  # without them, as after --no-games-csv, the records are zeros
    is_lossless: bool  # whether every file of the folder follows from the batches
    most_units: int  # that a lane has

    @abc.abstractmethod
    def batches(self, units: range = ALL_UNITS, kinds: NoteKinds = STORED_NOTES) -> Iterator[Batch]:
        """Yields the stored batches of these units in order, with the notes of these kinds."""

    def check_counts(self, units: int | None) -> None:
        """Raises InputError unless every seat has this many units."""


def joined(batches: Sequence[Batch]) -> Batch:
    """Concatenates consecutive batches."""
    if len(batches) == 1:
        return batches[0]
    return Batch(
        range(batches[0].units.start, batches[-1].units.stop),
        np.concatenate([batch.table for batch in batches], axis=1),
        np.sum([batch.seconds for batch in batches], axis=0),
        tuple(note for batch in batches for note in batch.notes),
    )


def journal_header(config: BaseConfig, has_results: bool, is_lossless: bool) -> bytes:
    header = {
        "format": FORMAT,
        "settings": config.as_settings(),
        "seats": [(labels, *seat) for labels, seat in config.seats.items()],
        "has_results": has_results,
        "is_lossless": is_lossless,
    }
    return json.dumps(header).encode() + b"\n"


def _record_columns(table: NDArray[Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    """Yields each field by name. An array, such as a set of cells, loses its trailing zeros."""
    if not table.dtype.names:
        yield "record", table
    for name in table.dtype.names or ():
        column = table[name]
        if column.ndim > table.ndim:
            words = column.view(np.uint64)  # NumPy is slow over short rows of bytes
            used = np.bitwise_or.reduce(words.reshape(-1, words.shape[-1]).T.copy(), axis=1)
            column = column[..., : len(np.trim_zeros(used.view(np.uint8), "b"))]
        yield f"record.{name}", column


def _note_column(values: Sequence[Any]) -> NDArray[Any]:
    """Packs one field of some notes into an array. Texts are UTF-8, separated by zero bytes."""
    if isinstance(values[0], str):
        return np.frombuffer("\0".join(values).encode(), "S1")
    return np.array([_NONE if value is None else value for value in values])


def _note_values(column: NDArray[Any]) -> list[Any]:
    if column.dtype.kind == "S":
        return column.tobytes().decode().split("\0")
    values: list[Any] = column.tolist()
    return [None if value == _NONE else value for value in values] if _NONE in column else values


def journal_frame(batch: Batch, has_results: bool) -> bytes:
    """Encodes a batch. Without `has_results` it keeps only the notes and the time."""
    columns = {"seconds": batch.seconds} | dict(_record_columns(batch.table) if has_results else ())
    noted: defaultdict[Any, list[Note]] = defaultdict(list)
    for lane, note in batch.notes:
        noted[type(note)].append((lane, *note))
    for kind in filter(noted.get, STORED_NOTES):
        fields = zip(*noted[kind], strict=True)
        for field, values in zip(("lane", *kind._fields), fields, strict=True):
            columns[f"{kind.__name__}.{field}"] = _note_column(values)
    index = [(name, column.dtype.str, column.shape) for name, column in columns.items()]
    body = b"".join([json.dumps(index).encode(), b"\n", *(c.tobytes() for c in columns.values())])
    return _FRAME.pack(batch.units.start, batch.units.stop, len(body), zlib.crc32(body)) + body


def _columns(body: bytes) -> _Columns:
    offset, columns = body.index(b"\n") + 1, {}
    for name, kind, shape in json.loads(body[:offset]):
        columns[name] = np.frombuffer(body, kind, math.prod(shape), offset).reshape(shape)
        offset += columns[name].nbytes
    return columns


def _notes(columns: _Columns, kind: Any) -> Iterator[tuple[int, Note]]:
    """Yields one kind of note with its lane. A field that was not stored takes its default."""
    names = (f"{kind.__name__}.{field}" for field in ("lane", *kind._fields))
    lanes, *fields = [_note_values(columns[name]) for name in names if name in columns] or [[], []]
    return zip(lanes, map(kind, *fields), strict=True)


class Journal(BatchReader):
    """Reads a journal, up to its first damaged frame."""

    def __init__(self, path: Path, record: np.dtype[Any], size: int = sys.maxsize) -> None:
        """Opens the first `size` bytes, or raises InputError. `record` is a unit's dtype."""
        self.path, self._record = path, record
        try:
            with path.open("rb") as file:
                header = json.loads(file.readline(_LONGEST_HEADER))
                if header["format"] > FORMAT:
                    raise ValueError
                self._start, self._size = file.tell(), min(size, path.stat().st_size)
                self.most_units = max((units.stop for units, *_ in self._frames(file)), default=0)
            self.settings: Mapping[str, Any] = header["settings"]
            self.seats = {tuple(labels): LaneSeat(*seat) for labels, *seat in header["seats"]}
            self.has_results, self.is_lossless = header["has_results"], header["is_lossless"]
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{path} cannot be read") from None

    def _frames(self, file: BinaryIO) -> Iterator[tuple[range, int, int]]:
        """Yields each frame's units, size and checksum, with the file positioned at its body."""
        offset = self._start
        while offset + _FRAME.size <= self._size:
            file.seek(offset)
            start, stop, size, crc = _FRAME.unpack(file.read(_FRAME.size))
            if (offset := offset + _FRAME.size + size) <= self._size:
                yield range(start, stop), size, crc

    def batches(self, units: range = ALL_UNITS, kinds: NoteKinds = STORED_NOTES) -> Iterator[Batch]:
        with self.path.open("rb") as file:
            for held, size, crc in self._frames(file):
                if held.start >= units.stop:
                    return
                if held.stop > units.start:
                    if zlib.crc32(body := file.read(size)) != crc:
                        return
                    batch = self._batch(held, _columns(body), kinds)
                    batch = batch.split(units.start)[1] if units.start > held.start else batch
                    yield batch.split(min(units.stop, held.stop))[0]

    def _batch(self, units: range, columns: _Columns, kinds: NoteKinds) -> Batch:
        table = np.zeros((len(columns["seconds"]), len(units)), self._record)
        for name, column in columns.items():
            owner, _, field = name.partition(".")
            if owner == "record":
                (table[field] if field else table)[..., : column.shape[-1]] = column
        notes = sorted((note for kind in kinds for note in _notes(columns, kind)), key=file_order)
        return Batch(units, table, columns["seconds"], tuple(notes))
