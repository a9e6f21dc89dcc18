"""run.json: what was played, by which version and on what machine."""

import json
import math
import platform
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from simcli import engine
from simcli.base import textio, values
from simcli.base.errors import InputError, blaming
from simcli.game.placer import PLACER_VERSIONS, Placer
from simcli.game.rules import Board, Firing, Sunk, reach
from simcli.players.bots.source import PythonSource
from simcli.players.catalogue import BUILT_INS, versions
from simcli.players.spec import BOT_KINDS, Spec
from simcli.players.sweep import Verbatim, option_values
from simcli.settings.config import FREE_KEYS, BaseConfig
from simcli.settings.inputs import Inputs
from simcli.settings.parsing import Setting, parse_settings, with_stored_letters
from simcli.stats.sweeps import Entrant, keep_text
from simcli.stats.tally import move_seconds
from simcli.store.checkpoint import AnyTally
from simcli.store.formats import FORMATS, FolderFormat
from simcli.store.migrate import upgrade_manifest
from simcli.system.portable import relative

MANIFEST = "run.json"
FORMAT = 1

_KEYS = {"format", "version", "stream_version", "complete", "config"}
# Every run has these. A setting that is added later must not be required of older runs.
_SETTINGS = {"strategy", "placer", "touching", "firing", "board", "fleet", "sunk", "seed"}


def describe_machine() -> dict[str, Any]:
    return {
        "system": platform.system(),
        "architecture": platform.machine(),
        "python": platform.python_version(),
        "cpu_path": engine.cpu_path(),
    }


def _describe_inputs(folder: Path, config: BaseConfig, inputs: Inputs) -> dict[str, Any]:
    """Returns the input files' digests, and the relative path to the run's directory.

    That path is left out if it passes through the root, as it would reveal the absolute one.
    """
    if not inputs.digests and not any(spec.source for spec in config.strategy):
        return {}
    is_near = inputs.directory.parts[:2] == folder.resolve().parts[:2] and inputs.directory.name
    places = [relative(inputs.directory, folder.resolve())] if is_near else []
    return {"inputs": dict(inputs.digests), "directory": places}


def _describe_strategy(spec: Spec, ships: int, inputs: Inputs) -> dict[str, object]:
    typed = option_values(spec.source) if isinstance(spec.source, PythonSource) else {}
    described: dict[str, object] = {"kind": spec.kind, "options": {**dict(spec.options), **typed}}
    if not spec.source:
        described["play_version"] = BUILT_INS[spec.kind].versions[ships]
    if files := inputs.owned.get(spec.name):
        described["files"] = list(files)
    if spec.source and spec.source.copy and spec.source.copy.entered:
        described["entered"] = spec.source.copy.entered
    if spec.name in inputs.opened:
        described["opened"] = dict(sorted(inputs.opened[spec.name].items()))
    return described


def describe_run(
    folder: Path, format: FolderFormat, inputs: Inputs, tally: AnyTally, workers: int
) -> dict[str, Any]:
    """Returns the content of run.json."""
    config = format.config
    seconds = dict.fromkeys((spec.name for spec in config.strategy), 0.0)
    for lane, spent in zip(config.lanes, tally.seconds.tolist(), strict=True):
        for spec in lane:
            seconds[spec.name] += spent
    ours = versions()
    return {
        "format": FORMAT,
        "version": ours["version"],
        "stream_version": ours["stream_version"],
        "complete": tally.units == config.units,
        "config": config.as_settings(),
        "seconds": {name: round(spent, 4) for name, spent in seconds.items()},
        **({"move_seconds": times} if (times := move_seconds(config, tally.timing)) else {}),
        "machine": {**describe_machine(), "workers": workers},
        f"{config.unit_key}_played": tally.units,
        "strategies": {
            s.name: _describe_strategy(s, len(config.fleet), inputs) for s in config.strategy
        },
        "play_version": ours["play_version"],
        "placer_versions": PLACER_VERSIONS,
        "kind": config.kind,
        **({"letters": config.letters} if config.letters else {}),
        **({"confinement": sorted(inputs.confinement)} if inputs.confinement else {}),
        **format.describe(tally),
        **_describe_inputs(folder, config, inputs),
    }


def read_manifest(folder: Path) -> dict[str, Any]:
    """Returns the content of run.json in today's format. Raises InputError if it is not valid."""
    path = folder / MANIFEST
    with blaming(str(path)):
        data = textio.read_bytes(path)
        try:
            manifest = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid JSON: {error}") from None
        if not isinstance(manifest, dict) or not manifest.keys() >= _KEYS:
            raise InputError("not written by battlesim")
        if manifest["format"] not in range(1, FORMAT + 1):
            raise InputError(f"format {manifest['format']} needs a newer battlesim")
        upgrade_manifest(manifest)
        config, kind = manifest["config"], str(manifest["kind"])
        if kind not in FORMATS:
            raise InputError(f"the kind {values.shown(kind)} needs a newer battlesim")
        required = {*_SETTINGS, FORMATS[kind].config_type.unit_key}
        if not isinstance(config, dict) or not config.keys() >= required:
            raise InputError("its config is incomplete")
    return manifest


