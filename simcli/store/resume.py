"""`--resume`: checks that a stored run can go on to the same bytes as an unbroken one.

It also repairs the folder. A file that is missing or cut short is written again, and one that
somebody has edited is never replaced.
"""

import contextlib
import csv
import dataclasses
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from simcli.base.errors import InputError, blaming, reason
from simcli.base.values import counted
from simcli.players.notes import Fault, Moves
from simcli.players.spec import spec_named
from simcli.settings.config import ADJUSTABLE, BaseConfig, LaneSeat
from simcli.settings.inputs import Inputs, read_inputs
from simcli.store.changes import (
    check_version,
    field_changes,
    file_changes,
    listed,
    luck_changes,
    setting_changes,
    stored_opened,
    version_changes,
)
from simcli.store.checkpoint import Checksum, Lines, Progress
from simcli.store.folder import as_argument, log_file, resume_command, temporary_path
from simcli.store.formats import FolderFormat
from simcli.store.journal import JOURNAL, BatchReader
from simcli.store.manifest import is_run_folder
from simcli.store.store import Store
from simcli.system import portable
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


def _is_safe_to_replace(store: Store, path: Path, source: BatchReader | None) -> bool:
    """Whether replacing an appended file by its rebuilt copy loses no edit."""
    if not path.exists() or (store.checksum(path.name) and not store.is_edited(path.name)):
        return True
    if not (temporary := temporary_path(path)).exists():
        return not store.ended_cleanly
    if not store.ended_cleanly and _is_start_of(temporary, path):
        return True  # a killed run's file may run on past the journal
    # A file that was imported must not be completed from its own cut-off row.
    is_whole = temporary.stat().st_size == path.stat().st_size
    return (is_whole or source in (None, store.journal)) and _is_start_of(path, temporary)


def _has_same_counts(stored: bytes, ours: bytes) -> bool:
    """Compares a summary with ours, but for the estimates and the columns added since."""
    theirs, now = (data.decode(errors="replace") for data in (stored, ours))
    columns, known = (text.partition("\n")[0].split(",") for text in (theirs, now))

    def counts(text: str) -> list[str]:
        rows = csv.DictReader(text.splitlines())
        return sorted(str([row.get(c) for c in columns if c not in _ESTIMATES]) for row in rows)

    return set(columns) <= set(known) and counts(theirs) == counts(now)


def _check_summaries(store: Store, format: FolderFormat, progress: Progress) -> None:
    """Raises if a summary was edited. One that has no checksum is compared with the games."""
    held = [name for name in format.summary_files() if (store.folder / name).exists()]
    for name in filter(store.is_edited, held):
        raise _refusal(store.folder / name)
    # With a journal we know every byte. Without, an earlier release may have written the file.
    is_exact = store.journal and not store.checkpoint
    unchecked = [name for name in held if not store.checksum(name)]
    if unchecked and (is_exact or store.ended_cleanly):
        ours = dict(format.summary_texts(progress.tally))
        for name in unchecked:
            stored = (store.folder / name).read_bytes()
            if not (stored == ours[name] if is_exact else _has_same_counts(stored, ours[name])):
                raise _refusal(store.folder / name)


def _with_stored_figures(store: Store, progress: Progress, source: BatchReader | None) -> Progress:
    """Adds what rebuilding cannot find: the logs' sizes, the time, the luck and the gains."""
    logs = {spec.name: store.folder / log_file(spec.name) for spec in store.config.strategy}
    sizes = {name: path.stat().st_size for name, path in logs.items() if path.is_file()}
    if not (store.checkpoint and source):
        return dataclasses.replace(progress, logs=sizes)
    stored = store.checkpoint.progress
    if not source.is_lossless:
        return dataclasses.replace(stored, files=progress.files)
    kept = {key: value for key, value in vars(stored.tally).items() if key in ("seconds", "luck")}
    kept |= {k: v for k in ("gains", "timing") if (v := getattr(stored.tally, k)) is not None}
    tally = dataclasses.replace(progress.tally, **kept)
    return dataclasses.replace(stored, tally=tally, files=progress.files)


