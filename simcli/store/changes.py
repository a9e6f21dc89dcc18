"""Finds how a stored run differs from the one that is asked for, as clauses of a message."""

import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.placer import PLACER_VERSIONS
from simcli.game.rules import is_salvo
from simcli.players.bots.opened import PROGRAM
from simcli.players.bots.source import CLASS_PATH, OBJECT, UNKNOWN, WRITTEN, ProgramSource
from simcli.players.catalogue import BUILT_INS, versions
from simcli.players.spec import Spec
from simcli.settings.config import BaseConfig
from simcli.settings.inputs import UNTRACKED, Inputs

_MOST_CLAUSES = 6


def listed(clauses: Iterable[str]) -> str:
    """Joins the first few distinct clauses, and counts the rest."""
    found = list(dict.fromkeys(clauses))
    if len(found) > _MOST_CLAUSES + 1:
        found[_MOST_CLAUSES:] = [f"and {len(found) - _MOST_CLAUSES} more"]
    return values.printable("; ".join(found))


def _shown(value: object) -> str:
    if value is None:
        return "left out"
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return values.printable(text.lower() if isinstance(value, bool) else text)


def setting_changes(
    stored: Mapping[str, Any], wanted: Mapping[str, Any], keys: Iterable[str]
) -> Iterator[str]:
    for key in keys:
        if (now := wanted.get(key)) != (was := stored.get(key)):
            if isinstance(was, list) and isinstance(now, list) and len(was) == len(now) > 3:
                was, now = next(pair for pair in zip(was, now, strict=True) if pair[0] != pair[1])
            yield f"--{key.replace('_', '-')} was {_shown(was)}, not {_shown(now)}"


def field_changes(stored: Sequence[Spec], wanted: Sequence[Spec]) -> Iterator[str]:
    """Yields how two lists of strategies differ, judging by their specs and not their files."""
    was, now = ({spec.name: spec.text for spec in specs} for specs in (stored, wanted))
    for name, text in now.items():
        if name not in was:
            yield f"{name} is new"
        elif text != was[name]:
            old, new = (it.removeprefix(f"{name}=") for it in (was[name], text))
            yield f"{name} was {old}, not {new}"
    yield from (f"{name} is left out" for name in was if name not in now)
    if was == now and list(was) != list(now):
        yield "the strategies are in another order"


def check_version(manifest: Mapping[str, Any]) -> None:
    """Raises if this version of battlesim deals or plays differently from the stored one."""
    ours = versions()
    for key in ("stream_version", "play_version"):
        if manifest[key] != ours[key]:
            raise InputError(
                f"it was played by battlesim {_shown(manifest['version'])} with {key} "
                f"{_shown(manifest[key])}, and this version plays differently ({key} {ours[key]})"
            )


def luck_changes(manifest: Mapping[str, Any]) -> list[str]:
    now = versions()["luck_version"]
    was = _shown(manifest.get("luck_version", now))
    return [f"luck is worked out differently now (version {now}, not {was})"] * (was != str(now))


def _described(manifest: Mapping[str, Any], name: str, key: str, default: Any) -> Any:
    """Returns a fact about a strategy in run.json, or `default` if it is missing or mistyped."""
    try:
        found = manifest["strategies"][name][key]
    except (KeyError, TypeError):
        return default
    return found if isinstance(found, type(default)) else default


def version_changes(manifest: Mapping[str, Any], config: BaseConfig) -> dict[str, str]:
    """Returns a clause for each strategy that battlesim now plays differently, by its name."""
    changes, ships = {}, len(config.fleet)
    for spec in config.strategy:
        used = config.placers if config.kind == "run" else [spec.hides_by or config.placers[0]]
        for name in (placer.name for placer in (*used, spec.prior) if placer):
            was, now = manifest["placer_versions"].get(name, 1), PLACER_VERSIONS.get(name, 1)
            if was != now:
                changes[spec.name] = f"{name} deals differently now (version {now}, not {was})"
    for spec in (spec for spec in config.strategy if not spec.source):
        was = _described(manifest, spec.name, "play_version", 1)
        now = BUILT_INS[spec.kind].versions[ships]
        stored = _described(manifest, spec.name, "options", {})
        # An option that its spec leaves out may have had another default.
        defaults = [f"{k} {v}, not {stored[k]}" for k, v in spec.options if stored.get(k, v) != v]
        for change in [f"version {now}, not {was}"] if was != now else defaults[:1]:
            changes[spec.name] = f"{spec.name} plays differently now ({change})"
    return changes


