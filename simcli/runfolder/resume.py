"""Makes sure that going on with a stored run gives an unbroken run's bytes."""

import contextlib
import dataclasses
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from simcli.base.errors import InputError, blaming, reason
from simcli.base.words import counted
from simcli.players.spec import spec_named
from simcli.runfolder.changes import (
    check_version,
    field_changes,
    listed,
    luck_changes,
    setting_changes,
    version_changes,
)
from simcli.runfolder.checkpoint import Progress, read_checkpoint
from simcli.runfolder.directory import stored_inputs
from simcli.runfolder.folder import as_argument, resume_command
from simcli.runfolder.manifest import read_manifest, stored_settings
from simcli.runfolder.recount import Altered
from simcli.runfolder.schema import MOVES
from simcli.runfolder.vouched import ADJUSTABLE, vouched_progress
from simcli.settings.config import BaseConfig, Config
from simcli.settings.inputs import Inputs, read_inputs
from simcli.settings.kinds import KINDS

_log = logging.getLogger(__name__)


class Resumed(NamedTuple):
    config: BaseConfig
    inputs: Inputs
    progress: Progress


def _refuse_changes(folder: Path, changes: Iterable[str]) -> None:
    if found := listed(changes):
        raise InputError(
            f"{found}. To play only what is new or changed, give all the settings with "
            f"--reuse {as_argument(folder)} and another --out, in place of --resume"
        )


def _merge(
    folder: Path, stored: BaseConfig, earlier: Inputs, given: Mapping[str, Any]
) -> BaseConfig:
    """The stored paths are the ones that lead somewhere from the run's directory."""
    wanted, settings = dataclasses.replace(stored, **given), stored.as_settings()
    keys = (key for key in settings | wanted.as_settings() if key not in (*ADJUSTABLE, "strategy"))
    changes = list(setting_changes(settings, wanted.as_settings(), keys))
    if entrants := list(field_changes(stored.strategy, wanted.strategy)):
        kept = tuple(spec for spec in stored.strategy if spec in wanted.strategy)
        inputs = read_inputs(dataclasses.replace(stored, strategy=kept), earlier.directory)
        theirs = {file: was for file, was in earlier.digests.items() if file in inputs.digests}
        mended = _file_changes(inputs, earlier._replace(digests=theirs))
        _refuse_changes(folder, [*changes, *entrants, *mended])
    if changes:
        raise InputError(f"{'; '.join(changes)}; --resume needs no flag but --out")
    specs = []
    for old, new in zip(stored.strategy, wanted.strategy, strict=True):
        if is_object := getattr(new.source, "pickled", None):
            _log.warning("%s is a Python object, so a change to it cannot be detected", new.name)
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


def _progress(folder: Path, config: BaseConfig, manifest: Mapping[str, Any]) -> Progress:
    try:
        progress, damage, lost_moves = vouched_progress(folder, config, manifest)
    except Altered as error:
        raise InputError(f"{error}; put it back, or start again with --overwrite") from None
    if lost_moves:
        _log.warning("%s is missing, and will hold only the games to come", folder / MOVES)
    if damage and isinstance(config, Config):
        _log.warning("%s; going on from the %d whole games found", damage, progress.tally.units)
    elif damage:
        _log.warning("%s, so the contest is played again from its first series", damage)
    return progress


def _reused(folder: Path, kind: str) -> Path | None:
    """The run that this one was taking over from when it stopped, if that is still there."""
    run = None
    with contextlib.suppress(InputError):
        if (run := read_checkpoint(folder).reused) and read_manifest(Path(run))["kind"] == kind:
            return None if run == os.path.realpath(folder) else Path(run)
    if run:
        _log.warning("%s is gone, so nothing more is taken over from it", run)
    return None


def resume(kind: str, folder: Path, given: Mapping[str, Any]) -> Resumed:
    """`given` is the parsed settings of this command. Nothing is written."""
    with blaming(f"cannot resume {folder}"):
        manifest = read_manifest(folder)
        if manifest["kind"] != kind:
            raise InputError(f"it is a {manifest['kind']}; to go on: {resume_command(folder)}")
        check_version(manifest)
        earlier = stored_inputs(folder, manifest)
        try:
            with contextlib.chdir(earlier.directory):
                stored = KINDS[kind].playable(stored_settings(folder, manifest))
            config = _merge(folder, stored, earlier, given)
            inputs = read_inputs(config, earlier.directory)
            outdated = [*version_changes(manifest, config).values(), *luck_changes(manifest)]
            _refuse_changes(folder, [*outdated, *_file_changes(inputs, earlier)])
            progress = _progress(folder, stored, manifest)
        except OSError as error:
            raise InputError(f"{error.filename}: {reason(error)}") from None
        _check_max_faults(stored, config, progress)
        if config.max_faults != stored.max_faults:  # a series may have stopped short at the old one
            progress = dataclasses.replace(progress, leads=())
        if config.units < (played := progress.tally.units):
            key = config.unit_key
            raise InputError(f"it has {played:,} {key}, and --{key} {config.units} is fewer")
    config = dataclasses.replace(config, reuse=config.reuse or _reused(folder, kind))
    return Resumed(config, inputs, progress)
