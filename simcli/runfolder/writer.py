"""Writes a run folder: games as they arrive, a checkpoint each second, and statistics at the end.

It may be killed anywhere. summary.csv, or a contest's standings.csv, goes before the files start to
grow, and comes back only when they are whole again. So its presence tells a reader to trust them.
"""

import contextlib
import dataclasses
import itertools
import os
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from simcli.base import tables
from simcli.players.notes import Printed
from simcli.runfolder.book import AnyTally, Book
from simcli.runfolder.checkpoint import Checkpoint, Progress, write_checkpoint
from simcli.runfolder.contest_book import ContestBook
from simcli.runfolder.extents import Files, Lines, extended, with_headers
from simcli.runfolder.folder import (
    DERIVED_FILES,
    folder_of,
    log_file,
    page_file,
    remove_files,
    replace_file,
)
from simcli.runfolder.logs import append_log
from simcli.runfolder.manifest import MANIFEST, describe_run
from simcli.runfolder.run_book import RunBook
from simcli.runfolder.schema import (
    DUEL_RECORDS,
    FAULTS,
    MOVES,
    RARE,
    schemas_of,
)
from simcli.settings.config import BaseConfig, Config
from simcli.settings.contest import Contest
from simcli.settings.inputs import Inputs
from simcli.workers.batch import Batch

_CHECKPOINT_SECONDS = 1.0
_CHECKPOINT_SHARE = 10  # a large one puts the next off by this many times its own work


def book_of(config: BaseConfig) -> Book:
    if isinstance(config, Contest):
        return ContestBook(config)
    assert isinstance(config, Config)
    return RunBook(config)


def _cut(path: Path, size: int) -> None:
    if not size:
        path.unlink(missing_ok=True)
    elif path.exists() and path.stat().st_size > size:
        os.truncate(path, size)


class RunWriter:
    def __init__(
        self, folder: Path, config: BaseConfig, inputs: Inputs, workers: int, progress: Progress
    ) -> None:
        """Goes on from `progress`, and drops what the files hold beyond it."""
        self.folder, self._config, self._inputs, self._workers = folder, config, inputs, workers
        self._progress = self._saved = progress
        self._book, self._schemas = book_of(config), schemas_of(config.kind, config.has_luck)
        self._reused = str(folder_of(config.reuse).resolve()) if config.reuse else None
        if progress.tally.units < config.units:
            self._write_manifest()
            pages = (page_file(spec.name) for spec in config.strategy if spec.source)
            remove_files(folder, config.kind, [*DERIVED_FILES, *pages])
        self._cut_files()
        if not config.no_games_csv:
            self._progress = dataclasses.replace(
                progress, files=self._append({self._book.main: b""})
            )
        self._save(self._progress)
        # Waiting for the disk on this thread would leave the workers unfed.
        self._saver = ThreadPoolExecutor(1)
        self._saving: Future[float] | None = None
        self._due = time.monotonic() + _CHECKPOINT_SECONDS

    @property
    def tally(self) -> AnyTally:
        return self._progress.tally

    def add(self, batch: Batch) -> None:
        if batch.units:
            files, logs = self._append(self._book.lines(batch)), dict(self._progress.logs)
            for _, (_, name, text) in batch.noted(Printed):
                logs[name] = append_log(self.folder, name, text.encode(errors="surrogateescape"))
            self._progress = dataclasses.replace(
                self._progress.plus(batch, self._config), files=files, logs=logs
            )
        elif batch.leads != self._progress.leads:
            self._progress = dataclasses.replace(self._progress, leads=batch.leads)
        if self._saving and self._saving.done():
            saving, self._saving = self._saving, None
            self._due += _CHECKPOINT_SHARE * saving.result()
        if not self._saving and self._progress is not self._saved and time.monotonic() > self._due:
            self._saving = self._saver.submit(self._save, self._progress)
            self._due = time.monotonic() + _CHECKPOINT_SECONDS

    def end_plan(self) -> None:
        """Makes the games so far the whole run."""
        plan: dict[str, Any] = {self._config.unit_key: self.tally.units}
        self._config = dataclasses.replace(self._config, **plan)

    def close(self) -> None:
        """Sums up the games written in full, whether or not they are all that were planned."""
        self._saver.shutdown()
        self._cut_files()
        self._save(self._progress)
        for name, rows in self._book.summaries(self.tally):
            first = list(itertools.islice(rest := iter(rows), 1))
            columns = self._schemas[name].columns
            used = [c for c in columns if c not in RARE or any(c in row for row in first)]
            text = tables.csv_text(used, itertools.chain(first, rest))
            replace_file(self.folder / name, text.encode())
        self._write_manifest()

    def _append(self, lines: Lines) -> Files:
        lines = with_headers(lines, self._progress.files, self._schemas)
        for name, data in lines.items():
            with (self.folder / name).open("ab") as file:
                file.write(data)
        return extended(self._progress.files, lines)

    def _cut_files(self) -> None:
        kept = () if self._config.no_games_csv else (self._book.main, MOVES, DUEL_RECORDS)
        for name in (FAULTS, *kept):
            _cut(self.folder / name, self._progress.extent(name).size)
        for name in (spec.name for spec in self._config.strategy if spec.source):
            with contextlib.suppress(NotADirectoryError):
                _cut(self.folder / log_file(name), self._progress.logs.get(name, 0))

    def _save(self, progress: Progress) -> float:
        """Returns the seconds of work that it took."""
        began = time.thread_time()
        for name in progress.files:
            with (self.folder / name).open("r+b") as file:
                os.fsync(file)
        settings, directory = self._config.as_settings(), str(self._inputs.directory)
        reused = self._reused if progress.tally.units < self._config.units else None
        write_checkpoint(self.folder, Checkpoint(progress, settings, directory, reused))
        self._saved = progress
        return time.thread_time() - began

    def _write_manifest(self) -> None:
        manifest = describe_run(self.folder, self._config, self._inputs, self.tally, self._workers)
        replace_file(self.folder / MANIFEST, tables.json_text(manifest).encode())
