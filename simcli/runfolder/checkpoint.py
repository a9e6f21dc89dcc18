"""checkpoint.npz: how far a run has come, and all that its later bytes depend on.

Whatever a checkpoint counts is on the disk before the checkpoint is, so the files are never behind
it. What they hold beyond it may be cut anywhere, and is played again.
"""

import dataclasses
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simcli.base.errors import InputError, reason
from simcli.players.faults import FAULTS_BEFORE_FORFEIT
from simcli.players.notes import Fault, Luck, Moves, Printed
from simcli.runfolder.book import AnyTally
from simcli.runfolder.extents import Extent, Files
from simcli.runfolder.folder import CHECKPOINT, replace_file
from simcli.settings.config import BaseConfig
from simcli.stats.duels import DuelTally
from simcli.stats.forfeits import Forfeit, Forfeits
from simcli.stats.tally import SHOTS, Tally
from simcli.workers.batch import Batch, Leads
from simcli.workers.records import Records

# Rises with any change to the notes or to a tally. `_MIGRATIONS` then gets a step from the last.
FORMAT = 3

_NOTES = {kind.__name__: kind for kind in (Fault, Luck, Moves, Printed)}


@dataclass(frozen=True)
class Progress:
    """Replaced in one step, so that an interrupt cannot leave the counts and the files apart."""

    tally: AnyTally
    forfeits: Forfeits = field(default_factory=Forfeits)
    files: Files = field(default_factory=dict)
    logs: Mapping[str, int] = field(default_factory=dict)  # sizes, by strategy
    leads: Leads = ()  # they may begin among the games that are counted

    def extent(self, name: str) -> Extent:
        return self.files.get(name, Extent())

    def plus(self, batch: Batch, config: BaseConfig) -> "Progress":
        tally, forfeits = self.tally.plus(batch), self.forfeits.after(batch, config)
        return dataclasses.replace(self, tally=tally, forfeits=forfeits)


class Checkpoint(NamedTuple):
    progress: Progress
    settings: Mapping[str, Any]  # of the run that it belongs to
    directory: str | None  # in full: where it was started. run.json, which is shared, leaves it out
    reused: str | None  # in full: the run that it takes over from, until it is finished


def write_checkpoint(folder: Path, checkpoint: Checkpoint) -> None:
    progress, settings, directory, reused = checkpoint
    notes = {
        "format": FORMAT,
        "settings": settings,
        "directory": directory,
        "reused": reused,
        "streaks": [(e, games.start, games.stop) for e, games in progress.forfeits.streaks.items()],
        "forfeits": [(seat, *forfeit) for seat, forfeit in progress.forfeits.first.items()],
        "faults": list(progress.forfeits.counts.items()),
        "leads": [
            (lane, units.start, units.stop, table.hex(), [(type(n).__name__, *n) for n in noted])
            for lane, (units, table, noted, *_) in progress.leads
        ],
        "files": progress.files,
        "logs": progress.logs,
    }
    data = io.BytesIO()
    counts = {name: part for name, part in vars(progress.tally).items() if part is not None}
    np.savez_compressed(data, notes=json.dumps(notes).encode(), **counts)
    replace_file(folder / CHECKPOINT, data.getvalue())


def _from_format_1(notes: dict[str, Any], counts: dict[str, Any]) -> None:
    games, most = int(counts["games"]), FAULTS_BEFORE_FORFEIT
    due = {e: f"after {most} faults in a row" for e, a, b in notes["streaks"] if b - a == most}
    notes["forfeits"] = [(e, games, why) for e, why in (due | dict(notes["forfeits"])).items()]
    notes["faults"], notes["directory"] = list(enumerate(counts["faults"].tolist())), None
    notes["leads"] = [
        (e, a, a + len(shots), np.array(shots, SHOTS).data.hex(), [("Fault", *f) for f in faults])
        for e, a, shots, faults in notes["leads"]
    ]


def _from_format_2(notes: dict[str, Any], _: dict[str, Any]) -> None:
    notes["reused"] = None


_MIGRATIONS = {1: _from_format_1, 2: _from_format_2}


def _unpack(notes: dict[str, Any], counts: dict[str, Any]) -> Checkpoint:
    for old in range(notes.get("format", 1), FORMAT):
        _MIGRATIONS[old](notes, counts)
    forfeits = Forfeits(
        {entry: range(start, stop) for entry, start, stop in notes["streaks"]},
        {seat: Forfeit(*forfeit) for seat, *forfeit in notes["forfeits"]},
        dict(notes["faults"]),
    )
    leads = tuple(
        (lane, Records(range(a, b), bytes.fromhex(table), tuple(_NOTES[k](*n) for k, *n in noted)))
        for lane, a, b, table, noted in notes["leads"]
    )
    files = {name: Extent(*extent) for name, extent in notes["files"].items()}
    fields: dict[str, Any] = {
        name: part if part.ndim else int(part) for name, part in counts.items()
    }
    tally = Tally(**fields) if "games" in fields else DuelTally(**fields)
    progress = Progress(tally, forfeits, files, notes["logs"], leads)
    return Checkpoint(progress, notes["settings"], notes["directory"], notes["reused"])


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
            counts = dict(arrays)
        notes = json.loads(counts.pop("notes").item())
        if notes.get("format", 1) <= FORMAT:
            return _unpack(notes, counts)
    except Exception:  # zipfile, zlib and NumPy have many ways to refuse
        raise InputError(f"{path} is damaged") from None
    raise InputError(f"{path} has format {notes['format']}, which needs a newer battlesim")
