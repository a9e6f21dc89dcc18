"""Finds where a stored run stopped, and makes sure that going on gives an unbroken run's bytes."""

import contextlib
import dataclasses
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from simcli.base import values
from simcli.base.errors import InputError, blaming, reason
from simcli.base.words import counted
from simcli.players.catalogue import BUILT_INS
from simcli.players.spec import spec_named
from simcli.players.versions import versions
from simcli.runfolder.checkpoint import Progress, read_checkpoint
from simcli.runfolder.directory import stored_inputs
from simcli.runfolder.extents import vouched_size
from simcli.runfolder.folder import CHECKPOINT, log_file, resume_command
from simcli.runfolder.manifest import MANIFEST, read_manifest, stored_settings
from simcli.runfolder.recount import altered, recount
from simcli.runfolder.schema import DUELS, GAMES, MOVES
from simcli.runfolder.writer import book_of
from simcli.settings.config import BaseConfig, Config
from simcli.settings.inputs import Inputs, read_inputs
from simcli.settings.kinds import KINDS

_FREE = ("games", "series", "max_faults")  # they may change, if the games so far would be the same

_log = logging.getLogger(__name__)


class Resumed(NamedTuple):
    config: BaseConfig
    inputs: Inputs
    progress: Progress


def _shown(value: object) -> str:
    if value is None:
        return "left out"
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return values.printable(text.lower() if isinstance(value, bool) else text)


