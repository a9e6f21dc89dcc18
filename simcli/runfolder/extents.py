"""How much of each growing CSV file has been written, with a checksum of that much."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from simcli.runfolder.schema import SCHEMAS

_READ_SIZE = 1 << 20


class Extent(NamedTuple):
    size: int = 0
    crc: int = 0

    def plus(self, data: bytes | memoryview) -> "Extent":
        return Extent(self.size + len(data), zlib.crc32(data, self.crc))


# Both are by the file's name.
Files = Mapping[str, Extent]
Lines = Mapping[str, bytes | memoryview]


def with_headers(lines: Lines, files: Files) -> Lines:
    return {n: data if n in files else SCHEMAS[n].header + data for n, data in lines.items()}


def extended(files: Files, lines: Lines) -> Files:
    return {**files, **{n: files.get(n, Extent()).plus(data) for n, data in lines.items()}}


def read_extent(path: Path, size: int) -> Extent:
    """Of the first `size` bytes, or of as many as there are."""
    extent = Extent()
    if path.exists():
        with path.open("rb") as file:
            while data := file.read(min(_READ_SIZE, size - extent.size)):
                extent = extent.plus(data)
    return extent
