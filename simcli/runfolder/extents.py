"""How much of each growing CSV file has been written, with a checksum of that much."""

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from simcli.runfolder.schema import Schema

_READ_SIZE = 1 << 20
_MOST_MARKS = 512


class Extent(NamedTuple):
    """The marks are the checksums of each shorter start, so that one can vouch for a cut file."""

    size: int = 0
    crc: int = 0
    step: int = 32  # bytes from one mark to the next
    marks: Sequence[int] = ()

    def plus(self, data: bytes | memoryview) -> "Extent":
        size, crc, step, marks = self.size, self.crc, self.step, list(self.marks)
        rest = memoryview(data)
        while size + len(rest) > step * _MOST_MARKS:
            step, marks = 2 * step, marks[1::2]
        while rest:
            piece, rest = rest[: step - size % step], rest[step - size % step :]
            size, crc = size + len(piece), zlib.crc32(piece, crc)
            # A checkpoint of format 1 has no marks, and so gains none.
            if size == (len(marks) + 1) * step:
                marks.append(crc)
        return Extent(size, crc, step, marks)


# Both are by the file's name.
Files = Mapping[str, Extent]
Lines = Mapping[str, bytes | memoryview]


def with_headers(lines: Lines, files: Files, schemas: Mapping[str, Schema]) -> Lines:
    due = {name: schema.header for name, schema in schemas.items() if name not in files}
    return {name: due[name] + data if name in due else data for name, data in lines.items()}


def extended(files: Files, lines: Lines) -> Files:
    return {**files, **{n: files.get(n, Extent()).plus(data) for n, data in lines.items()}}


def _checksum(path: Path, size: int) -> int:
    crc = 0
    with path.open("rb") as file:
        while data := file.read(min(_READ_SIZE, size - file.tell())):
            crc = zlib.crc32(data, crc)
    return crc


def vouched_size(path: Path, extent: Extent) -> int | None:
    """How much of the file's start is known to be as written. None if it is known not to be."""
    size, crc = extent.size, extent.crc
    if (found := path.stat().st_size if path.exists() else 0) < size:
        marks = [0, *extent.marks[: found // extent.step]]
        size, crc = (len(marks) - 1) * extent.step, marks[-1]
    return size if not size or _checksum(path, size) == crc else None
