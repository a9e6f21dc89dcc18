"""Finds what `Run.shots` is asked for."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeGuard

import pandas as pd

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.jobs.shots.again import play_again
from simcli.jobs.shots.shooters import shooters_of
from simcli.jobs.shots.stored import read_stored
from simcli.jobs.shots.table import shots_table
from simcli.players.spec import Spec, spec_named
from simcli.runfolder.directory import stored_inputs
from simcli.runfolder.manifest import read_manifest, stored_settings
from simcli.runfolder.settled import settled_units
from simcli.settings.config import Config
from simcli.settings.contest import contest_of
from simcli.settings.parsing import MAX_GAMES

MOST_GAMES = 1_000_000  # of all shooters together; those of `hard` take 1.5 GB


def _is_several(value: object) -> TypeGuard[Iterable[object]]:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _number(value: object) -> int:
    return values.whole(value, 0, MAX_GAMES)


def _specs(asked: object, field: Sequence[Spec]) -> Sequence[Spec]:
    if asked is None:
        return field
    names = values.several(list(asked) if _is_several(asked) else asked)
    return [spec_named(values.text(name), field) for name in names]


def _units(asked: object, played: int) -> Sequence[int]:
    """In rising order."""
    if asked is None:
        return range(played)
    if not _is_several(asked):
        return range(min(played, _number(asked)))
    if isinstance(asked, range) and asked.start >= 0 and asked.step > 0:
        found: Sequence[int] = asked  # it may be too long to list
    else:
        found = sorted(set(map(_number, asked)))
    if found and found[-1] >= played:
        raise InputError(f"the folder has {played:,}, counted from 0, and so no {found[-1]:,}")
    return found


def find_shots(folder: Path, strategy: object, asked: Mapping[str, object]) -> pd.DataFrame:
    """`asked` has the games and the series. The folder's path is absolute."""
    manifest = read_manifest(folder)
    inputs, played = stored_inputs(folder, manifest), settled_units(folder)
    with contextlib.chdir(inputs.directory):
        settings = stored_settings(folder, manifest)
        config = contest_of(settings) if manifest["kind"] == "contest" else Config(**settings)
        for key, value in asked.items():
            if key != config.unit_key and value is not None:
                raise InputError(
                    f"{key}: {folder} holds a {config.kind}, which takes {config.unit_key}"
                )
        with blaming("strategy"):
            shooters = shooters_of(config, _specs(strategy, config.strategy))
        with blaming(config.unit_key):
            units = _units(asked[config.unit_key], played)
        if (count := len(shooters) * len(units) * config.unit_size) > MOST_GAMES:
            raise InputError(
                f"these are the shots of {count:,} games, and the limit is {MOST_GAMES:,} at once; "
                f"take a strategy or a range of {config.unit_key} at a time"
            )
        read_stored(folder, config, shooters, units)
        play_again(manifest, inputs, shooters, units)
    return shots_table(config, shooters)
