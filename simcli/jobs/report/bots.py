"""Reads what a bot's page shows: its faults, its first faulted game and its worst game."""

import contextlib
import itertools
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.tables import Row
from simcli.game.firing import is_salvo, parse_firing
from simcli.game.log import Log
from simcli.game.notation import Layout, Shot
from simcli.game.referee import Referee, retell
from simcli.game.rules import SUNK, TOUCHING, Rules, parse_board, parse_fleet
from simcli.jobs.replay.stored import retold
from simcli.players.names import is_name
from simcli.runfolder.folder import log_file
from simcli.runfolder.run import StoredRun, records
from simcli.runfolder.schema import DUELS, MOVES
from simcli.runfolder.settled import settled_pieces
from simcli.settings.contest import opener
from simcli.stats.sweeps import Entrant

# What tells one game from another in moves.csv and faults.csv. The bot's name comes first.
_KEYS = {
    "run": ["strategy", "placer", "touching", "game"],
    "contest": ["player", "opponent", "series", "duel"],
}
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


def _own_line(detail: str, log: str, bot: Entrant, entrants: Sequence[Entrant]) -> str:
    """From the traceback in its log, which quotes the code as it ran. Never another bot's."""
    for file, line in _PLACE.findall(detail)[-1:]:
        frame = rf'^  File "((?:.*/)?{re.escape(file)})", line {line}\b.*\n    (.+)'
        for path, code in re.findall(frame, log, re.MULTILINE)[:1]:
            targets = {e.name: e.bot.partition(":")[0].lstrip("./") for e in entrants if e.is_bot}
            owners = [name for name, target in targets.items() if path.endswith(f"/{target}")]
            if bot.name in owners or not owners:
                return values.printable(code[:_LONGEST_LINE])
    return ""


def _log_of(folder: Path, name: str) -> str:
    with contextlib.suppress(OSError):
        return (folder / log_file(name)).read_text(encoding="utf-8", errors="replace")
    return ""


def _faults_in_order(run: StoredRun) -> pd.DataFrame:
    """Returns faults.csv with the earliest first. Within a series, the file goes by pairing."""
    numbers = [column for column in ("game", "series", "duel") if column in run.faults]
    return run.faults.sort_values(numbers, kind="stable").fillna({"detail": ""})


def _cause(detail: str) -> str:
    """Returns an exception's type and line, or else the message without its varying parts."""
    if places := _PLACE.findall(detail):
        return f"{detail.partition(':')[0]} {places[-1]}"
    return _VARYING.sub("", detail)


def _faults(run: StoredRun, bot: Entrant, entrants: Sequence[Entrant]) -> Iterator[FaultGroup]:
    faults, log = _faults_in_order(run), _log_of(run.path, bot.name)
    own = faults[faults[_KEYS[run.kind][0]] == bot.name]
    alike = own.groupby([own.fault, own.detail.astype(str).map(_cause)], sort=False)
    for count, first in zip(alike.size(), records(alike.head(1)), strict=True):
        yield FaultGroup(count, first, _own_line(str(first["detail"]), log, bot, entrants))


def _pieces(run: StoredRun, name: str) -> Iterator[pd.DataFrame]:
    return settled_pieces(run.path, name) if (run.path / name).exists() else iter(())


def _among(table: pd.DataFrame, keys: list[str], wanted: pd.DataFrame) -> "pd.Series[bool]":
    """Whether each row's keys are those of a wanted row, column by column."""
    found = pd.MultiIndex.from_frame(table[keys]).isin(pd.MultiIndex.from_frame(wanted))
    return pd.Series(found, table.index)


def _shown_game(run: StoredRun, row: Row, opponent: Row | None = None) -> ShownGame:
    """Replays a row of moves.csv. The opponent's row tells how large each salvo was."""
    config = run.config
    with blaming(str(run.path / MOVES)):
        touching = values.choice(row.get("touching") or config["touching"], TOUCHING)
        board, fleet = parse_board(config["board"]), parse_fleet(config["fleet"])
        rules = Rules(board, fleet, touching, values.choice(config["sunk"], SUNK))
        layout, log = own = retold(rules, row["layout"], row["cells"])
        salvos: list[tuple[Shot, ...]] = [(shot,) for shot in log.shots]
        if opponent and opponent["layout"] and log.shots:
            sides = [retold(rules, opponent["layout"], opponent["cells"])]
            seat = (opener((row["player"], row["opponent"]), row["series"]) + row["duel"]) % 2
            sides.insert(seat, own)
            firing = parse_firing(config["firing"])
            referee = Referee(rules, *(target for target, _ in sides), firing=firing)
            moves = retell(referee, [[shot.cell for shot in side.shots] for _, side in sides])
            turns = itertools.groupby((m for m in moves if m.seat == seat), lambda m: m.turn)
            salvos = [tuple(move.shot for move in turn) for _, turn in turns]
        return ShownGame(row, layout, log, salvos)