def stored_opened(manifest: Mapping[str, Any], spec: Spec) -> dict[str, str]:
    """Returns the digests of the files that a stored run's bot opened."""
    opened = _described(manifest, spec.name, "opened", {UNTRACKED: UNKNOWN} if spec.source else {})
    return {str(file): str(state) for file, state in opened.items()}


def file_changes(manifest: Mapping[str, Any], specs: Iterable[Spec], inputs: Inputs) -> list[str]:
    """Returns a clause for each file that one of these stored bots read, and that has changed."""
    bots = (spec for spec in specs if spec.name in inputs.bots)
    return [it for s in bots for it in inputs.changed_files(s.name, stored_opened(manifest, s))]


def _has_digests(spec: Spec, inputs: Inputs, opened: Mapping[str, str]) -> bool:
    """Whether the digests cover a bot's code. For `python -m bot` they may cover only Python."""
    if UNKNOWN in (opened[file] for file in opened.keys() - {UNTRACKED}):
        return False
    files = [name for name in inputs.owned[spec.name] if name in inputs.digests]
    if isinstance(spec.source, ProgramSource) and files == [spec.source.words[0]]:
        program, *arguments = spec.source.words
        is_relative = "/" in program and not Path(program).is_absolute()
        installed = not is_relative and shutil.which(Path(program).name)
        return not (installed and arguments) or bool(opened.keys() - {PROGRAM, UNTRACKED})
    return bool(files) or not spec.source


def _fingerprint(text: str, files: Sequence[str], digests: Mapping[str, str]) -> object:
    """Returns a value that is equal for specs of the same files and options, in any folder."""
    text = text.replace("/./", "/")
    for file in sorted(files, key=len, reverse=True):
        text = text.replace(file, Path(file).name)
    return text, sorted((Path(file).name, str(digests.get(file))) for file in files)


def entrant_changes(
    manifest: Mapping[str, Any],
    stored: Sequence[Spec],
    digests: Mapping[str, str],
    config: BaseConfig,
    inputs: Inputs,
) -> dict[str, str]:
    """Returns a clause for each strategy that may not play as it did, by its name."""
    earlier, changes = {spec.name: spec for spec in stored}, {}
    outdated = version_changes(manifest, config)
    for spec in config.strategy:
        name, files = spec.name, inputs.owned[spec.name]
        old_files = list(map(str, _described(manifest, name, "files", files)))
        opened = stored_opened(manifest, spec)
        now = _fingerprint(spec.text, files, inputs.digests), spec.options
        if not (old := earlier.get(name)):
            changes[name] = f"{name} is new"
        elif now != (_fingerprint(old.text, old_files, digests), old.options) or file_changes(
            manifest, [spec], inputs
        ):
            changes[name] = f"{name} has changed"
        elif not _has_digests(spec, inputs, opened):
            changes[name] = f"{name} has no file to check it by"
        elif UNTRACKED in opened and spec.kind == "py" and is_salvo(config.live_firing):
            changes[name] = f"an earlier battlesim may have picked shots for {name}"
        elif name in outdated:
            changes[name] = outdated[name]
    return changes


def identity(manifest: Mapping[str, Any], name: str, spec_text: str) -> object | None:
    """Returns a value that is equal for two runs in which a player is known to be the same.

    It is None if the player may have changed whatever the two runs say of it.
    """
    described, digests = dict(manifest["strategies"][name]), manifest.get("inputs", {})
    files = list(map(str, _described(manifest, name, "files", [])))
    if described.get("kind") in ("py", "cmd"):
        opened = _described(manifest, name, "opened", {})
        if not opened or {UNKNOWN, WRITTEN} & {*map(str, opened.values())} or OBJECT in spec_text:
            return None
    # The folder of its classes is known by what it opened, and not by the way to it.
    text = re.sub(
        rf"({'|'.join(CLASS_PATH)}) [^\s:;]*/", r"\1 ", spec_text.removeprefix(f"{name}=")
    )
    fingerprint = _fingerprint(text, files, digests)
    return described | {"files": None}, fingerprint, manifest["play_version"]
