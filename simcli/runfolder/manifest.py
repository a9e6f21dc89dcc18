"""run.json: what was played, by which version and on what machine."""

import json
import math
import platform
from pathlib import Path
from typing import Any, NamedTuple

import simcli
from simcli import engine, textfile, values
from simcli.errors import InputError, blaming
from simcli.game.rules import Board, Firing, Sunk, reach
from simcli.stats.tally import Tally
from simcli.tournament.config import Config
from simcli.tournament.settings import Setting, parse_settings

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


def describe_run(config: Config, tally: Tally, workers: int) -> dict[str, Any]:
    seconds = tally.seconds.reshape(len(config.strategy), -1).sum(axis=1).tolist()
    return {
        "format": FORMAT,
        "version": simcli.__version__,
        "stream_version": engine.common.STREAM_VERSION,
        "complete": tally.games == config.games,
        "config": config.as_settings(),
        "seconds": {s.name: round(t, 4) for s, t in zip(config.strategy, seconds, strict=True)},
        "machine": {**describe_machine(), "workers": workers},
        "games_played": tally.games,
        "strategies": {
            s.name: {"kind": s.kind, "options": dict(s.options)} for s in config.strategy
        },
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

    @property
    def reach(self) -> int:
        return reach(self.board, self.fleet)


def read_plan(folder: Path) -> Plan:
    manifest, source = read_manifest(folder), str(folder / MANIFEST)
    config, keys = manifest["config"], ("board", "fleet", "sunk", "firing", "games", "seed")
    return Plan(
        **parse_settings(Setting(key, config[key], f"{source}: {key}") for key in keys),
        entries=math.prod(
            len(values.several(config[k])) for k in ("strategy", "placer", "touching")
        ),
        complete=bool(manifest["complete"]),
        stream_version=manifest["stream_version"],
    )


def is_run_folder(folder: Path) -> bool:
    try:
        read_manifest(folder)
    except InputError:
        return False
    return True
