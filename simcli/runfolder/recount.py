"""Works out a run's progress from games.csv and faults.csv, where no checkpoint can tell it."""

import contextlib
import csv
import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from simcli.base import values
from simcli.base.errors import InputError
from simcli.players.faults import FAULT_KINDS, Fault
from simcli.runfolder.checkpoint import Progress
from simcli.runfolder.extents import extended, with_headers
from simcli.runfolder.rows import Rows
from simcli.runfolder.schema import FAULTS, GAMES, SCHEMAS
from simcli.settings.config import Config
from simcli.stats.tally import Tally
from simcli.workers.batch import Batch

_LINES_AT_ONCE = 1 << 16
# From the end, as a name may hold commas.
_SHOTS = SCHEMAS[GAMES].columns.index("shots") - len(SCHEMAS[GAMES].columns)


def altered(path: Path) -> InputError:
    return InputError(
        f"{path} is not as the run wrote it; put it back, or start again with --overwrite"
    )


def _whole_lines(path: Path) -> Iterator[bytes]:
    """Those below the header."""
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        if not SCHEMAS[path.name].header.startswith(file.readline()):
            raise altered(path)
        yield from itertools.takewhile(lambda line: line.endswith(b"\n"), file)


def _fault(line: bytes) -> Fault:
    *_, game, shot, kind, detail = next(csv.reader([line.decode()]))
    return Fault(int(game), int(shot) if shot else None, values.choice(kind, FAULT_KINDS), detail)


class _Reader:
    """Takes games only if writing them again gives the very same bytes."""

    def __init__(self, folder: Path, config: Config) -> None:
        self._folder, self._config, self._rows = folder, config, Rows(config)
        self._games, self._faults = _whole_lines(folder / GAMES), _whole_lines(folder / FAULTS)
        self._entries = len(config.entries)
        self._width = self._entries * len(config.firing)  # the lines of one game

    def batches(self) -> Iterator[tuple[Batch, dict[str, bytes]]]:
        size = max(1, _LINES_AT_ONCE // self._width)
        for start in range(0, self._config.games, size):
            games = range(start, min(start + size, self._config.games))
            batch, texts = self._read(games)
            if batch.units:
                self._check(batch, texts)
                yield batch, texts
            if batch.units != games:
                return

    def _read(self, games: range) -> tuple[Batch, dict[str, bytes]]:
        lines = list(itertools.islice(self._games, len(games) * self._width))
        count = len(lines) // self._width
        played = lines[: count * self._width : len(self._config.firing)]
        faulted = [place for place, line in enumerate(played) if not line.endswith(b",ok\n")]
        try:
            shots = np.array([int(line.split(b",")[_SHOTS]) for line in played], np.int64)
        except (ValueError, IndexError, OverflowError):
            raise altered(self._folder / GAMES) from None
        possible = (sum(self._config.fleet) <= shots) & (shots <= self._config.board.cells)
        if not possible.all():
            raise altered(self._folder / GAMES)

        details = list(itertools.islice(self._faults, len(faulted)))
        if len(details) < len(faulted):
            count = faulted[len(details)] // self._entries
        kept = [place for place in faulted if place // self._entries < count]
        try:
            faults = tuple(
                (place % self._entries, _fault(line)._replace(game=games[place // self._entries]))
                for place, line in zip(kept, details, strict=False)
            )
        except (ValueError, csv.Error):
            raise altered(self._folder / FAULTS) from None
        by_entry = shots.reshape(-1, self._entries)[:count].T.astype(np.uint16, order="C")
        texts = {GAMES: lines[: count * self._width], FAULTS: details[: len(kept)]}
        batch = Batch(games[:count], by_entry, np.zeros(self._entries), faults)
        return batch, {name: b"".join(part) for name, part in texts.items() if part}

    def _check(self, batch: Batch, texts: dict[str, bytes]) -> None:
        written = self._rows.lines(batch)
        for name in (FAULTS, GAMES):
            if bytes(written.get(name, b"")) != texts.get(name, b""):
                raise altered(self._folder / name)


def recount(folder: Path, config: Config) -> Progress:
    """Up to the last game that both files hold in full."""
    progress = Progress(Tally.empty(config))
    for batch, texts in _Reader(folder, config).batches():
        files = extended(progress.files, with_headers(texts, progress.files))
        progress = dataclasses.replace(progress.plus(batch), files=files)
    return progress
