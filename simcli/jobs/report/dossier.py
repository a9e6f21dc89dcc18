"""What the folder holds about each bot alone: its faults, and two of its games."""

import contextlib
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
from simcli.game.log import Log
from simcli.game.notation import Layout
from simcli.game.rules import SUNK, TOUCHING, Rules, parse_board, parse_fleet
from simcli.jobs.replay.stored import retold
from simcli.players.names import is_name
from simcli.runfolder.folder import log_file
from simcli.runfolder.run import StoredRun, records
from simcli.runfolder.schema import DUELS, MOVES
from simcli.runfolder.settled import settled_pieces
from simcli.stats.sweeps import Entrant

# What tells one game from another in moves.csv and faults.csv. The bot's name comes first.
_KEYS = {
    "run": ["strategy", "placer", "touching", "game"],
    "contest": ["player", "opponent", "series", "duel"],
}
_PLACE = re.compile(r"\(([^()]+), line (\d+)\)")
_LONGEST_LINE = 200


class Faults(NamedTuple):
    """Those that are alike."""

    times: int
    first: Row  # of faults.csv
    code: str  # the line that raised it, if that is known


class Exhibit(NamedTuple):
    row: Row  # of moves.csv
    layout: Layout
    log: Log


@dataclass
class Dossier:
    faults: list[Faults] = field(default_factory=list)  # the most frequent first
    worst: Exhibit | None = None  # the most shots, where nobody faulted
    faulted: Exhibit | None = None  # the first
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


def _faults(run: StoredRun, bot: Entrant, entrants: Sequence[Entrant]) -> Iterator[Faults]:
    own = run.faults[run.faults[_KEYS[run.kind][0]] == bot.name].fillna({"detail": ""})
    log, alike = _log_of(run.path, bot.name), own.groupby(["fault", "detail"], sort=False)
    for count, first in zip(alike.size(), records(alike.head(1)), strict=True):
        yield Faults(count, first, _own_line(str(first["detail"]), log, bot, entrants))


def _pieces(run: StoredRun, name: str) -> Iterator[pd.DataFrame]:
    return settled_pieces(run.path, name) if (run.path / name).exists() else iter(())


def _among(table: pd.DataFrame, keys: list[str], wanted: pd.DataFrame) -> "pd.Series[bool]":
    """Whether each row's keys are those of a wanted row, column by column."""
    found = pd.MultiIndex.from_frame(table[keys]).isin(pd.MultiIndex.from_frame(wanted))
    return pd.Series(found, table.index)


def _exhibit(run: StoredRun, row: Row) -> Exhibit:
    config = run.config
    with blaming(str(run.path / MOVES)):
        touching = values.choice(row.get("touching") or config["touching"], TOUCHING)
        board, fleet = parse_board(config["board"]), parse_fleet(config["fleet"])
        rules = Rules(board, fleet, touching, values.choice(config["sunk"], SUNK))
        return Exhibit(row, *retold(rules, row["layout"], row["cells"]))


def _add_games(run: StoredRun, dossiers: dict[str, Dossier]) -> None:
    """In one pass through moves.csv, however many bots there are."""
    name, *_ = keys = _KEYS[run.kind]
    faults = run.faults[keys]
    firsts = run.faults[run.faults.fault != "forfeit"].drop_duplicates(name)[keys]
    longest: dict[str, Row] = {}
    for piece in _pieces(run, MOVES):
        piece = piece[piece[name].isin(list(dossiers))]
        for row in records(piece[_among(piece, keys, firsts)]):
            dossiers[row[name]].faulted = _exhibit(run, row)
        spoilt = _among(piece, keys, faults)
        if run.kind == "contest":
            spoilt |= _among(piece, [keys[1], name, *keys[2:]], faults)
        sound = piece[~spoilt]
        sound = sound.assign(shots=sound.cells.astype(str).str.strip().str.count(" +"))
        ranked = sound.sort_values("shots", ascending=False, kind="stable")
        for row in records(ranked.drop_duplicates(name)):
            if row["shots"] > longest.setdefault(row[name], row)["shots"]:
                longest[row[name]] = row
    for bot, row in longest.items():
        dossiers[bot].worst = _exhibit(run, row)


def _add_shots_to_win(run: StoredRun, dossiers: dict[str, Dossier]) -> None:
    sums = []
    for piece in _pieces(run, DUELS):
        sound = piece[(piece.first_fault == "ok") & (piece.second_fault == "ok")]
        winners = sound.winner.astype(object)
        shots = sound.first_shots.where(
            winners == sound["first"].astype(object), sound.second_shots
        )
        sums.append(shots.groupby(winners).agg(["sum", "size"]))
    for row in records(pd.concat(sums).groupby(level=0).sum().reset_index()) if sums else ():
        if row["winner"] in dossiers:
            dossiers[row["winner"]].shots_to_win = row["sum"] / row["size"]


def read_dossiers(run: StoredRun, entrants: Sequence[Entrant]) -> dict[str, Dossier]:
    """By name. The files that it reads are not needed for the rest of a report."""
    bots = [entrant for entrant in entrants if entrant.is_bot and is_name(entrant.name)]
    dossiers = {bot.name: Dossier() for bot in bots}
    try:
        for bot in bots:
            dossiers[bot.name].faults = sorted(
                _faults(run, bot, entrants), key=lambda alike: -alike.times
            )
        if bots:
            _add_games(run, dossiers)
        if bots and run.kind == "contest":
            _add_shots_to_win(run, dossiers)
    except InputError as error:
        logging.getLogger(__name__).warning("the bots' pages lack their games: %s", error)
    return dossiers
