"""Temporary files, for work whose memory must not grow with the number of games."""

import itertools
import pickle
import sys
import tempfile
import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcli.base.errors import RunError, reason

ROWS_IN_MEMORY = 1 << 16
_BLOCK = 1 << 10
_BYTES_IN_MEMORY = 1 << 22  # a small run needs no file


class Spill:
    """An anonymous temporary file, which stays in memory while it is small."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def write(self, offset: int, data: bytes) -> None:
        try:
            if offset + len(data) > _BYTES_IN_MEMORY:
                self._file.rollover()  # or the gap before the offset would be made in memory
            self._file.seek(offset)
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise RunError(
                f"cannot write a temporary file: {reason(error)}; TMPDIR names its folder"
            ) from None

    def read(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(size)


def _by_unit(rows: NDArray[Any]) -> NDArray[Any]:
    is_sorted = (np.diff(rows["unit"]) >= 0).all()  # as in any file that was not edited
    return rows if is_sorted else rows.take(np.argsort(rows["unit"], kind="stable"))


class Sorter:
    """A stable external sort of rows by their field `unit`.

    The rows of each call to `add` are sorted and stored in blocks. Only each block's first and last
    unit stay in memory.
    """

    def __init__(self, row: np.dtype[Any]) -> None:
        self._row, self._spill, self._size, self.count = row, Spill(), 0, 0
        self._blocks = [np.zeros((0, 4), np.int64)]  # offset, size, first unit, last unit

    def add(self, rows: NDArray[Any]) -> None:
        rows, blocks = _by_unit(rows), []
        for start in range(0, len(rows), _BLOCK):
            block = rows[start : start + _BLOCK]
            self._spill.write(self._size, data := pickle.dumps(block))
            blocks.append((self._size, len(data), block["unit"][0], block["unit"][-1]))
            self._size += len(data)
        self._blocks.append(np.array(blocks, np.int64).reshape(-1, 4))
        self.count += len(rows)

    @property
    def blocks(self) -> NDArray[np.int64]:
        self._blocks = [np.concatenate(self._blocks)]
        return self._blocks[0]

    def rows(self, units: range) -> NDArray[Any]:
        """Returns the rows of these units, in order."""
        blocks, found = self.blocks, [np.zeros(0, self._row)]
        for offset, size, *_ in blocks[(blocks[:, 2] < units.stop) & (units.start <= blocks[:, 3])]:
            block = pickle.loads(self._spill.read(offset, size))
            found.append(block[slice(*block["unit"].searchsorted([units.start, units.stop]))])
        if self._row.hasobject:
            return _by_unit(np.concatenate(found))
        # Joining bytes is several times faster than joining structured arrays.
        return _by_unit(np.frombuffer(b"".join(it.data for it in found), self._row))


def spans(sorters: Iterable[Sorter], units: range) -> list[range]:
    """Cuts the units into ranges whose rows fit in memory together."""
    firsts = np.sort(np.concatenate([sorter.blocks[:, 2] for sorter in sorters]))
    starts = [0, *np.unique(firsts[:: ROWS_IN_MEMORY // _BLOCK]).tolist(), sys.maxsize]
    cuts = itertools.pairwise(starts)
    return list(filter(None, (range(max(a, units.start), min(b, units.stop)) for a, b in cuts)))
