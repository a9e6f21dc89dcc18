"""Puts a stored folder in order for --resume: a journal, and the files that follow from it.

What is missing or cut short is written again. What somebody has edited is never replaced.
"""

import contextlib
import csv
import dataclasses
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from simcli.base.errors import InputError
from simcli.settings.config import BaseConfig
from simcli.store.checkpoint import Checksum, Lines, Progress
from simcli.store.folder import draft_of, log_file
from simcli.store.formats import FolderFormat
from simcli.store.journal import JOURNAL, BatchReader
from simcli.store.store import Store
from simcli.workers.records import Batch

PlayAgain = Callable[[BaseConfig], contextlib.AbstractContextManager[Iterable[Batch]]]
# Another version of battlesim may work these out differently from the same games.
_ESTIMATES = {"rank", "elo", "ci_low", "ci_high", "sd_wins"}
_READ_SIZE = 1 << 20
_log = logging.getLogger(__name__)


def _refusal(path: Path) -> InputError:
    return InputError(
        f"{path} is not as the run wrote it, and would be replaced; put it back or move it away, "
        "or start again with --overwrite"
    )


def _is_start_of(start: Path, whole: Path) -> bool:
    with start.open("rb") as one, whole.open("rb") as other:
        while data := one.read(_READ_SIZE):
            if data != other.read(len(data)):
                return False
    return True


def _is_ours(store: Store, path: Path, source: BatchReader | None) -> bool:
    """Whether a growing file holds nothing that its draft lacks."""
    if not path.exists() or (store.checksum(path.name) and not store.is_edited(path.name)):
        return True
    draft = draft_of(path)
    if not store.is_summed_up and (not draft.exists() or _is_start_of(draft, path)):
        return True  # a killed run's file may run on past the journal
    # An imported file that is cut short would be mended with a row that is cut short.
    is_whole = draft.exists() and draft.stat().st_size == path.stat().st_size
    return (
        (is_whole or source in (None, store.journal))
        and draft.exists()
        and _is_start_of(path, draft)
    )


def _counts(text: str, columns: Iterable[str]) -> list[list[str | None]]:
    rows = csv.DictReader(text.splitlines())
    return sorted(([row.get(c) for c in columns if c not in _ESTIMATES] for row in rows), key=str)


def _check_summaries(store: Store, format: FolderFormat, progress: Progress) -> None:
    """One that has no checksum must at least have the rows and the counts of the games."""
    held = [name for name in format.summary_files() if (store.folder / name).exists()]
    edited = list(filter(store.is_edited, held))
    if store.is_summed_up and (unchecked := [name for name in held if not store.checksum(name)]):
        for name, ours in format.summary_texts(progress.tally):
            if name in unchecked:
                text = (store.folder / name).read_text("utf-8", "replace")
                columns = text.partition("\n")[0].split(",")
                is_known = set(columns) <= set(format.columns(name))
                if not is_known or _counts(text, columns) != _counts(ours.decode(), columns):
                    edited.append(name)
    if edited:
        raise _refusal(store.folder / edited[0])


@contextlib.contextmanager
def _drafts(paths: Mapping[str, Path]) -> Iterator[Callable[[Lines], None]]:
    """Gives the function that adds to the drafts of these files. None is left afterwards."""

    def emit(lines: Lines) -> None:
        for name, data in lines.items():
            with draft_of(paths[name]).open("ab") as file:
                file.write(data)

    def remove() -> None:
        for path in paths.values():
            draft_of(path).unlink(missing_ok=True)

    remove()
    try:
        yield emit
    finally:
        remove()


def _carried_over(store: Store, progress: Progress, source: BatchReader | None) -> Progress:
    """Adds what the batches could not tell: the logs, and for CSV files the time and the luck."""
    logs = {spec.name: store.folder / log_file(spec.name) for spec in store.config.strategy}
    sizes = {name: path.stat().st_size for name, path in logs.items() if path.is_file()}
    if not (store.checkpoint and source):
        return dataclasses.replace(progress, logs=sizes)
    stored = store.checkpoint.progress
    if not source.is_lossless:
        return dataclasses.replace(stored, files=progress.files)
    kept = {key: value for key, value in vars(stored.tally).items() if key in ("seconds", "luck")}
    tally = dataclasses.replace(progress.tally, **kept)
    return dataclasses.replace(stored, tally=tally, files=progress.files)


def _rebuild(
    store: Store, format: FolderFormat, source: BatchReader | None, batches: Iterable[Batch]
) -> Progress:
    paths = {name: store.folder / name for name in (*store.growing, JOURNAL)}
    with _drafts(paths) as emit:
        progress = _carried_over(store, format.write(source, batches, emit), source)
        for name in store.growing:
            if not _is_ours(store, paths[name], source):
                raise _refusal(paths[name])
        _check_summaries(store, format, progress)
        for name in filter(progress.files.get, paths):
            with draft_of(paths[name]).open("r+b") as file:
                os.fsync(file)
            draft_of(paths[name]).replace(paths[name])
    return progress


def _is_in_order(store: Store, format: FolderFormat) -> bool:
    """A file with other columns than today's is written again, so that its rows stay alike."""
    for name in store.growing:
        if store.is_edited(name) or store.is_lost(name):
            return False
        if (written := store.checksum(name)) and written.size:
            with (store.folder / name).open("rb") as file:
                if file.readline() != format.header(name):
                    return False
    return True


def recover(store: Store, config: BaseConfig, play_again: PlayAgain) -> Progress:
    """`config` is the stored one, ready to play. If it raises InputError, nothing has changed."""
    format = store.format_type(config)
    if store.checkpoint and store.journal and _is_in_order(store, format):
        _check_summaries(store, format, store.checkpoint.progress)
        return store.checkpoint.progress
    for name in filter(store.is_edited, store.growing):
        if (store.folder / name).stat().st_size >= (store.checksum(name) or Checksum()).size:
            raise _refusal(store.folder / name)  # it cannot have been merely cut short
    try:
        source = store.original
        if not (source.is_lossless or store.checkpoint):
            raise InputError(f"{store.folder} has no checkpoint and no journal")
    except InputError as doubt:
        # Only playing them again can show whether the files that are left are the games' own.
        units = store.progress.tally.units if store.progress else store.recorded_units
        if units:
            _log.warning("%s, so its %s are played again", doubt, config.unit_key)
        with play_again(dataclasses.replace(config, **{config.unit_key: units})) as batches:  # type: ignore[arg-type]
            played = (format.completed(batch) for batch in batches if batch.units)
            return _rebuild(store, format, None, played)
    return _rebuild(store, format, source, source.batches())
