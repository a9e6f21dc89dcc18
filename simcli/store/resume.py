"""Makes sure that going on with a stored run gives an unbroken run's bytes."""

import dataclasses
import logging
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
from simcli.store.checkpoint import Progress
from simcli.store.folder import as_argument, resume_command
from simcli.store.manifest import is_run_folder
from simcli.store.recover import PlayAgain, recover
from simcli.store.store import Store

_log = logging.getLogger(__name__)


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
    """The stored paths are the ones that lead somewhere from the run's directory."""
    wanted, settings = dataclasses.replace(stored, **given), stored.as_settings()
    keys = (key for key in settings | wanted.as_settings() if key not in (*ADJUSTABLE, "strategy"))
    changes = list(setting_changes(settings, wanted.as_settings(), keys))
    if entrants := list(field_changes(stored.strategy, wanted.strategy)):
        kept = tuple(spec for spec in stored.strategy if spec in wanted.strategy)
        inputs = read_inputs(dataclasses.replace(stored, strategy=kept), earlier.directory)
        theirs = {file: was for file, was in earlier.digests.items() if file in inputs.digests}
        mended = _file_changes(inputs, dataclasses.replace(earlier, digests=theirs))
        refuse_changes(folder, [*changes, *entrants, *mended])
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
    """The run that this one was taking over from when it stopped, if that is still there."""
    if not (store.checkpoint and store.checkpoint.reused):
        return None
    run = Path(store.checkpoint.reused)
    if not is_run_folder(run) or Store(run).kind != store.kind:
        _log.warning("%s is gone, so nothing more is taken over from it", run)
        return None
    return None if run == store.folder.resolve() else run


def _samples(store: Store) -> Mapping[int, Sequence[Moves | Fault]]:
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
    """`given` is the parsed settings of this command. No result is changed."""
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
            outdated = [*version_changes(manifest, config).values(), *luck_changes(manifest)]
            opened = file_changes(manifest, config.strategy, inputs)
            refuse_changes(folder, [*outdated, *_file_changes(inputs, earlier), *opened])
            inputs.observe(
                {s.name: stored_opened(manifest, s) for s in config.strategy if s.source}
            )
            samples = _samples(store)
            _check_units(config, store.recorded_units)
            stored = dataclasses.replace(stored, strategy=config.strategy)
            progress = recover(store, stored, play_again(inputs))
        except OSError as error:
            raise InputError(f"{error.filename}: {reason(error)}") from None
        _check_units(config, progress.tally.units)
        _check_max_faults(stored, config, progress)
        if config.max_faults != stored.max_faults:  # a series may have stopped short at the old one
            progress = dataclasses.replace(progress, leads=())
    return Resumed(
        dataclasses.replace(config, reuse=config.reuse or _reused(store)), inputs, progress, samples
    )
