"""Finds what `replay` is asked for. Flags and Python arguments both pass through here."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.jobs.replay.of_contest import replay_contest
from simcli.jobs.replay.of_run import replay_run
from simcli.jobs.replay.replay import Replay
from simcli.players.spec import Spec, spec_named
from simcli.runfolder.directory import stored_inputs
from simcli.runfolder.folder import folder_of
from simcli.runfolder.manifest import read_manifest, stored_settings
from simcli.settings.config import Config
from simcli.settings.contest import contest_of
from simcli.settings.parsing import MAX_GAMES, PARSERS, Parsers, Setting, just_one, parse_settings

_EXTREMES = ("worst", "best")
_OWN_KEYS = {
    "run": ("game", "lost_to", "placer", "touching", "firing"),
    "contest": ("series", "duel"),
}


def _number(value: object) -> int:
    return values.whole(value, 0, MAX_GAMES)


def _game(value: object) -> int | str:
    if isinstance(value, str) and value.strip().isalpha():
        return values.choice(value, _EXTREMES, "game")
    return _number(value)


REPLAY_PARSERS: Parsers = {
    "placer": lambda value: just_one(PARSERS["placer"])(value).name,
    "touching": just_one(PARSERS["touching"]),
    "firing": just_one(PARSERS["firing"]),
    "strategy": values.text,
    "vs": values.text,
    "game": _game,
    "lost_to": values.text,
    "series": _number,
    "duel": _number,
}


def _players(
    field: Sequence[Spec], asked: Mapping[str, str], sources: Mapping[str, str], live: bool
) -> list[Spec]:
    """A name may be left out where there is no choice."""
    keys = ("strategy", "vs") if live or "vs" in asked else ("strategy",)
    found = dict[str, Spec]()
    for key in sorted(keys, key=lambda key: key not in asked):
        left = [spec for spec in field if not (live and spec in found.values())]
        with blaming(sources.get(key, f"--{key}")):
            if key not in asked and len(left) > 1 + (live and not found):
                raise InputError(f"name one of these: {', '.join(spec.name for spec in left)}")
            found[key] = spec_named(asked[key], field) if key in asked else left[0]
    return [found[key] for key in keys]


def find_replay(run: Path, settings: Sequence[Setting]) -> Replay:
    folder, asked = folder_of(run), parse_settings(settings, REPLAY_PARSERS)
    manifest, sources = read_manifest(folder), {s.key: s.source for s in settings}
    kind, directory = manifest["kind"], stored_inputs(folder, manifest).directory
    for key in asked.keys() - {"strategy", "vs", *_OWN_KEYS[kind]}:
        own = ", ".join(f"--{key.replace('_', '-')}" for key in _OWN_KEYS[kind])
        raise InputError(f"{sources[key]}: {folder} holds a {kind}, which takes {own}")
    if directory != Path.cwd():
        folder = folder.absolute()
    with contextlib.chdir(directory):
        stored = stored_settings(folder, manifest)
        specs = _players(stored["strategy"], asked, sources, live=kind == "contest")
        if kind == "contest":
            return replay_contest(folder, contest_of(stored), specs, asked, sources)
        return replay_run(folder, Config(**stored), specs, asked, sources)
