"""Finds the games that `replay` is asked for. Flags and Python arguments both pass through here."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.placer import find_placer
from simcli.game.rules import Firing
from simcli.players.faults import Limits
from simcli.players.spec import Spec
from simcli.runfolder.directory import stored_inputs
from simcli.runfolder.folder import folder_of
from simcli.runfolder.manifest import read_manifest, stored_settings
from simcli.runfolder.schema import ENTRY, GAMES
from simcli.runfolder.settled import settled_pieces
from simcli.runfolder.spill import ByGame
from simcli.settings.config import Config, Entry
from simcli.settings.parsing import (
    MAX_GAMES,
    PARSERS,
    Parsers,
    Setting,
    just_one,
    parse_settings,
    playable,
)
from simcli.stats.tally import BLOCK

_EXTREMES = ("worst", "best")
_STORED = np.dtype([("game", "i8"), ("shots", "i8")])


@dataclass(frozen=True)
class Seat:
    entry: Entry
    game: int
    stored_shots: int | None  # None if the folder does not hold this game


@dataclass(frozen=True)
class Request:
    seats: list[Seat]  # one for a game, two for a duel
    firing: Firing
    seed: int
    limits: Limits
    directory: Path  # that the run's paths start from


def _game(value: object) -> int | str:
    if isinstance(value, str) and value.strip().isalpha():
        return values.choice(value, _EXTREMES, "game")
    return values.whole(value, 0, MAX_GAMES)


REPLAY_PARSERS: Parsers = {
    "placer": lambda value: just_one(PARSERS["placer"])(value).name,
    "touching": just_one(PARSERS["touching"]),
    "firing": just_one(PARSERS["firing"]),
    "strategy": values.text,
    "vs": values.text,
    "game": _game,
}


def _named(config: Config, name: str | None) -> Spec:
    specs = {spec.name.lower(): spec for spec in config.strategy}
    if name is None and len(specs) > 1:
        raise InputError(f"name one of the run's strategies: {', '.join(specs)}")
    if name is None:
        return config.strategy[0]
    if name.lower() not in specs:
        raise values.unknown("strategy", name, specs)
    return specs[name.lower()]


def _stored_games(folder: Path, entries: Sequence[Entry], wanted: int | str) -> list[ByGame]:
    """Each entry's rows: for a game's number, only those of its block."""
    stored, games = [ByGame(_STORED) for _ in entries], None
    if isinstance(wanted, int):
        games = range(first := wanted - wanted % BLOCK, first + BLOCK)
    for piece in settled_pieces(folder, GAMES, games) if (folder / GAMES).exists() else ():
        for entry, found in zip(entries, stored, strict=True):
            same = [
                piece[column] == label for column, label in zip(ENTRY, entry.labels, strict=True)
            ]
            rows = piece[np.all(same, axis=0)]
            found.add(np.rec.fromarrays([rows.game, rows.shots], _STORED))
    return stored


def _stored_shots(stored: ByGame, game: int) -> int | None:
    rows = stored.between(game, game)
    return int(rows["shots"][0]) if len(rows) else None


def _game_number(wanted: int | str, stored: ByGame, games: int) -> int:
    if isinstance(wanted, int):
        if wanted >= games:
            raise InputError(f"the run has games 0 to {games - 1:,}, not {wanted:,}")
        return wanted
    sign, extremes = -1 if wanted == "worst" else 1, []
    for rows in stored.stretches():
        numbers, firsts = np.unique(rows["game"], return_index=True)
        shots = sign * rows["shots"][firsts]
        extremes.append((shots.min(), int(numbers[shots.argmin()])))
    if not extremes:
        raise InputError(f"the {wanted} game cannot be found without {GAMES}; give a number")
    return min(extremes)[1]


def resolve_request(run: Path, settings: Sequence[Setting]) -> Request:
    folder = folder_of(run)
    parsed = parse_settings(settings, REPLAY_PARSERS)
    manifest = read_manifest(folder)
    directory = stored_inputs(folder, manifest).directory
    with contextlib.chdir(directory):
        config = playable(stored_settings(folder, manifest))
    sources = {setting.key: setting.source for setting in settings}
    placers = {placer.name: placer for placer in config.placer}
    if "placer" in parsed:
        parsed["placer"] = find_placer(parsed["placer"], placers)
    offered = {"placer": list(placers), "touching": config.touching, "firing": config.firing}
    for key, played in offered.items():
        if parsed.setdefault(key, played[0]) not in played:
            raise InputError(f"{sources[key]}: the run played only {', '.join(played)}")

    entries = []
    for key in ("strategy", "vs") if "vs" in parsed else ("strategy",):
        with blaming(sources.get(key, "--strategy")):
            spec = _named(config, parsed.get(key))
        entries.append(Entry(spec, placers[parsed["placer"]], config.rules(parsed["touching"])))
    stored = _stored_games(folder, entries, wanted := parsed.get("game", 0))
    with blaming(sources.get("game", "--game")):
        game = _game_number(wanted, stored[0], config.games)
        # The second player of a duel fires at the other layout of the block.
        games = [game, game + 1 if game % BLOCK == 0 else game - 1][: len(entries)]
        if games[-1] == config.games:
            raise InputError(f"game {game:,} is the run's odd last game, which is in no duel")
    seats = [
        Seat(entry, number, _stored_shots(rows, number))
        for entry, number, rows in zip(entries, games, stored, strict=True)
    ]
    return Request(seats, parsed["firing"], config.seed, config.limits, directory)
