"""Finds how far a stored run has come, as far as its files are known to be as it wrote them."""

import contextlib
import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from simcli.base.errors import InputError
from simcli.runfolder.changes import setting_changes
from simcli.runfolder.checkpoint import Progress, read_checkpoint
from simcli.runfolder.extents import vouched_size
from simcli.runfolder.folder import CHECKPOINT, log_file
from simcli.runfolder.manifest import MANIFEST
from simcli.runfolder.recount import Altered, recount
from simcli.runfolder.schema import DUEL_RECORDS, DUELS, GAMES, MOVES
from simcli.runfolder.writer import book_of
from simcli.settings.config import BaseConfig, Config

# A run may go on with other values of these, if the games so far would be the same.
ADJUSTABLE = ("games", "series", "max_faults")


class Vouched(NamedTuple):
    progress: Progress
    damage: str | None  # why the checkpoint could not be gone by, if anything was played
    lost_moves: bool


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
            raise Altered(folder / name)
        if size < extent.size:
            short[name] = size
    # An edit may lie beyond the last mark. Unlike a cut, it leaves every game there.
    recountable = isinstance(config, Config) or DUELS in short
    if short and recountable and _units_in(folder, config) >= progress.tally.units > 0:
        raise Altered(folder / next(iter(short)))
    return short


def vouched_progress(folder: Path, config: BaseConfig, manifest: Mapping[str, Any]) -> Vouched:
    """`config` is the stored one."""
    short, lost = dict[str, int](), set[str]()
    try:
        checkpoint = read_checkpoint(folder)
    except InputError as error:
        played = manifest.get(f"{config.unit_key}_played")
        problem, begun = str(error), (folder / CHECKPOINT).exists() or played
    else:
        progress, settings = checkpoint.progress, checkpoint.settings
        stated = (*settings, "gauntlet", "record", "adjust_luck")
        keys = (key for key in manifest["config"] if key in stated and key not in ADJUSTABLE)
        if changes := list(setting_changes(settings, manifest["config"], keys)):
            raise InputError(f"{MANIFEST} does not match {CHECKPOINT}: {'; '.join(changes)}")
        # No figure depends on these.
        lost = {
            n for n in progress.files.keys() & {MOVES, DUEL_RECORDS} if not (folder / n).exists()
        }
        files = {name: extent for name, extent in progress.files.items() if name not in lost}
        progress = dataclasses.replace(progress, files=files)
        if not (short := _vouched(folder, config, progress)):
            return Vouched(progress, None, MOVES in lost)
        path = folder / next(iter(short))
        problem = f"{path} {'is cut short' if path.exists() else 'is missing'}"
        begun = progress.tally.units
    if not isinstance(config, Config):
        progress = Progress(book_of(config).empty_tally())
    elif begun and (config.no_games_csv or not (folder / GAMES).exists()):
        raise InputError(f"{problem}, and there is no {GAMES} to count the games from")
    else:
        progress = _recounted(folder, config, manifest, short)
    return Vouched(progress, problem if begun else None, MOVES in lost)
