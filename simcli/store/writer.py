"""Writes a run folder: the games and a checkpoint each second, and the summaries at the end.

The process may be killed at any point. summary.csv, or a contest's standings.csv, is removed before
anything is appended and is written last, so a reader that finds it knows that the files are whole.
"""

import contextlib
import copy
import dataclasses
import os
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from simcli.base import textio
from simcli.players.faults import MAX_LOG
from simcli.players.notes import Printed
from simcli.settings.config import BaseConfig
from simcli.settings.inputs import Inputs
from simcli.store.checkpoint import CHECKPOINT, AnyTally, Checkpoint, Checksum, Lines, Progress
from simcli.store.folder import folder_of, log_file, remove_files, replace_file, report_files
from simcli.store.formats import FORMATS
from simcli.store.journal import JOURNAL, joined
from simcli.store.manifest import MANIFEST, describe_run
from simcli.store.migrate import DUEL_RECORDS
from simcli.workers.records import Batch

_CHECKPOINT_SECONDS = 1.0
_CHECKPOINT_SHARE = 10  # the next checkpoint waits this many times the work of the last
# Batches wait until they hold this much, so that the journal's frames are few.
_WAITING_BYTES, _WAITING_NOTES = 1 << 15, 1 << 12
_MOST_UNITS = 1 << 12  # written at once, to bound the memory that their rows take
_LOG_CUT = f"\n[The log is cut here, at {MAX_LOG >> 20} MiB.]\n".encode()


def _cut(path: Path, size: int) -> None:
    """Truncates a file to `size` bytes, and removes it if that is zero."""
    if not size:
        path.unlink(missing_ok=True)
    elif path.exists() and path.stat().st_size > size:
        os.truncate(path, size)


def _append_log(path: Path, data: bytes) -> int:
    """Appends to a bot's log up to its limit, and returns the log's size."""
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file:
        if (room := MAX_LOG - file.tell()) >= 0:
            file.write(data[:room] + _LOG_CUT if len(data) > room else data)
        return file.tell()


class _State(NamedTuple):
    """The writer's state. It is replaced whole, so an interrupt loses or repeats no batch."""

    progress: Progress
    waiting: tuple[Batch, ...] = ()