def stored_settings(folder: Path, manifest: Mapping[str, Any], directory: Path) -> dict[str, Any]:
    """Returns the parsed settings in run.json. Their paths stay relative to `directory`."""
    parsers, source = FORMATS[manifest["kind"]].config_type.parsers, folder / MANIFEST
    config = manifest["config"] | {key: manifest[key] for key in ["versus"] if key in manifest}
    if isinstance(specs := config["strategy"], list):
        config["strategy"] = [Verbatim(spec) if isinstance(spec, str) else spec for spec in specs]
    stored = ((key, value) for key, value in config.items() if key in parsers)
    settings = (
        Setting(key, value, f"{source}: {key}", directory if key == "strategy" else Path())
        for key, value in stored
        if key not in FREE_KEYS
    )
    return with_stored_letters(parse_settings(settings, parsers), manifest.get("letters"))


def stored_digests(folder: Path, manifest: Mapping[str, Any]) -> dict[str, str]:
    digests = manifest.get("inputs", {})
    if not isinstance(digests, dict) or not isinstance(manifest.get("directory", []), list):
        raise InputError(f"{folder / MANIFEST}: its inputs are damaged")
    return digests


class Plan(NamedTuple):
    """The rules and the size of a stored run.

    Unlike its config, this can be read even if a strategy's options are no longer valid.
    """

    board: Board
    fleet: tuple[int, ...]
    sunk: Sunk
    firing: tuple[Firing, ...]
    units: int  # games of each entry, or series of each pairing
    duels: int  # in a unit
    seed: int
    entries: int
    complete: bool
    stream_version: object
    layout_files: Mapping[str, object]  # each placer's version, or the digest of its file
    adjust_luck: bool
    too_lucky: list[str]  # the bots that seem to peek
    shot_limit: int | None = None

    @property
    def reach(self) -> int:
        return reach(self.board, self.fleet)


def read_plan(folder: Path, manifest: Mapping[str, Any]) -> Plan:
    kind, config = FORMATS[manifest["kind"]].config_type, manifest["config"]
    keys = "board", "fleet", "sunk", "firing", "seed", "duels", "shot_limit", kind.unit_key
    settings = (Setting(k, config[k], f"{folder / MANIFEST}: {k}") for k in keys if k in config)
    parsed = parse_settings((it for it in settings if it.key in kind.parsers), kind.parsers)
    placers = [Placer(str(name)) for name in values.several(config["placer"])]
    digests, named = stored_digests(folder, manifest), manifest.get("too_lucky")
    named = named if isinstance(named, list) else []
    dealt = manifest["placer_versions"]
    counts = (len(values.several(config[key])) for key in ("strategy", "placer", "touching"))
    return Plan(
        units=parsed.pop(kind.unit_key),
        duels=parsed.pop("duels", 1),
        firing=tuple(map(str, values.several(parsed.pop("firing")))),
        **parsed,
        entries=math.prod(counts),
        complete=bool(manifest["complete"]),
        stream_version=manifest["stream_version"],
        layout_files={
            p.name: digests.get(p.file) if p.path else dealt.get(p.name, 1) for p in placers
        },
        adjust_luck=config.get("adjust_luck") is True,
        too_lucky=[values.printable(str(name)) for name in named],
    )


def read_move_seconds(manifest: Mapping[str, Any]) -> dict[str, float]:
    """Returns each bot's mean time for a shot. An earlier release's folder has none."""
    times = manifest.get("move_seconds")
    pairs = times.items() if isinstance(times, dict) else ()
    return {name: seconds for name, seconds in pairs if isinstance(seconds, float)}


def is_run_folder(folder: Path) -> bool:
    try:
        read_manifest(folder)
    except InputError:
        return False
    return True


_PLACER_OPTION = re.compile(r"[:,](placer|prior)=([^,]+)", re.IGNORECASE)


def _entrant(name: str, described: Mapping[str, Any], texts: list[str]) -> Entrant:
    kind, stored = str(described.get("kind")), described.get("options")
    pairs = stored.items() if isinstance(stored, dict) else ()
    options = {option: value for option, value in pairs if isinstance(value, int | float | str)}
    text = next((text[len(name) + 1 :] for text in texts if text.startswith(f"{name}=")), name)
    if kind not in BOT_KINDS:
        placers = {option.lower(): placer for option, placer in _PLACER_OPTION.findall(text)}
        return Entrant(name, kind, options | placers, is_bot=False)
    bot = text.partition(f":{next(iter(options))}=")[0] if options else text
    return Entrant(name, bot.removeprefix("py:"), options, is_bot=True)


def read_entrants(manifest: Mapping[str, Any]) -> list[Entrant]:
    """Returns each strategy's bot and options, as run.json describes them."""
    described, typed = manifest.get("strategies"), manifest["config"]["strategy"]
    texts = list(map(str, values.several(typed))) if typed else []
    pairs = described.items() if isinstance(described, dict) else ()
    entrants = [_entrant(name, own, texts) for name, own in pairs if isinstance(own, dict)]
    return keep_text(entrants, texts)