def _first_faults(run: StoredRun) -> pd.DataFrame:
    """Returns the keys of each bot's earliest fault."""
    faults, keys = _faults_in_order(run), _KEYS[run.kind]
    return faults[faults.fault != "forfeit"].drop_duplicates(keys[0])[keys]


def _add_games(run: StoredRun, bots: dict[str, BotRecord]) -> None:
    """Finds a run's games in one pass through moves.csv, however many bots there are."""
    keys, firsts, longest = _KEYS["run"], _first_faults(run), dict[str, Row]()
    for piece in _pieces(run, MOVES):
        piece = piece[piece.strategy.isin(list(bots))]
        for row in records(piece[_among(piece, keys, firsts)]):
            bots[row["strategy"]].faulted = _shown_game(run, row)
        sound = piece[~_among(piece, keys, run.faults[keys])]
        sound = sound.assign(shots=sound.cells.astype(str).str.strip().str.count(" +"))
        ranked = sound.sort_values("shots", ascending=False, kind="stable")
        for row in records(ranked.drop_duplicates("strategy")):
            if row["shots"] > longest.setdefault(row["strategy"], row)["shots"]:
                longest[row["strategy"]] = row
    for name, row in longest.items():
        bots[name].worst = _shown_game(run, row)


def _sides(duels: pd.DataFrame) -> pd.DataFrame:
    """Returns a row for each side of each duel in which nobody faulted."""
    sound = duels[(duels.first_fault == "ok") & (duels.second_fault == "ok")]
    sound = sound.astype(dict.fromkeys(("first", "second", "winner"), object))
    sides = pd.concat(
        sound.assign(player=sound[own], opponent=sound[other], shots=sound[f"{own}_shots"])
        for own, other in itertools.permutations(("first", "second"))
    )
    return sides.assign(lost=sides.winner != sides.player)


def _worst_sides(sides: pd.DataFrame) -> pd.DataFrame:
    order = {"lost": False, "shots": False, "series": True, "duel": True}
    return sides.sort_values(list(order), ascending=list(order.values())).drop_duplicates("player")


def _add_duels(run: StoredRun, bots: dict[str, BotRecord]) -> None:
    """Finds a contest's duels in one pass through duels.csv and one through moves.csv."""
    keys, candidates, sums = _KEYS["contest"], [], []
    for sides in map(_sides, _pieces(run, DUELS)):
        sides = sides[sides.player.isin(list(bots))]
        candidates.append(_worst_sides(sides))
        sums.append(sides[~sides.lost].groupby("player").shots.agg(["sum", "size"]))
    for row in records(pd.concat(sums).groupby(level=0).sum().reset_index()) if sums else ():
        bots[row["player"]].shots_to_win = row["sum"] / row["size"]

    firsts = _first_faults(run)
    worst = _worst_sides(pd.concat(candidates))[keys] if candidates else firsts.head(0)
    wanted = pd.concat([firsts, worst])[["series", "duel"]]
    moves = {
        tuple(row[key] for key in keys): row
        for piece in _pieces(run, MOVES)
        for row in records(piece[_among(piece, ["series", "duel"], wanted)])
    }

    def shown(chosen: pd.DataFrame) -> Iterator[tuple[BotRecord, ShownGame]]:
        salvo = is_salvo(str(run.config["firing"]))
        for player, opponent, *numbers in chosen.itertuples(index=False):
            if player in bots and (row := moves.get((player, opponent, *numbers))):
                other = moves.get((opponent, player, *numbers)) if salvo else None
                yield bots[player], _shown_game(run, row, other)

    for bot, game in shown(firsts):
        bot.faulted = game
    for bot, game in shown(worst):
        bot.worst = game


def read_bot_records(run: StoredRun, entrants: Sequence[Entrant]) -> dict[str, BotRecord]:
    """Returns a record for each bot's name. A damaged file costs only the games in them."""
    bots = [entrant for entrant in entrants if entrant.is_bot and is_name(entrant.name)]
    found = {bot.name: BotRecord() for bot in bots}
    try:
        for bot in bots:
            groups = _faults(run, bot, entrants)
            found[bot.name].faults = sorted(groups, key=lambda group: -group.times)
        if bots:
            {"run": _add_games, "contest": _add_duels}[run.kind](run, found)
    except InputError as error:
        logging.getLogger(__name__).warning("the bots' pages lack their games: %s", error)
    return found
