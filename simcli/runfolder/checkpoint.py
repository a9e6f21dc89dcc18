"""checkpoint.npz: how far a run has come, and all that its later bytes depend on.

Whatever a checkpoint counts is on the disk before the checkpoint is, so the files are never behind
it. What they hold beyond it may be cut anywhere, and is played again.
"""

import dataclasses
import io
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simcli.base.errors import InputError, reason
from simcli.players.faults import Fault
from simcli.players.forfeits import Bookmark
from simcli.runfolder.folder import CHECKPOINT, replace_file
from simcli.stats.tally import Tally
from simcli.workers.batch import Batch, Lead

_READ_SIZE = 1 << 20


class Extent(NamedTuple):
    """The start of a file."""

    size: int = 0
    crc: int = 0

    def plus(self, data: bytes | memoryview) -> "Extent":
        return Extent(self.size + len(data), zlib.crc32(data, self.crc))


def read_extent(path: Path, size: int) -> Extent:
    """Of the first `size` bytes, or of as many as there are."""
    extent = Extent()
    if path.exists():
        with path.open("rb") as file:
            while data := file.read(min(_READ_SIZE, size - extent.size)):
                extent = extent.plus(data)
    return extent


@dataclass(frozen=True)
class Progress:
    """Replaced in one step, so that an interrupt cannot leave the counts and the files apart."""

    tally: Tally
    bookmark: Bookmark = field(default_factory=Bookmark)
    files: Mapping[str, Extent] = field(default_factory=dict)  # games.csv and faults.csv
    logs: Mapping[str, int] = field(default_factory=dict)  # sizes, by strategy

    def extent(self, name: str) -> Extent:
        return self.files.get(name, Extent())

    def plus(self, batch: Batch, appended: Mapping[str, bytes | memoryview]) -> "Progress":
        files = {name: self.extent(name).plus(data) for name, data in appended.items()}
        return Progress(
            self.tally.plus(batch), self.bookmark.after(batch), {**self.files, **files}, self.logs
        )


class Checkpoint(NamedTuple):
    progress: Progress
    settings: Mapping[str, Any]  # of the run that it belongs to


def write_checkpoint(folder: Path, checkpoint: Checkpoint) -> None:
    progress, bookmark = checkpoint.progress, checkpoint.progress.bookmark
    notes = {
        "settings": checkpoint.settings,
        "streaks": [(entry, games.start, games.stop) for entry, games in bookmark.streaks.items()],
        "forfeits": list(bookmark.forfeits.items()),
        "leads": bookmark.leads,
        "files": progress.files,
        "logs": progress.logs,
    }
    data = io.BytesIO()
    np.savez_compressed(data, notes=json.dumps(notes).encode(), **vars(progress.tally))
    replace_file(folder / CHECKPOINT, data.getvalue())


def read_checkpoint(folder: Path) -> Checkpoint:
    path = folder / CHECKPOINT
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {reason(error)}") from None
    try:
        with np.load(io.BytesIO(data)) as arrays:
            if arrays.zip.testzip():
                raise ValueError("wrong checksum")
            notes = json.loads(arrays["notes"].item())
            counts = {part.name: arrays[part.name] for part in dataclasses.fields(Tally)}
        tally = Tally(games=int(counts.pop("games")), **counts)
        streaks = {entry: range(start, stop) for entry, start, stop in notes["streaks"]}
        leads = tuple(
            Lead(entry, first, shots, [Fault(*fault) for fault in faults])
            for entry, first, shots, faults in notes["leads"]
        )
        bookmark = Bookmark(tally.games, streaks, dict(notes["forfeits"]), leads)
        files = {name: Extent(*extent) for name, extent in notes["files"].items()}
        return Checkpoint(Progress(tally, bookmark, files, notes["logs"]), notes["settings"])
    except Exception:  # zipfile, zlib and NumPy have many ways to refuse
        raise InputError(f"{path} is damaged") from None
