"""Reads what a bot's page shows: its faults, its habits, and its worst games."""

import contextlib
import itertools
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.textio import Row
from simcli.game.log import Log
from simcli.game.notation import Layout, Shot
from simcli.game.referee import Referee, replay_duel
from simcli.game.rules import is_salvo
from simcli.jobs.games import GameRecord, games_in, parse_moves, stored_games
from simcli.jobs.habits import Habit, Habits
from simcli.players.faults import NO_START
from simcli.players.names import is_name
from simcli.players.notes import Fault, Moves
from simcli.settings.config import opener
from simcli.stats.sweeps import Entrant
from simcli.store.folder import log_file
from simcli.store.formats import MOVES
from simcli.store.store import Store
from simcli.workers.local import usable_cores

_PLACE = re.compile(r"\(([^()]+), line (\d+)\)")
# What one bug words differently each time: quoted text, and words with a digit, such as cells.
_VARYING = re.compile(r"'[^']*'|\"[^\"]*\"|-?\w*\d[\w.]*")
_LONGEST_LINE = 200


class FaultGroup(NamedTuple):
    """A bot's faults that have one cause."""

    times: int
    first: Row  # of faults.csv: the earliest
    code: str  # the line that raised it, if that is known


class ShownGame(NamedTuple):
    """One bot's shots in a game, or its side of a duel."""

    row: Row  # of moves.csv
    layout: Layout
    log: Log
    salvos: list[tuple[Shot, ...]]  # of one shot each, except under a salvo rule


@dataclass
class BotRecord:
    faults: list[FaultGroup] = field(default_factory=list)  # the most frequent first
    # The most shots where nobody faulted. In a contest it is a lost duel, if there is one.
    worst: ShownGame | None = None
    faulted: ShownGame | None = None  # the earliest
    shots_to_win: float | None = None  # in a contest: the mean, where it sank the fleet
    habits: list[tuple[Habit, Row | None]] = field(default_factory=list)  # with the example's game
    judged: int = 0  # the games behind those

    @property
    def never_started(self) -> bool:
        if len(self.faults) != 1:
            return False
        first = self.faults[0].first
        return bool(first["fault"] == "forfeit" and first["detail"].startswith(NO_START))


def _own_line(detail: str, log: str, bot: Entrant, entrants: Sequence[Entrant]) -> str:
    """Returns the line of code that raised, from the bot's log. It never shows another bot's."""
    for file, line in _PLACE.findall(detail)[-1:]:
        frame = rf'^  File "((?:.*[\\/])?{re.escape(file)})", line {line}\b.*\n    (.+)'
        for path, code in re.findall(frame, log, re.MULTILINE)[:1]:
            bots = {e.name: re.sub(r"^[A-Za-z]:/", "", e.bot) for e in entrants if e.is_bot}
            targets = {name: it.partition(":")[0].lstrip("./") for name, it in bots.items()}
            slashed = path.replace("\\", "/")
            owners = [name for name, target in targets.items() if slashed.endswith(f"/{target}")]
            if bot.name in owners or not owners:
                return values.printable(code[:_LONGEST_LINE])
    return ""


def _log_of(folder: Path, name: str) -> str:
    with contextlib.suppress(OSError):
        return (folder / log_file(name)).read_text(encoding="utf-8", errors="replace")
    return ""


def _cause(detail: str) -> str:
    """Returns an exception's type and line, or else the message without its varying parts."""
    if places := _PLACE.findall(detail):
        return f"{detail.partition(':')[0]} {places[-1]}"
    return _VARYING.sub("", detail)


def _row(store: Store, game: GameRecord) -> Row:
    """Returns its fields in moves.csv and faults.csv."""
    config, fault = store.config, game.fault
    row: Row = dict(zip(config.label_columns, game.labels, strict=True))
    row |= zip(config.number_columns, (game.unit, game.duel), strict=False)
    if fault:
        row |= {"shot": fault.shot, "fault": fault.kind, "detail": fault.detail}
    return row