def _rebuild(
    store: Store, format: FolderFormat, source: BatchReader | None, batches: Iterable[Batch]
) -> Progress:
    """Writes the journal and the appended files again, unless that would lose an edit."""
    paths = {name: store.folder / name for name in (*store.appended_files, JOURNAL)}
    copies = {name: temporary_path(path) for name, path in paths.items()}

    def emit(lines: Lines) -> None:
        for name, data in lines.items():
            with copies[name].open("ab") as file:
                file.write(data)

    with contextlib.ExitStack() as stack:
        for copy in copies.values():
            copy.unlink(missing_ok=True)
            stack.callback(copy.unlink, missing_ok=True)
        progress = _with_stored_figures(store, format.write(source, batches, emit), source)
        for name in store.appended_files:
            if not _is_safe_to_replace(store, paths[name], source):
                raise _refusal(paths[name])
        _check_summaries(store, format, progress)
        for name in filter(progress.files.get, paths):
            with copies[name].open("r+b") as file:
                os.fsync(file)
            portable.replace(copies[name], paths[name])
    return progress


def _needs_no_repair(store: Store, format: FolderFormat) -> bool:
    """Whether every appended file is as it was written, and has today's columns."""
    for name in store.appended_files:
        if store.is_edited(name) or store.is_lost(name):
            return False
        if (written := store.checksum(name)) and written.size:
            with (store.folder / name).open("rb") as file:
                if file.readline() != format.header(name):
                    return False
    return True


def recover(store: Store, config: BaseConfig, play_again: PlayAgain) -> Progress:
    """Repairs the folder and returns its progress. If it raises InputError, no file has changed.

    `config` is the stored one, with its layouts files read.
    """
    format = store.format_type(config)
    if store.checkpoint and store.journal and _needs_no_repair(store, format):
        _check_summaries(store, format, store.checkpoint.progress)
        return store.checkpoint.progress
    for name in filter(store.is_edited, store.appended_files):
        if (store.folder / name).stat().st_size >= (store.checksum(name) or Checksum()).size:
            raise _refusal(store.folder / name)  # it is too long to be merely cut short
    units = store.progress.tally.units if store.progress else store.units
    try:
        source = store.verified_reader
        if not (source.is_lossless or store.checkpoint):
            raise InputError(f"{store.folder} has no checkpoint and no journal")
    except InputError as cause:
        # Only playing them again can show whether the files that are left are the games' own.
        if units:
            _log.warning("%s, so its %s are played again", cause, config.unit_key)
        with play_again(dataclasses.replace(config, **{config.unit_key: units})) as batches:  # type: ignore[arg-type]
            played = (format.completed(batch) for batch in batches if batch.units)
            return _rebuild(store, format, None, played)
    return _rebuild(store, format, source, source.batches(range(units)))


class Resumed(NamedTuple):
    config: BaseConfig
    inputs: Inputs
    progress: Progress
    samples: Mapping[int, Sequence[Moves | Fault]]  # the first games of each lane with a bot


def refuse_changes(folder: Path, changes: Iterable[str]) -> None:
    if found := listed(changes):
        raise InputError(
            f"{found}. To play only what is new or changed, give all the settings with "
            f"--reuse {as_argument(folder)} and another --out, in place of --resume"
        )


def _merge(
    folder: Path, stored: BaseConfig, earlier: Inputs, given: Mapping[str, Any]
) -> BaseConfig:
    """Returns the stored config with the settings that may change. Raises if others differ."""
    wanted, settings = dataclasses.replace(stored, **given), stored.as_settings()
    keys = (key for key in settings | wanted.as_settings() if key not in (*ADJUSTABLE, "strategy"))
    changes = list(setting_changes(settings, wanted.as_settings(), keys))
    if entrants := list(field_changes(stored.strategy, wanted.strategy)):
        kept = tuple(spec for spec in stored.strategy if spec in wanted.strategy)
        inputs = read_inputs(dataclasses.replace(stored, strategy=kept), earlier.directory)
        theirs = {file: was for file, was in earlier.digests.items() if file in inputs.digests}
        edited = _file_changes(inputs, dataclasses.replace(earlier, digests=theirs))
        refuse_changes(folder, [*changes, *entrants, *edited])
    if changes:
        raise InputError(f"{'; '.join(changes)}; --resume needs no flag but --out")
    specs = []
    for old, new in zip(stored.strategy, wanted.strategy, strict=True):
        if is_object := getattr(new.source, "pickled", None):
            _log.warning("%s is a Python object, so a change to it may not be detected", new.name)
        specs.append(new if is_object else old)
    free = {key: value for key, value in given.items() if key in ADJUSTABLE or key not in settings}
    if "versus" in free:
        with blaming("--versus"):
            free["versus"] = spec_named(free["versus"], specs).name
    return dataclasses.replace(stored, strategy=tuple(specs), **free)


