"""Records kept in a temporary file, for work that must not grow in memory with a run."""

import tempfile
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcli.base.errors import RunError, reason

STRETCH = 1 << 17  # about as many records as are in memory at once

_BLOCK = 1 << 10
_BYTES_IN_MEMORY = 1 << 22  # a small run needs no file


class Spill:
    """An array of records. Its file has no name, and goes when this does."""

    def __init__(self, record: np.dtype[Any]) -> None:
        self.record = record
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def write(self, start: int, records: NDArray[Any]) -> None:
        try:
            if (start + len(records)) * self.record.itemsize > _BYTES_IN_MEMORY:
                self._file.rollover()  # or the gap before `start` would be made in memory
            self._file.seek(start * self.record.itemsize)
            self._file.write(records.tobytes())
            self._file.flush()
        except OSError as error:
            raise RunError(
                f"cannot write a temporary file: {reason(error)}; TMPDIR names its folder"
            ) from None

    def read(self, start: int, stop: int) -> NDArray[Any]:
        self._file.seek(start * self.record.itemsize)
        return np.frombuffer(self._file.read((stop - start) * self.record.itemsize), self.record)


class ByGame:
    """Takes records with a `game` in any order, and hands them back a stretch of games at a time.

    Each lot is sorted and cut into blocks, and only a block's first and last game are remembered.
    Records of the same game stay in the order in which they came.
    """

    def __init__(self, record: np.dtype[Any]) -> None:
        self._spill, self._size = Spill(record), 0
        self._blocks = [np.zeros((0, 4), np.int64)]  # start, stop, first game, last game

    def add(self, records: NDArray[Any]) -> None:
        records = records.take(np.argsort(records["game"], kind="stable"))
        starts = np.arange(0, len(records), _BLOCK)
        stops = np.minimum(starts + _BLOCK, len(records))
        games = records["game"][starts], records["game"][stops - 1]
        self._blocks.append(np.column_stack([starts + self._size, stops + self._size, *games]))
        self._spill.write(self._size, records)
        self._size += len(records)

    def between(self, first: int, last: int) -> NDArray[Any]:
        """Those of games `first` to `last`, both included."""
        self._blocks = [blocks := np.concatenate(self._blocks)]
        found = bytearray()
        for start, stop, low, high in blocks[
            (blocks[:, 2] <= last) & (first <= blocks[:, 3])
        ].tolist():
            block = self._spill.read(start, stop)
            if low < first or last < high:
                block = block.compress((first <= block["game"]) & (block["game"] <= last))
            found += block.tobytes()
        return np.frombuffer(found, self._spill.record)

    def stretches(self) -> Iterator[NDArray[Any]]:
        """Each has all the records of its games, and those come after the games of the last."""
        blocks = np.concatenate(self._blocks)
        firsts = np.unique(np.sort(blocks[:, 2])[:: STRETCH // _BLOCK]).tolist()
        for place, first in enumerate(firsts, 1):
            yield self.between(first, firsts[place] - 1 if firsts[place:] else blocks[:, 3].max())
