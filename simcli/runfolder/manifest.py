"""run.json: what was played, by which version and on what machine."""

import json
import platform
from pathlib import Path
from typing import Any

import simcli
from simcli import engine, textfile
from simcli.errors import InputError, blaming
from simcli.stats.tally import Tally
from simcli.tournament.config import Config

MANIFEST = "run.json"
FORMAT = 1

_KEYS = {"format", "version", "stream_version", "complete", "config"}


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
    return manifest


def is_run_folder(folder: Path) -> bool:
    try:
        read_manifest(folder)
    except InputError:
        return False
    return True
