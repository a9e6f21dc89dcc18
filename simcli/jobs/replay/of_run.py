"""Finds a game of a run: in moves.csv, or by playing it again."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from simcli.base.background import interruptible
from simcli.base.errors import InputError, blaming
from simcli.game.log import Log
from simcli.game.notation import Layout, Shot
from simcli.game.placer import find_placer
from simcli.game.ready import ready
from simcli.game.referee import IllegalShot, Referee, play_game
from simcli.game.sea import sea_for
from simcli.jobs.replay.replay import Game, Replay, Score
from simcli.jobs.replay.stored import fault_of, retold, row_with, stored_rows
from simcli.players.factory import open_player
from simcli.players.faults import BotFault, as_fault
from simcli.players.spec import Spec, spec_named
from simcli.runfolder.schema import ENTRY, FAULTS, GAMES, MOVES
from simcli.runfolder.settled import settled_pieces
from simcli.runfolder.spill import ByGame
from simcli.settings.config import Config, Entry
from simcli.settings.parsing import ready_spec
from simcli.stats.tally import BLOCK

_STORED = np.dtype([("game", "i8"), ("shots", "i8")])


def _stored_games(folder: Path, entries: Sequence[Entry], wanted: int | str | None) -> list[ByGame]:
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


def _widest_loss(names: Sequence[str], own: ByGame, rival: ByGame) -> tuple[int, int]:
    """The first game in which it took the most shots more than the rival, and the rival's shots."""
    losses = []
    for rows in own.stretches():
        others = rival.between(rows["game"].min(), rows["game"].max())
        games, ours, theirs = np.intersect1d(rows["game"], others["game"], return_indices=True)
        if len(games):
            shots = others["shots"][theirs]
            place = (leads := shots - rows["shots"][ours]).argmin()
            losses.append((leads[place], int(games[place]), int(shots[place])))
    if not losses:
        raise InputError(f"that game cannot be found without {GAMES}; give --game a number")
    if (widest := min(losses))[0] >= 0:
        raise InputError("{} never took more shots than {}".format(*names))
    return widest[1:]


def _played(config: Config, entry: Entry, number: int) -> tuple[Layout, Log, BotFault | None]:
    spec, placer, rules = entry
    layout = sea_for(rules).deal(config.seed, number, ready(placer, rules))
    shots, fault = list[Shot](), None
    with contextlib.ExitStack() as stack:
        try:
            player = stack.enter_context(open_player(ready_spec(spec, rules), rules, config.limits))
            player.await_ready()
        except BotFault as error:
            raise InputError(
                f"{spec.name} cannot be replayed: it could not start: {error}"
            ) from None
        try:
            player.start(config.seed, number)
            game = play_game(player, Referee(rules, layout))
            while shot := interruptible(next, game, None):
                shots.append(shot)
            player.finish()
        except (BotFault, IllegalShot) as error:
            fault = as_fault(error)
            player.kill()
    return layout, Log(rules, tuple(shots)), fault


def _game(folder: Path, config: Config, entry: Entry, number: int, stored: ByGame) -> Game:
    (spec, _, rules), key = entry, dict(zip(ENTRY, entry.labels, strict=True))
    moves, faults = (
        row_with(stored_rows(folder, name, range(number, number + 1)), key)
        if spec.source or config.record
        else None
        for name in (MOVES, FAULTS)
    )
    with blaming(str(folder / FAULTS)):
        fault = earlier = fault_of(faults)
    if moves:
        with blaming(f"{folder / MOVES}, game {number} of {spec.name}"):
            layout, log = retold(rules, moves["layout"], moves["cells"])
            if not (log.finished or fault):
                raise InputError(f"the shots stop short, and {FAULTS} has no fault for them")
    else:
        layout, log, fault = _played(config, entry, number)
    score = Score(rules.board.cells, fault.kind) if fault else Score(len(log.shots))
    rows = stored.between(number, number)
    kept = Score(int(rows["shots"][0]), earlier.kind if earlier else "ok") if len(rows) else None
    return Game(spec.name, number, layout, log, fault, score, kept, bool(spec.source and not moves))


def unchecked_duel(
    folder: Path, config: Config, entries: Sequence[Entry], numbers: Sequence[int]
) -> Replay:
    """It reads no games.csv."""
    seats = zip(entries, numbers, strict=True)
    games = [_game(folder, config, *seat, ByGame(_STORED)) for seat in seats]
    return Replay(games, config.firing[0], f"{entries[0].placer.name} layouts, seed {config.seed}")


def replay_run(
    folder: Path,
    config: Config,
    specs: Sequence[Spec],
    asked: dict[str, Any],
    sources: Mapping[str, str],
) -> Replay:
    placers = {placer.name: placer for placer in config.placer}
    if "placer" in asked:
        asked["placer"] = find_placer(asked["placer"], placers)
    offered = {"placer": list(placers), "touching": config.touching, "firing": config.firing}
    for key, played in offered.items():
        if asked.setdefault(key, played[0]) not in played:
            raise InputError(f"{sources[key]}: the run played only {', '.join(played)}")
    placer, rules = placers[asked["placer"]], config.rules(asked["touching"])
    entries = [Entry(spec, placer, rules) for spec in specs]
    wanted, rival = asked.get("game", 0), None
    if "lost_to" in asked:
        with blaming(sources["lost_to"]):
            if "game" in asked:
                raise InputError(f"it picks the game, so leave out {sources['game']}")
            other = spec_named(asked["lost_to"], config.strategy)
            both = _stored_games(folder, [entries[0], Entry(other, placer, rules)], None)
            wanted, shots = _widest_loss([specs[0].name, other.name], *both)
            rival = other.name, shots
    stored = _stored_games(folder, entries, wanted)
    with blaming(sources.get("game", "--game")):
        game = _game_number(wanted, stored[0], config.games)
        # The second player of a duel fires at the other layout of the block.
        numbers = [game, game + 1 if game % BLOCK == 0 else game - 1][: len(entries)]
        if numbers[-1] == config.games:
            raise InputError(f"game {game:,} is the run's odd last game, which is in no duel")
    games = [_game(folder, config, *seat) for seat in zip(entries, numbers, stored, strict=True)]
    return Replay(games, asked["firing"], f"{placer.name} layouts, seed {config.seed}", rival=rival)