class RunWriter:
    def __init__(
        self, folder: Path, config: BaseConfig, inputs: Inputs, workers: int, progress: Progress
    ) -> None:
        """Continues from `progress`, and drops whatever the files hold beyond it."""
        self.folder, self._inputs, self._workers = folder, inputs, workers
        self._format, self._state = FORMATS[config.kind](config), _State(progress)
        self._reused = str(folder_of(config.reuse).resolve()) if config.reuse else None
        self._first_tally, self._opened = progress.tally, copy.deepcopy(inputs.opened)
        if progress.tally.units < config.units:
            self._write_manifest(progress.tally)
            report = report_files(folder, (spec.name for spec in config.strategy if spec.source))
            remove_files(folder, [self._format.last_file, *self._format.summary_files(), *report])
        self._cut_files()
        if not progress.files:
            self._state = _State(self._format.write(emit=self._append))
        self._save(self._state.progress)
        remove_files(folder, [DUEL_RECORDS])
        # Waiting for the disk on this thread would leave the workers idle.
        self._saver = ThreadPoolExecutor(1)
        self._saving: Future[float] | None = None
        self._due = time.monotonic() + _CHECKPOINT_SECONDS

    @property
    def tally(self) -> AnyTally:
        return self._state.progress.tally

    def add(self, batch: Batch) -> None:
        progress, waiting = self._state
        if batch.units:
            self._state = _State(progress, waiting := (*waiting, batch))
        elif batch.leads != progress.leads:
            self._state = _State(dataclasses.replace(progress, leads=batch.leads), waiting)
        if self._saving and self._saving.done():
            saving, self._saving = self._saving, None
            self._due += _CHECKPOINT_SHARE * saving.result()
        is_due = not self._saving and time.monotonic() > self._due
        if (
            is_due
            or sum(it.table.nbytes for it in waiting) >= _WAITING_BYTES
            or sum(len(it.notes) for it in waiting) >= _WAITING_NOTES
        ):
            self._flush()
        if is_due and self._state.progress is not self._saved:
            if self._inputs.opened != self._opened:  # so that a killed run knows them too
                self._write_manifest(self._first_tally)
            self._saving = self._saver.submit(self._save, self._state.progress)
            self._due = time.monotonic() + _CHECKPOINT_SECONDS

    def end_plan(self) -> None:
        """Shortens the planned run to the games played so far, so that it counts as complete."""
        self._flush()
        config = self._format.config
        plan: dict[str, Any] = {config.unit_key: self.tally.units}
        self._format = type(self._format)(dataclasses.replace(config, **plan))

    def close(self) -> None:
        """Writes the summaries of the games so far, even if more were planned."""
        self._saver.shutdown()
        try:
            self._cut_files()
            self._flush()
        finally:
            self._cut_files()
            self._save(progress := self._state.progress)
            summaries = {}
            for name, text in self._format.summary_texts(self.tally):
                replace_file(self.folder / name, text)
                summaries[name] = Checksum().plus(text)
            self._write_manifest(self.tally, {**progress.files, **summaries})
            self._write_checkpoint(progress, summaries)

    def _flush(self) -> None:
        while self._state.waiting:
            progress, logs = self._state.progress, dict(self._state.progress.logs)
            waiting = joined(self._state.waiting)
            batch, rest = waiting.split(waiting.units.start + _MOST_UNITS)
            batch = self._format.completed(batch)
            self._append(lines := self._format.lines(batch, progress))
            for _, (_, name, text) in batch.noted(Printed):
                data = text.encode(errors="surrogateescape")
                logs[name] = _append_log(self.folder / log_file(name), data)
            progress = progress.plus(batch, self._format.config).with_lines(lines)
            progress = dataclasses.replace(progress, logs=logs)
            self._state = _State(progress, (rest,) if rest.units else ())

    def _append(self, lines: Lines) -> None:
        for name, data in lines.items():
            with (self.folder / name).open("ab") as file:
                file.write(data)

    def _cut_files(self) -> None:
        config, progress = self._format.config, self._state.progress
        for name in (JOURNAL, *self._format.appended_files(config.no_games_csv)):
            _cut(self.folder / name, progress.files.get(name, Checksum()).size)
        for name in (spec.name for spec in config.strategy if spec.source):
            with contextlib.suppress(NotADirectoryError):
                _cut(self.folder / log_file(name), progress.logs.get(name, 0))

    def _save(self, progress: Progress) -> float:
        """Syncs the files and then writes their checkpoint. Returns the CPU seconds used."""
        began = time.thread_time()
        for name in progress.files:
            with (self.folder / name).open("r+b") as file:
                os.fsync(file)
        self._write_checkpoint(progress, {})
        self._saved = progress
        return time.thread_time() - began

    def _write_checkpoint(self, progress: Progress, summaries: Mapping[str, Checksum]) -> None:
        config, directory = self._format.config, str(self._inputs.directory)
        reused = self._reused if progress.tally.units < config.units else None
        checkpoint = Checkpoint(progress, config.as_settings(), directory, reused, summaries)
        replace_file(self.folder / CHECKPOINT, checkpoint.encode())

    def _write_manifest(self, tally: AnyTally, files: Mapping[str, Checksum] | None = None) -> None:
        self._opened = copy.deepcopy(self._inputs.opened)
        manifest = describe_run(self.folder, self._format, self._inputs, tally, self._workers)
        if files and manifest["complete"]:
            names = self._format.main, self._format.last_file
            manifest["checksums"] = {name: files[name].crc for name in names if name in files}
        replace_file(self.folder / MANIFEST, textio.json_text(manifest).encode())
