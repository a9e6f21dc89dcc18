"""run.json: what was played, by which version and on what machine."""

import json
import math
import os
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from simcli import engine
from simcli.base import textfile, values
from simcli.base.errors import InputError, blaming
from simcli.game.placer import Placer
from simcli.game.rules import Board, Firing, Sunk, reach
from simcli.players.versions import describe_strategy, versions
from simcli.settings.config import Config
from simcli.settings.inputs import Inputs
from simcli.settings.parsing import Setting, parse_settings, resolve
from simcli.stats.tally import Tally

MANIFEST = "run.json"
FORMAT = 1

_KEYS = {"format", "version", "stream_version", "complete", "config"}
# Every run has these. A setting that is added later must not be required of older runs.
_SETTINGS = {"strategy", "placer", "touching", "firing", "board", "fleet", "sunk", "games", "seed"}


def describe_machine() -> dict[str, Any]:
    return {
        "system": platform.system(),
        "architecture": platform.machine(),
        "python": platform.python_version(),
        "cpu_path": engine.cpu_path(),
    }


def _describe_inputs(folder: Path, config: Config, inputs: Inputs) -> dict[str, Any]:
    """A way to the directory through the system's root would spell out its full path."""
    if not inputs.digests and not any(spec.source for spec in config.strategy):
        return {}
    near = Path(os.path.commonpath([inputs.directory, folder.resolve()])).name
    places = [os.path.relpath(inputs.directory, folder.resolve())] if near else []
    return {"inputs": dict(inputs.digests), "directory": places}


def describe_run(
    folder: Path, config: Config, inputs: Inputs, tally: Tally, workers: int
) -> dict[str, Any]:
    seconds = tally.seconds.reshape(len(config.strategy), -1).sum(axis=1).tolist()
    ours = versions()
    return {
        "format": FORMAT,
        "version": ours["version"],
        "stream_version": ours["stream_version"],
        "complete": tally.games == config.games,
        "config": config.as_settings(),
        "seconds": {s.name: round(t, 4) for s, t in zip(config.strategy, seconds, strict=True)},
        "machine": {**describe_machine(), "workers": workers},
        "games_played": tally.games,
        "strategies": {spec.name: describe_strategy(spec) for spec in config.strategy},
        "play_version": ours["play_version"],
        **_describe_inputs(folder, config, inputs),
    }


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    with blaming(str(path)):
        text = textfile.read_file(path)
        try:
            manifest = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid JSON: {error}") from None
        if not isinstance(manifest, dict) or not manifest.keys() >= _KEYS:
            raise InputError("not written by battlesim")
        if manifest["format"] not in range(1, FORMAT + 1):
            raise InputError(f"format {manifest['format']} needs a newer battlesim")
        config = manifest["config"]
        if not isinstance(config, dict) or not config.keys() >= _SETTINGS:
            raise InputError("its config is incomplete")
    return manifest


def stored_config(folder: Path, manifest: Mapping[str, Any]) -> Config:
    stored, source = manifest["config"], folder / MANIFEST
    keys = [key for key in Config(max_faults=1).as_settings() if key in stored]
    return resolve(Setting(key, stored[key], f"{source}: {key}") for key in keys)


def stored_digests(folder: Path, manifest: Mapping[str, Any]) -> dict[str, str]:
    digests = manifest.get("inputs", {})
    if not isinstance(digests, dict) or not isinstance(manifest.get("directory", []), list):
        raise InputError(f"{folder / MANIFEST}: its inputs are damaged")
    return digests


class Plan(NamedTuple):
    """What a run was to play. It names no strategy, so it outlives changes to their options."""

    board: Board
    fleet: tuple[int, ...]
    sunk: Sunk
    firing: tuple[Firing, ...]
    games: int
    seed: int
    entries: int
    complete: bool
    stream_version: object
    layout_files: Mapping[str, object]  # the digest of each file placer's layouts

    @property
    def reach(self) -> int:
        return reach(self.board, self.fleet)


def read_plan(folder: Path) -> Plan:
    manifest, source = read_manifest(folder), str(folder / MANIFEST)
    config, keys = manifest["config"], ("board", "fleet", "sunk", "firing", "games", "seed")
    placers = [Placer(str(name)) for name in values.several(config["placer"])]
    digests = stored_digests(folder, manifest)
    return Plan(
        **parse_settings(Setting(key, config[key], f"{source}: {key}") for key in keys),
        entries=math.prod(
            len(values.several(config[k])) for k in ("strategy", "placer", "touching")
        ),
        complete=bool(manifest["complete"]),
        stream_version=manifest["stream_version"],
        layout_files={p.name: digests.get(str(p.path)) for p in placers if p.path},
    )


def is_run_folder(folder: Path) -> bool:
    try:
        read_manifest(folder)
    except InputError:
        return False
    return True
