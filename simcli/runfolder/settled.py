"""Reads a run's CSV files without the end that a running or killed run may have left cut."""

import bisect
import csv
import io
import logging
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

import pandas as pd

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.runfolder.checkpoint import read_checkpoint
from simcli.runfolder.csvfile import is_among, joined, read_pieces, require, stream_pieces
from simcli.runfolder.extents import vouched_size
from simcli.runfolder.folder import unfinished
from simcli.runfolder.manifest import MANIFEST, read_manifest
from simcli.runfolder.schema import GROWING, NAMES, STANDINGS, SUMMARY, schemas_of

_log = logging.getLogger(__name__)


def is_summed_up(folder: Path, complete: bool) -> bool:
    """Whether the run ended in good order, finished or not."""
    return complete or any((folder / name).exists() for name in (SUMMARY, STANDINGS))


def settled_units(folder: Path) -> int:
    """The games of each combination, or the series of each pairing, that the folder holds."""
    manifest = read_manifest(folder)
    unit, complete = "games" if manifest["kind"] == "run" else "series", manifest["complete"]
    if not is_summed_up(folder, complete):
        return read_checkpoint(folder).progress.tally.units
    played = manifest["config"][unit] if complete else manifest.get(f"{unit}_played")
    with blaming(f"{folder / MANIFEST}: {unit}"):
        return values.whole(played, 0, sys.maxsize)


def read_settled(folder: Path, name: str) -> pd.DataFrame:
    return joined(folder / name, settled_pieces(folder, name))


def settled_pieces(folder: Path, name: str, games: range | None = None) -> Iterator[pd.DataFrame]:
    """The file in pieces of a few megabytes, at least one, as `read_pieces` gives them.

    With `games`, only the rows of those few games or series. If the file is still as the run wrote
    it, no other row is parsed, and the index does not tell their lines.
    """
    path, size = folder / name, _settled_size(folder, name)
    manifest = read_manifest(folder)
    kind, players = manifest["kind"], manifest.get("strategies")
    schema, unit = schemas_of(kind)[name], "game" if kind == "run" else "series"
    if not size:
        yield pd.DataFrame(columns=list(schema.columns))
    elif games is not None and (written := _size_as_written(folder, name, size)):
        yield from stream_pieces(io.BytesIO(_lines_of(path, written, unit, games)))
    else:
        for piece in read_pieces(path, size):
            with blaming(str(path)):
                require(piece, schema.filled)
                require(piece.head(0), schema.needed)
                if kind == "contest" and isinstance(players, dict):
                    _require_players(piece, players)
            yield piece if games is None else piece[piece[unit].isin(games)]


def _require_players(piece: pd.DataFrame, players: Collection[str]) -> None:
    for column in (column for column in piece.columns if column in NAMES):
        if len(strangers := piece[column][~is_among(piece[column], {None, *players})]):
            name = values.shown(strangers.iloc[0])
            raise InputError(f"line {strangers.index[0]}: {name} is no player of this contest")


def _settled_size(folder: Path, name: str) -> int:
    path, manifest = folder / name, read_manifest(folder)
    complete, unit = bool(manifest["complete"]), "games" if manifest["kind"] == "run" else "series"
    if is_summed_up(folder, complete):
        if not complete and _lacks_line_end(path):
            raise InputError(f"{path} is cut off, and {unfinished(folder)}")
        return sys.maxsize
    try:
        progress = read_checkpoint(folder).progress
        size = progress.extent(name).size
        whole = name in GROWING and path.stat().st_size >= size
    except (InputError, OSError):
        whole = False
    if not whole:
        raise InputError(unfinished(folder))
    _log.warning("reading the first %d %s: %s", progress.tally.units, unit, unfinished(folder))
    return size


def _lacks_line_end(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            file.seek(-1, 2)
            return file.read() != b"\n"
    except OSError:
        return False  # reading it will tell what is wrong


def _size_as_written(folder: Path, name: str, size: int) -> int:
    """0 unless the checkpoint's checksum shows that the first `size` bytes are the run's own."""
    try:
        extent = read_checkpoint(folder).progress.extent(name)
        size = min(size, (folder / name).stat().st_size)
        return size if size == extent.size == vouched_size(folder / name, extent) else 0
    except (InputError, OSError):
        return 0


def _lines_of(path: Path, size: int, unit: str, games: range) -> bytes:
    """With the header. A run writes a row on one line, and the rows in the order of their games."""
    with path.open("rb") as file:
        header = file.readline()
        column = header.rstrip().split(b",").index(unit.encode())

        def line_from(offset: int) -> int:
            file.seek(offset - 1)
            return offset - 1 + len(file.readline())

        def game_from(offset: int) -> int:
            if line_from(offset) >= size:
                return sys.maxsize
            return int(next(csv.reader([file.readline().decode(errors="replace")]))[column])

        start, stop = (
            line_from(bisect.bisect_left(range(size), game, len(header), key=game_from))
            for game in (games.start, games.stop)
        )
        file.seek(start)
        return header + file.read(stop - start)
