"""Works out a run's progress from games.csv and faults.csv, where no checkpoint can tell it."""

import contextlib
import csv
import dataclasses
import itertools
import math
from collections.abc import Iterator, Mapping
from operator import itemgetter
from pathlib import Path

import numpy as np

from simcli.base import values
from simcli.base.errors import InputError
from simcli.players.faults import FAULT_KINDS
from simcli.players.notes import LUCK_UNIT, Fault, Luck
from simcli.runfolder.checkpoint import Progress
from simcli.runfolder.extents import extended, with_headers
from simcli.runfolder.run_book import RunBook
from simcli.runfolder.schema import FAULTS, GAMES, MOVES, SCHEMAS, schemas_of
from simcli.settings.config import Config
from simcli.stats.forfeits import file_order
from simcli.stats.tally import Tally
from simcli.workers.batch import Batch

_LINES_AT_ONCE = 1 << 16
# From the end, as a name may hold commas.
_SHOTS, _GAME = (
    SCHEMAS[name].columns.index(column) - len(SCHEMAS[name].columns)
    for name, column in ((GAMES, "shots"), (MOVES, "game"))
)


class Altered(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is not as the run wrote it")


def shots_in(line: bytes, has_luck: bool) -> int:
    """Of games.csv."""
    return int(line.rsplit(b",", has_luck - _SHOTS)[_SHOTS - has_luck])


def luck_in(line: bytes, game: int) -> Luck:
    """Of games.csv, which does not tell how the hits compared with their chances."""
    return Luck(game, round(LUCK_UNIT * float(line.rpartition(b",")[2])))


def _whole_lines(path: Path, sizes: Mapping[str, int], has_luck: bool = False) -> Iterator[bytes]:
    """Those below the header, within the file's size if one is given."""
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        if not schemas_of("run", has_luck)[path.name].header.startswith(header := file.readline()):
            raise Altered(path)
        room = sizes.get(path.name, math.inf) - len(header)
        for line in file:
            if (room := room - len(line)) < 0 or not line.endswith(b"\n"):
                return
            yield line


def _moves(path: Path, sizes: Mapping[str, int]) -> Iterator[tuple[int, bytes]]:
    try:
        yield from ((int(line.split(b",")[_GAME]), line) for line in _whole_lines(path, sizes))
    except (ValueError, IndexError):
        raise Altered(path) from None


def _games_with_moves(folder: Path, config: Config, sizes: Mapping[str, int]) -> int:
    """A run that began before there was a moves.csv has none for its first games."""
    if not (folder / MOVES).exists():
        return config.games
    kept, whole = sum(map(config.keeps_moves, config.lanes)), 0
    for game, lines in itertools.groupby(_moves(folder / MOVES, sizes), itemgetter(0)):
        whole = game + (len(list(lines)) == kept)
    return min(whole, config.games)


def _fault(line: bytes) -> Fault:
    *_, game, shot, kind, detail = next(csv.reader([line.decode()]))
    return Fault(int(game), int(shot) if shot else None, values.choice(kind, FAULT_KINDS), detail)


class _Reader:
    """Takes games only if writing them again gives the very same bytes."""

    def __init__(self, folder: Path, config: Config, sizes: Mapping[str, int]) -> None:
        self._folder, self._config, self._rows = folder, config, RunBook(config)
        self._games, self._faults = (
            _whole_lines(folder / n, sizes, config.adjust_luck) for n in (GAMES, FAULTS)
        )
        self._entries = len(config.entries)
        self._width = self._entries * len(config.firing)  # the lines of one game

    def batches(self, stop: int) -> Iterator[tuple[Batch, dict[str, bytes]]]:
        size = max(1, _LINES_AT_ONCE // self._width)
        for start in range(0, stop, size):
            games = range(start, min(start + size, stop))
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
        has_luck = self._config.adjust_luck
        plain = (line.rpartition(b",")[0] + b"\n" for line in played) if has_luck else played
        faulted = [place for place, line in enumerate(plain) if not line.endswith(b",ok\n")]
        try:
            shots = np.array([shots_in(line, has_luck) for line in played], np.int64)
            lucks = [
                (place % self._entries, luck_in(line, games[place // self._entries]))
                for place, line in enumerate(played if has_luck else ())
            ]
        except (ValueError, IndexError, OverflowError):
            raise Altered(self._folder / GAMES) from None
        possible = (sum(self._config.fleet) <= shots) & (shots <= self._config.board.cells)
        most = LUCK_UNIT * self._config.board.cells
        if not possible.all() or any(abs(luck.shots) > most for _, luck in lucks):
            raise Altered(self._folder / GAMES)

        details = list(itertools.islice(self._faults, len(faulted)))
        if len(details) < len(faulted):
            count = faulted[len(details)] // self._entries
        kept = [place for place in faulted if place // self._entries < count]
        try:
            faults = tuple(
                (place % self._entries, _fault(line)._replace(unit=games[place // self._entries]))
                for place, line in zip(kept, details, strict=False)
            )
        except (ValueError, csv.Error):
            raise Altered(self._folder / FAULTS) from None
        by_entry = shots.reshape(-1, self._entries)[:count].T.astype(np.uint16, order="C")
        texts = {GAMES: lines[: count * self._width], FAULTS: details[: len(kept)]}
        notes = sorted([*faults, *lucks[: count * self._entries]], key=file_order)
        batch = Batch(games[:count], by_entry, np.zeros(self._entries), tuple(notes))
        return batch, {name: b"".join(part) for name, part in texts.items() if part}

    def _check(self, batch: Batch, texts: dict[str, bytes]) -> None:
        written = {GAMES: self._rows.games(batch), FAULTS: self._rows.faults(batch)}
        for name in (FAULTS, GAMES):
            if bytes(written[name]) != texts.get(name, b""):
                raise Altered(self._folder / name)


def recount(folder: Path, config: Config, sizes: Mapping[str, int]) -> Progress:
    """Up to the last game that every file holds in full, within its size if one is given."""
    progress, stop = Progress(Tally.empty(config)), _games_with_moves(folder, config, sizes)
    files, schemas = progress.files, schemas_of("run", config.adjust_luck)
    for batch, texts in _Reader(folder, config, sizes).batches(stop):
        progress = progress.plus(batch, config)
        files = extended(files, with_headers(texts, files, schemas))
    moves = (line for game, line in _moves(folder / MOVES, sizes) if game < progress.tally.units)
    while text := b"".join(itertools.islice(moves, _LINES_AT_ONCE)):
        files = extended(files, with_headers({MOVES: text}, files, schemas))
    return dataclasses.replace(progress, files=files)