def _differences(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> Iterator[str]:
    for key, was in {"gauntlet": None, **stored}.items():
        if key not in _FREE and (now := wanted.get(key, was)) != was:
            if isinstance(was, list) and isinstance(now, list) and len(was) == len(now) > 3:
                was, now = next(pair for pair in zip(was, now, strict=True) if pair[0] != pair[1])
            yield f"--{key.replace('_', '-')} was {_shown(was)}, not {_shown(now)}"


def _check_version(manifest: Mapping[str, Any]) -> None:
    stored, ours = {"play_version": 1, **manifest}, versions()
    for key in ("stream_version", "play_version"):
        if stored[key] != ours[key]:
            raise InputError(
                f"it was played by battlesim {_shown(stored['version'])} with {key} "
                f"{_shown(stored[key])}, and this version plays differently ({key} {ours[key]})"
            )


def _check_strategies(config: BaseConfig, manifest: Mapping[str, Any]) -> None:
    for spec in (spec for spec in config.strategy if spec.kind in BUILT_INS):
        was, now = 1, BUILT_INS[spec.kind].version
        with contextlib.suppress(KeyError, TypeError):  # the first release recorded none
            was = manifest["strategies"][spec.name]["play_version"]
        if was != now:
            raise InputError(
                f"{spec.kind} plays differently now: the run has its version {_shown(was)}, "
                f"and this battlesim {now}"
            )


def _merge(stored: BaseConfig, given: Mapping[str, Any]) -> BaseConfig:
    """The stored paths are the ones that lead somewhere from the run's directory."""
    wanted, settings = dataclasses.replace(stored, **given), stored.as_settings()
    if differences := list(_differences(settings, wanted.as_settings())):
        raise InputError(f"{'; '.join(differences)}; --resume needs no flag but --out")
    specs = []
    for old, new in zip(stored.strategy, wanted.strategy, strict=True):
        if is_object := getattr(new.source, "pickled", None):
            _log.warning("%s is a Python object, so a change to it cannot be detected", new.name)
        specs.append(new if is_object else old)
    free = {key: value for key, value in given.items() if key in _FREE or key not in settings}
    if "versus" in free:
        with blaming("--versus"):
            free["versus"] = spec_named(free["versus"], specs).name
    return dataclasses.replace(stored, strategy=tuple(specs), **free)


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


def _recounted(
    folder: Path, config: Config, manifest: Mapping[str, Any], sizes: Mapping[str, int]
) -> Progress:
    progress, seconds = recount(folder, config, sizes), manifest.get("seconds")
    by_strategy = progress.tally.seconds.reshape(len(config.strategy), -1)
    with contextlib.suppress(TypeError, ValueError, KeyError):
        by_strategy[:, 0] = [seconds[spec.name] for spec in config.strategy]  # type: ignore[index]
    logs = {spec.name: folder / log_file(spec.name) for spec in config.strategy if spec.source}
    logged = {name: path.stat().st_size for name, path in logs.items() if path.exists()}
    return dataclasses.replace(progress, logs=logged)


def _units_in(folder: Path, config: BaseConfig) -> int:
    if isinstance(config, Config):
        return recount(folder, config, {}).tally.units
    with contextlib.suppress(FileNotFoundError), (folder / DUELS).open("rb") as file:
        lines = sum(line.endswith(b"\n") for line in file)
        return (lines - 1) // (len(config.lanes) * config.unit_size)
    return 0


def _vouched(folder: Path, config: BaseConfig, progress: Progress) -> dict[str, int]:
    """Raises unless each file is what was written, or its start. Returns the sizes of those cut."""
    short = {}
    for name, extent in progress.files.items():
        if (size := vouched_size(folder / name, extent)) is None:
            raise altered(folder / name)
        if size < extent.size:
            short[name] = size
    # An edit may lie beyond the last mark. Unlike a cut, it leaves every game there.
    recountable = isinstance(config, Config) or DUELS in short
    if short and recountable and _units_in(folder, config) >= progress.tally.units > 0:
        raise altered(folder / next(iter(short)))
    return short


def _progress(folder: Path, config: BaseConfig, manifest: Mapping[str, Any]) -> Progress:
    short: dict[str, int] = {}
    try:
        progress, settings, _ = read_checkpoint(folder)
    except InputError as error:
        played = manifest.get(f"{config.unit_key}_played")
        problem, begun = str(error), (folder / CHECKPOINT).exists() or played
    else:
        if differences := list(_differences(settings, manifest["config"])):
            raise InputError(f"{MANIFEST} does not match {CHECKPOINT}: {'; '.join(differences)}")
        if MOVES in progress.files and not (folder / MOVES).exists():
            _log.warning("%s is missing, and will hold only the games to come", folder / MOVES)
            files = {name: extent for name, extent in progress.files.items() if name != MOVES}
            progress = dataclasses.replace(progress, files=files)
        if not (short := _vouched(folder, config, progress)):
            return progress
        path = folder / next(iter(short))
        problem = f"{path} {'is cut short' if path.exists() else 'is missing'}"
        begun = progress.tally.units
    if not isinstance(config, Config):  # where its fleets lay is in no other file
        if begun:
            _log.warning("%s, so the contest is played again from its first series", problem)
        return Progress(book_of(config).empty_tally())
    if begun and (config.no_games_csv or not (folder / GAMES).exists()):
        raise InputError(f"{problem}, and there is no {GAMES} to count the games from")
    progress = _recounted(folder, config, manifest, short)
    if begun:
        _log.warning("%s; going on from the %d whole games found", problem, progress.tally.units)
    return progress


def resume(kind: str, folder: Path, given: Mapping[str, Any]) -> Resumed:
    """`given` is the parsed settings of this command. Nothing is written."""
    with blaming(f"cannot resume {folder}"):
        manifest = read_manifest(folder)
        if manifest["kind"] != kind:
            raise InputError(f"it is a {manifest['kind']}; to go on: {resume_command(folder)}")
        _check_version(manifest)
        earlier = stored_inputs(folder, manifest)
        try:
            with contextlib.chdir(earlier.directory):
                stored = KINDS[kind].playable(stored_settings(folder, manifest))
            _check_strategies(stored, manifest)
            config = _merge(stored, given)
            inputs = read_inputs(config, earlier.directory)
            if differences := inputs.differences(earlier.digests):
                raise InputError(values.printable("; ".join(differences)))
            progress = _progress(folder, stored, manifest)
        except OSError as error:
            raise InputError(f"{error.filename}: {reason(error)}") from None
        _check_max_faults(stored, config, progress)
        if config.max_faults != stored.max_faults:  # a series may have stopped short at the old one
            progress = dataclasses.replace(progress, leads=())
        if config.units < (played := progress.tally.units):
            key = config.unit_key
            raise InputError(f"it has {played:,} {key}, and --{key} {config.units} is fewer")
    return Resumed(config, inputs, progress)
