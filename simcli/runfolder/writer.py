"""Writes a run folder: games as they arrive, and the statistics at the end."""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from simcli import engine, tables
from simcli.game.rules import shots_saved
from simcli.runfolder.folder import GAMES, HISTOGRAM, MATCHES, SUMMARY
from simcli.runfolder.manifest import MANIFEST, describe_run
from simcli.stats import results
from simcli.stats.tally import Tally
from simcli.tournament.config import Config
from simcli.tournament.schedule import Batch

GAME_COLUMNS = ("strategy", "placer", "touching", "firing", "game", "shots", "turns", "fault")


class _Progress(NamedTuple):
    """Replaced in one step, so that an interrupt cannot leave the counts and the file apart."""

    tally: Tally
    games_size: int  # the bytes of games.csv that `tally` covers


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
        self._progress = _Progress(Tally.empty(config), 0)
        self._write_manifest()
        self._games = (folder / GAMES).open("xb", buffering=0)
        self._append(memoryview(tables.csv_line(GAME_COLUMNS).encode()), self.tally)

    @property
    def tally(self) -> Tally:
        return self._progress.tally

    def add(self, batch: Batch) -> None:
        sources = []
        for index, label, firing in self._rows:
            shots = batch.shots[index]
            turns = shots - shots_saved(self._config.fleet, firing)
            sources.append((label, shots.tobytes(), turns.tobytes()))
        text = engine.common.format_rows(tuple(sources), batch.games.start, len(batch.games))
        self._append(text, self.tally.plus(batch))

    def end_plan(self) -> None:
        """Makes the games so far the whole run."""
        self._config = dataclasses.replace(self._config, games=self.tally.games)

    def close(self) -> None:
        """Sums up the games written in full, whether or not they are all that were planned."""
        config, (tally, games_size) = self._config, self._progress
        with self._games:
            self._games.truncate(games_size)
        for name, columns, rows in (
            (SUMMARY, results.SUMMARY_COLUMNS, results.summary_rows),
            (HISTOGRAM, results.HISTOGRAM_COLUMNS, results.histogram_rows),
            (MATCHES, results.MATCH_COLUMNS, results.match_rows),
        ):
            _replace(self._folder / name, tables.csv_text(columns, rows(config, tally)))
        self._write_manifest()

    def _append(self, text: memoryview, tally: Tally) -> None:
        written = 0
        while written < len(text):
            written += self._games.write(text[written:])
        self._progress = _Progress(tally, self._progress.games_size + written)

    def _write_manifest(self) -> None:
        manifest = describe_run(self._config, self.tally, self._workers)
        _replace(self._folder / MANIFEST, tables.json_text(manifest))