def _shown_game(store: Store, game: GameRecord | None) -> ShownGame | None:
    if not (game and game.moves):
        return None
    config = store.config.only(store.config.seats[game.labels].lane)
    rules, firing = config.first_rules, config.live_firing
    with blaming(str(store.folder / MOVES)):
        layout, log = own = parse_moves(rules, game.moves)
        salvos: list[tuple[Shot, ...]] = [(shot,) for shot in log.shots]
        # The opponent's shots tell how large each salvo was.
        others = stored_games(store, [game.labels[::-1]], [game.unit]) if is_salvo(firing) else ()
        sides = [parse_moves(rules, other.moves) for other in others if other.duel == game.duel]
        if sides and sides[0][0] and log.shots:
            sides.insert(seat := (opener(game.labels, game.unit) + game.duel) % 2, own)
            referee = Referee(rules, *(target for target, _ in sides), firing=firing)
            moves = replay_duel(referee, [[shot.cell for shot in side.shots] for _, side in sides])
            turns = itertools.groupby((m for m in moves if m.seat == seat), lambda m: m.turn)
            salvos = [tuple(move.shot for move in turn) for _, turn in turns]
    return ShownGame(_row(store, game), layout, log, salvos)


def _place(game: GameRecord) -> tuple[int, int]:
    return game.unit, game.duel


def _badness(game: GameRecord) -> tuple[bool, int, int, int]:
    return not game.won, game.shots or 0, -game.unit, -game.duel


class _BotSummary:
    """Takes one bot's games in any order, and keeps the few that its page shows."""

    def __init__(self) -> None:
        self.worst: GameRecord | None = None
        self.faults: dict[tuple[str, str], tuple[int, GameRecord]] = {}  # by kind and cause
        self.wins = self.winning_shots = 0
        self.habits = Habits()

    def add(self, game: GameRecord) -> None:
        if game.fault:
            key = game.fault.kind, _cause(game.fault.detail)
            times, first = self.faults.get(key, (0, game))
            self.faults[key] = times + 1, min(first, game, key=_place)
        elif game.is_fault_free and game.shots:
            self.wins += game.won
            self.winning_shots += game.won * game.shots
            if game.moves and not (self.worst and _badness(self.worst) >= _badness(game)):
                self.worst = game

    def fault_groups(self) -> list[tuple[int, GameRecord]]:
        return sorted(self.faults.values(), key=lambda group: (-group[0], _place(group[1])))

    @property
    def first_fault(self) -> GameRecord | None:
        played = (game for (kind, _), (_, game) in self.faults.items() if kind != "forfeit")
        return min(played, key=_place, default=None)


def _summaries(store: Store, names: Iterable[str]) -> dict[str, _BotSummary]:
    """Reads the games once, and shares the bots out among the cores."""
    config, summaries = store.config, {name: _BotSummary() for name in names}
    rules = {
        labels: config.only(it.lane).first_rules
        for labels, it in config.seats.items()
        if labels[0] in summaries
    }
    has_habits = not is_salvo(config.live_firing)  # a salvo's shots are named before their answers

    def add(games: list[GameRecord]) -> None:
        for game in games:
            summaries[game.labels[0]].add(game)
            if has_habits:
                summaries[game.labels[0]].habits.add(rules[game.labels], game)

    with ThreadPoolExecutor(usable_cores()) as threads:
        for batch in store.reader.batches(kinds=[Moves, Fault]):
            games = defaultdict[str, list[GameRecord]](list)
            for game in games_in(store, batch, rules):
                games[game.labels[0]].append(game)
            list(threads.map(add, games.values()))
    return summaries


def read_bot_records(store: Store, entrants: Sequence[Entrant]) -> dict[str, BotRecord]:
    """Returns a record for each bot's name. A damaged file costs only the games in them."""
    bots = [entrant for entrant in entrants if entrant.is_bot and is_name(entrant.name)]
    found = {bot.name: BotRecord() for bot in bots}
    try:
        summaries = _summaries(store, found) if found else {}
        for bot in bots:
            record, own, log = found[bot.name], summaries[bot.name], _log_of(store.folder, bot.name)
            for times, game in own.fault_groups():
                row = _row(store, game)
                code = _own_line(row["detail"], log, bot, entrants)
                record.faults.append(FaultGroup(times, row, code))
            record.habits = [(it, it.example and _row(store, it.example.game)) for it in own.habits]
            record.judged = own.habits.games
            record.shots_to_win = own.winning_shots / own.wins if own.wins else None
        for name, record in found.items():
            record.faulted = _shown_game(store, summaries[name].first_fault)
            record.worst = _shown_game(store, summaries[name].worst)
    except InputError as error:
        logging.getLogger(__name__).warning("the bots' pages lack their games: %s", error)
    return found