def _file_changes(inputs: Inputs, earlier: Inputs) -> Iterator[str]:
    for file, change in inputs.differences(earlier.digests).items():
        owners = [name for name, files in inputs.owned.items() if file in files]
        yield f"{owners[0]}'s {change}" if len(owners) == 1 else change


def _check_max_faults(stored: BaseConfig, config: BaseConfig, progress: Progress) -> None:
    limits = {stored.max_faults, config.max_faults}
    for name, count in progress.forfeits.by_name(config).items():
        if len(limits) > 1 and count >= min(filter(None, limits)):
            reached = stored.max_faults and count >= stored.max_faults
            advice = "leave it out" if reached else f"give --max-faults {count + 1} or more"
            raise InputError(
                f"{name} has {counted(count, 'fault')} already, so this --max-faults would have "
                f"changed games that are played; {advice}"
            )


def _reused(store: Store) -> Path | None:
    """Returns the run that this one was reusing when it stopped, if that is still there."""
    if not (store.checkpoint and store.checkpoint.reused):
        return None
    run = Path(store.checkpoint.reused)
    if not is_run_folder(run) or Store(run).kind != store.kind:
        _log.warning("%s is gone, so nothing more is taken over from it", run)
        return None
    return None if run == store.folder.resolve() else run


def _samples(store: Store) -> Mapping[int, Sequence[Moves | Fault]]:
    """Returns the first games of each lane with a bot, to check that it still plays alike."""
    lanes = enumerate(store.config.lanes)
    seats = {lane: LaneSeat(lane, 0) for lane, specs in lanes if any(s.source for s in specs)}
    try:
        return store.first_games(seats) if seats else {}
    except InputError:  # `recover` deals with that
        return {}


def _check_units(config: BaseConfig, played: int) -> None:
    if config.units < played:
        key = config.unit_key
        raise InputError(f"it has {played:,} {key}, and --{key} {config.units} is fewer")


def resume(
    kind: str, folder: Path, given: Mapping[str, Any], play_again: Callable[[Inputs], PlayAgain]
) -> Resumed:
    """Checks and repairs a folder for `--resume`. `given` is the command's parsed settings."""
    with blaming(f"cannot resume {folder}"):
        store = Store(folder)
        if store.kind != kind:
            raise InputError(f"it is a {store.kind}; to go on: {resume_command(folder)}")
        check_version(manifest := store.manifest)
        store.check_settings()
        earlier = store.inputs
        try:
            stored = store.config.ready(earlier.directory)
            config = _merge(folder, stored, earlier, given)
            inputs = read_inputs(config, earlier.directory)
            inputs.confinement.update(earlier.confinement)
            outdated = [*version_changes(manifest, config).values(), *luck_changes(manifest)]
            opened = file_changes(manifest, config.strategy, inputs)
            refuse_changes(folder, [*outdated, *_file_changes(inputs, earlier), *opened])
            bots = (spec for spec in config.strategy if spec.source)
            inputs.observe({bot.name: stored_opened(manifest, bot) for bot in bots})
            samples = _samples(store)
            _check_units(config, store.units)
            stored = dataclasses.replace(stored, strategy=config.strategy)
            progress = recover(store, stored, play_again(inputs))
        except OSError as error:
            raise InputError(f"{error.filename}: {reason(error)}") from None
        _check_units(config, progress.tally.units)
        _check_max_faults(stored, config, progress)
        if config.max_faults != stored.max_faults:  # a series may have stopped short at the old one
            progress = dataclasses.replace(progress, leads=())
    config = dataclasses.replace(config, reuse=config.reuse or _reused(store))
    return Resumed(config, inputs, progress, samples)
