"""Writes a run folder: games as they arrive, and the statistics at the end."""

import dataclasses
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from simcli import engine, tables
from simcli.bots.faults import FAULT_KINDS
from simcli.game.rules import shots_saved
from simcli.runfolder.folder import FAULTS, GAMES, HISTOGRAM, MATCHES, SUMMARY
from simcli.runfolder.logs import Logs
from simcli.runfolder.manifest import MANIFEST, describe_run
from simcli.stats import results
from simcli.stats.tally import Tally
from simcli.tournament.batch import Batch
from simcli.tournament.config import Config

GAME_COLUMNS = ("strategy", "placer", "touching", "firing", "game", "shots", "turns", "fault")
FAULT_COLUMNS = ("strategy", "placer", "touching", "game", "shot", "fault", "detail")


class _Progress(NamedTuple):
    """Replaced in one step, so that an interrupt cannot leave the counts and the file apart."""

    tally: Tally
    games_size: int  # the bytes of games.csv that `tally` covers
    faults_size: int  # and of faults.csv


def _replace(path: Path, text: str) -> None:
    """A reader finds the old file or the whole new one."""
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.write_bytes(text.encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class RunWriter:
    def __init__(self, folder: Path, config: Config, workers: int) -> None:
        self._folder, self._config, self._workers = folder, config, workers
        self._rows = [
            (index, tables.csv_line([*row, ""]).rstrip().encode(), row.firing)
            for index, row in results.combinations(config)
        ]
        self._progress = _Progress(Tally.empty(config), 0, 0)
        self._entries, self._logs = config.entries, Logs(folder)
        self._write_manifest()
        self._games = (folder / GAMES).open("xb", buffering=0)
        self._append(memoryview(tables.csv_line(GAME_COLUMNS).encode()), b"", self.tally)

    @property
    def tally(self) -> Tally:
        return self._progress.tally

    def add(self, batch: Batch) -> None:
        sources, codes = [], batch.fault_codes()
        for index, label, firing in self._rows:
            shots, faults = batch.shots[index], codes[index]
            turns = np.where(faults, shots, shots - shots_saved(self._config.fleet, firing))
            sources.append((label, shots.tobytes(), turns.tobytes(), faults.tobytes()))
        games = batch.games
        text = engine.common.format_rows(tuple(sources), FAULT_KINDS, games.start, len(games))
        self._append(text, self._fault_lines(batch), self.tally.plus(batch))
        for index, printed in batch.logs:
            self._logs.add(self._entries[index].spec.name, printed)

    def end_plan(self) -> None:
        """Makes the games so far the whole run."""
        self._config = dataclasses.replace(self._config, games=self.tally.games)

    def close(self) -> None:
        """Sums up the games written in full, whether or not they are all that were planned."""
        config, (tally, games_size, faults_size) = self._config, self._progress
        with self._games:
            self._games.truncate(games_size)
        if faults_size:
            os.truncate(self._folder / FAULTS, faults_size)
        else:
            (self._folder / FAULTS).unlink(missing_ok=True)
        for name, columns, rows in (
            (SUMMARY, results.SUMMARY_COLUMNS, results.summary_rows),
            (HISTOGRAM, results.HISTOGRAM_COLUMNS, results.histogram_rows),
            (MATCHES, results.MATCH_COLUMNS, results.match_rows),
        ):
            _replace(self._folder / name, tables.csv_text(columns, rows(config, tally)))
        self._write_manifest()

    def _fault_lines(self, batch: Batch) -> bytes:
        lines = (
            []
            if self._progress.faults_size or not batch.faults
            else [tables.csv_line(FAULT_COLUMNS)]
        )
        for index, fault in batch.faults:
            spec, placer, rules = self._entries[index]
            lines.append(tables.csv_line([spec.name, placer, rules.touching, *fault]))
        return "".join(lines).encode()

    def _append(self, games: memoryview, faults: bytes, tally: Tally) -> None:
        written = 0
        while written < len(games):
            written += self._games.write(games[written:])
        if faults:
            with (self._folder / FAULTS).open("ab") as file:
                file.write(faults)
        _, games_size, faults_size = self._progress
        self._progress = _Progress(tally, games_size + written, faults_size + len(faults))

    def _write_manifest(self) -> None:
        manifest = describe_run(self._config, self.tally, self._workers)
        _replace(self._folder / MANIFEST, tables.json_text(manifest))
