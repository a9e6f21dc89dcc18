"""checkpoint.npz: how far a run has come, with its running counts and its files' checksums.

The other files are synced before the checkpoint is written, so they hold at least what it counts.
Anything beyond that is dropped and played again. The checkpoint saves reading the whole journal,
and can be rebuilt from it unless the run was played with --no-games-csv.
"""

import dataclasses
import io
import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simcli.base.errors import InputError
from simcli.players.notes import STORED_NOTES, Printed
from simcli.settings.config import BaseConfig
from simcli.stats.duels import DuelTally
from simcli.stats.forfeits import Forfeit, Forfeits
from simcli.stats.tally import Tally
from simcli.store import migrate
from simcli.workers.records import Batch, Leads, Records

CHECKPOINT = "checkpoint.npz"
# Raise this with any change to a released format, and add an upgrade step to migrate.py.
FORMAT = 4
AnyTally = Tally | DuelTally
Lines = Mapping[str, bytes | memoryview]  # the bytes to append, by file name
_NOTES = {kind.__name__: kind for kind in (*STORED_NOTES, Printed)}
_READ_SIZE = 1 << 20


class Checksum(NamedTuple):
    """The size and the CRC-32 of the first bytes of a file."""

    size: int = 0
    crc: int = 0

    def plus(self, data: bytes | memoryview) -> "Checksum":
        return Checksum(self.size + len(data), zlib.crc32(data, self.crc))

    @classmethod
    def of(cls, path: Path, size: int) -> "Checksum":
        """Returns the checksum of a file's first `size` bytes, or of all if it is shorter."""
        found = cls()
        with path.open("rb") as file:
            while data := file.read(min(_READ_SIZE, size - found.size)):
                found = found.plus(data)
        return found


@dataclass(frozen=True)
class Progress:
    """What a run has written. It is immutable, so an interrupt cannot leave it half updated."""

    tally: AnyTally
    forfeits: Forfeits = field(default_factory=Forfeits)
    files: Mapping[str, Checksum] = field(default_factory=dict)  # of the appended files
    logs: Mapping[str, int] = field(default_factory=dict)  # sizes, by strategy
    leads: Leads = ()  # units that some lanes played ahead; they may overlap those counted

    def plus(self, batch: Batch, config: BaseConfig) -> "Progress":
        tally, forfeits = self.tally.plus(batch), self.forfeits.after(batch, config)
        return dataclasses.replace(self, tally=tally, forfeits=forfeits)

    def with_lines(self, lines: Lines) -> "Progress":
        grown = {name: self.files.get(name, Checksum()).plus(data) for name, data in lines.items()}
        return dataclasses.replace(self, files={**self.files, **grown})


class Checkpoint(NamedTuple):
    progress: Progress
    settings: Mapping[str, Any]  # of the run that it belongs to
    directory: str | None  # absolute; run.json is shared with others, so it has only a relative one
    reused: str | None  # the absolute path given to --reuse, until the run is finished
    summaries: Mapping[str, Checksum]  # of the files that are written at the end, once they are

    def encode(self) -> bytes:
        progress, forfeits = self.progress, self.progress.forfeits
        facts = {
            "format": FORMAT,
            **{key: value for key, value in self._asdict().items() if key != "progress"},
            "streaks": [(seat, it.start, it.stop) for seat, it in forfeits.streaks.items()],
            "forfeits": [(seat, *forfeit) for seat, forfeit in forfeits.first.items()],
            "faults": list(forfeits.counts.items()),
            "leads": [
                (lane, it.start, it.stop, table.hex(), [(type(n).__name__, *n) for n in notes])
                for lane, (it, table, notes, *_) in progress.leads
            ],
            "files": progress.files,
            "logs": progress.logs,
        }
        data = io.BytesIO()
        counts = {name: part for name, part in vars(progress.tally).items() if part is not None}
        np.savez_compressed(data, notes=json.dumps(facts).encode(), **counts)
        return data.getvalue()


def _checksums(stored: Mapping[str, list[int]]) -> dict[str, Checksum]:
    return {name: Checksum(*fields) for name, fields in stored.items()}


def _decode(facts: dict[str, Any], tally: AnyTally) -> Checkpoint:
    forfeits = Forfeits(
        {seat: range(start, stop) for seat, start, stop in facts["streaks"]},
        {seat: Forfeit(*forfeit) for seat, *forfeit in facts["forfeits"]},
        dict(facts["faults"]),
    )
    leads = tuple(
        (lane, Records(range(a, b), bytes.fromhex(table), tuple(_NOTES[k](*n) for k, *n in notes)))
        for lane, a, b, table, notes in facts["leads"]
    )
    progress = Progress(tally, forfeits, _checksums(facts["files"]), facts["logs"], leads)
    summaries = _checksums(facts["summaries"])
    return Checkpoint(progress, facts["settings"], facts["directory"], facts["reused"], summaries)


def read_checkpoint(folder: Path, tally_type: Callable[..., AnyTally]) -> Checkpoint | None:
    """Returns a folder's checkpoint, or None if it is missing or damaged."""
    path = folder / CHECKPOINT
    try:
        with np.load(io.BytesIO(path.read_bytes())) as arrays:
            if arrays.zip.testzip():
                return None
            counts = {name: part if part.ndim else part.item() for name, part in arrays.items()}
        facts = json.loads(counts.pop("notes"))
        if facts.get("format", 1) <= FORMAT:
            migrate.upgrade_checkpoint(facts, counts)
            return _decode(facts, tally_type(**counts))
    except Exception:  # zipfile, zlib and NumPy have many ways to refuse
        return None
    raise InputError(f"{path} has format {facts['format']}, which needs a newer battlesim")
