"""Writes a run folder: games as they arrive, a checkpoint each second, and statistics at the end.

It may be killed anywhere. summary.csv goes before games.csv starts to grow, and comes back only
when that is whole again, so its presence tells a reader that the other files can be trusted.
"""

import contextlib
import dataclasses
import os
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from simcli.base import tables
from simcli.players.notes import Printed
from simcli.runfolder.checkpoint import Checkpoint, Progress, write_checkpoint
from simcli.runfolder.extents import Files, Lines, extended, with_headers
from simcli.runfolder.folder import DERIVED_FILES, log_file, remove_files, replace_file
from simcli.runfolder.logs import append_log
from simcli.runfolder.manifest import MANIFEST, describe_run
from simcli.runfolder.rows import Rows
from simcli.runfolder.schema import (
    FAULTS,
    GAMES,
    GROWING,
    HISTOGRAM,
    MATCHES,
    RARE,
    SCHEMAS,
    SUMMARY,
)
from simcli.settings.config import Config
from simcli.settings.inputs import Inputs
from simcli.stats import results
from simcli.stats.tally import Tally
from simcli.workers.batch import Batch

_CHECKPOINT_SECONDS = 1.0


def _cut(path: Path, size: int) -> None:
    if not size:
        path.unlink(missing_ok=True)
    elif path.exists() and path.stat().st_size > size:
        os.truncate(path, size)


class RunWriter:
    def __init__(
        self, folder: Path, config: Config, inputs: Inputs, workers: int, progress: Progress
    ) -> None:
        """Goes on from `progress`, and drops what the files hold beyond it."""
        self.folder, self._config, self._inputs, self._workers = folder, config, inputs, workers
        self._progress = self._saved = progress
        self._rows = Rows(config)
        if progress.tally.games < config.games:
            self._write_manifest()
            remove_files(folder, DERIVED_FILES)
        self._cut_files()
        if not config.no_games_csv:
            self._progress = dataclasses.replace(progress, files=self._append({GAMES: b""}))
        self._save(self._progress)
        # Waiting for the disk on this thread would leave the workers unfed.
        self._saver = ThreadPoolExecutor(1)
        self._saving: Future[None] | None = None
        self._due = time.monotonic() + _CHECKPOINT_SECONDS

    @property
    def tally(self) -> Tally:
        return self._progress.tally

    def add(self, batch: Batch) -> None:
        if batch.units:
            files, logs = self._append(self._rows.lines(batch)), dict(self._progress.logs)
            for _, (_, name, text) in batch.noted(Printed):
                logs[name] = append_log(self.folder, name, text.encode(errors="surrogateescape"))
            self._progress = dataclasses.replace(
                self._progress.plus(batch, self._config), files=files, logs=logs
            )
        elif batch.leads != self._progress.leads:
            self._progress = dataclasses.replace(self._progress, leads=batch.leads)
        if self._saving and self._saving.done():
            saving, self._saving = self._saving, None
            saving.result()
        if not self._saving and self._progress is not self._saved and time.monotonic() > self._due:
            self._saving = self._saver.submit(self._save, self._progress)
            self._due = time.monotonic() + _CHECKPOINT_SECONDS

    def end_plan(self) -> None:
        """Makes the games so far the whole run."""
        self._config = dataclasses.replace(self._config, games=self.tally.games)

    def close(self) -> None:
        """Sums up the games written in full, whether or not they are all that were planned."""
        self._saver.shutdown()
        self._cut_files()
        self._save(self._progress)
        for name, rows in (
            (HISTOGRAM, results.histogram_rows),
            (MATCHES, results.match_rows),
            (SUMMARY, results.summary_rows),
        ):
            given = next(rows(self._config, self.tally), {})
            columns = [c for c in SCHEMAS[name].columns if c in given or c not in RARE]
            text = tables.csv_text(columns, rows(self._config, self.tally))
            replace_file(self.folder / name, text.encode())
        self._write_manifest()

    def _append(self, lines: Lines) -> Files:
        lines = with_headers(lines, self._progress.files)
        for name, data in lines.items():
            with (self.folder / name).open("ab") as file:
                file.write(data)
        return extended(self._progress.files, lines)

    def _cut_files(self) -> None:
        for name in (FAULTS,) if self._config.no_games_csv else GROWING:
            _cut(self.folder / name, self._progress.extent(name).size)
        for name in (spec.name for spec in self._config.strategy if spec.source):
            with contextlib.suppress(NotADirectoryError):
                _cut(self.folder / log_file(name), self._progress.logs.get(name, 0))

    def _save(self, progress: Progress) -> None:
        for name in progress.files:
            with (self.folder / name).open("r+b") as file:
                os.fsync(file)
        settings, directory = self._config.as_settings(), str(self._inputs.directory)
        write_checkpoint(self.folder, Checkpoint(progress, settings, directory))
        self._saved = progress

    def _write_manifest(self) -> None:
        manifest = describe_run(self.folder, self._config, self._inputs, self.tally, self._workers)
        replace_file(self.folder / MANIFEST, tables.json_text(manifest).encode())
