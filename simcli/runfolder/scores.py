"""Each strategy's shots in a run, from a folder or one of its CSV files, checked to be whole."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.engine import MAX_CELLS
from simcli.game.rules import FIRING, SUNK, TOUCHING, Board, Sunk, parse_board, parse_fleet
from simcli.players.faults import FAULT_KINDS
from simcli.runfolder.csvfile import read_csv, require
from simcli.runfolder.folder import unfinished
from simcli.runfolder.manifest import MANIFEST, Plan, read_plan
from simcli.runfolder.schema import ENTRY, GAMES, SCHEMAS, SUMMARY
from simcli.stats.difference import Moments

_WORDS = {"touching": TOUCHING, "firing": FIRING, "fault": FAULT_KINDS, "sunk": SUNK}


class Games(NamedTuple):
    """In the order of their numbers."""

    numbers: NDArray[np.int64]
    shots: NDArray[np.int64]
    faults: NDArray[np.int8]  # places in FAULT_KINDS

    def pick(self, places: NDArray[np.intp]) -> "Games":
        return Games(self.numbers[places], self.shots[places], self.faults[places])


@dataclass(frozen=True)
class Score:
    """One entry's results. Rows that differ only in the firing rule are counted once."""

    strategy: str
    placer: str
    touching: str
    moments: Moments
    faults: int
    games: Games | None = None  # None when only a summary was read


class Setup(NamedTuple):
    """What must be the same for shot counts to be comparable."""

    board: Board
    fleet: tuple[int, ...]
    sunk: Sunk


@dataclass(frozen=True)
class Scores:
    path: Path  # the file that was read
    plan: Plan | None
    setup: Setup | None
    entries: list[Score]

    @property
    def has_games(self) -> bool:
        return self.entries[0].games is not None


def _refuse(table: pd.DataFrame, wrong: Any, problem: str) -> None:
    """`problem` may name columns in braces."""
    if np.any(wrong):
        place = int(np.argmax(wrong))
        row = {str(column): value for column, value in table.iloc[place].items()}
        raise InputError(f"line {table.index[place]}: {problem.format(**row)}")


def _check_words(table: pd.DataFrame) -> None:
    for column, known in _WORDS.items():
        if column in table and (wrong := ~table[column].isin(known)).any():
            line, word = wrong.idxmax(), table[column][wrong].iloc[0]
            cut = " The file may be cut off." if line == table.index[-1] else ""
            raise InputError(f"line {line}: {values.unknown(column, word, known)}{cut}")


def _entries(table: pd.DataFrame) -> Iterator[tuple[tuple[str, str, str], pd.DataFrame]]:
    for (strategy, placer, touching), rows in table.groupby([*ENTRY], observed=True, sort=False):
        yield (str(strategy), str(placer), str(touching)), rows


def _check_all_games(table: pd.DataFrame, plan: Plan | None) -> None:
    counts = table.groupby([*ENTRY, "firing"], observed=True).size()
    fewest, most = int(counts.min()), plan.games if plan else int(counts.max())
    if plan:
        _refuse(table, table.game >= most, f"game {{game}} is not in the run of {MANIFEST}")
    # The file is in the order of the games, so a cut leaves some strategies just one short.
    if fewest < most if plan else fewest == most - 1:
        short = ", ".join(counts.index[int(counts.argmin())])
        raise InputError(f"is cut off or edited: {short} has {fewest:,} of {most:,} games")


def _from_games(table: pd.DataFrame, plan: Plan | None) -> Iterator[Score]:
    fewest, most = (sum(plan.fleet), plan.board.cells) if plan else (1, MAX_CELLS)
    possible = table.shots.between(fewest, most)
    _refuse(table, ~possible, f"a game takes {fewest} to {most} shots, not {{shots}}")
    _refuse(table, table.game < 0, "games count from 0, not {game}")
    _check_all_games(table, plan)
    for entry, rows in _entries(table):
        twice = (rows.game * len(FIRING) + (rows.firing == FIRING[0])).duplicated()
        _refuse(rows, twice, "game {game} of {strategy} is listed twice")
        faults = rows.fault.cat.set_categories(FAULT_KINDS).cat.codes
        listed = Games(rows.game.to_numpy(), rows.shots.to_numpy(), np.asarray(faults, np.int8))
        _, first, again = np.unique(listed.numbers, return_index=True, return_inverse=True)
        games = listed.pick(first)
        differs = (games.shots[again] != listed.shots) | (games.faults[again] != listed.faults)
        _refuse(rows, differs, "game {game} of {strategy} differs between the firing rules")
        yield score_of(*entry, games)


def score_of(strategy: str, placer: str, touching: str, games: Games) -> Score:
    count = len(games.shots)
    sd = float(games.shots.std(ddof=1)) if count > 1 else 0.0
    moments = Moments(count, float(games.shots.mean()), sd)
    return Score(strategy, placer, touching, moments, int(np.count_nonzero(games.faults)), games)


def _from_summary(table: pd.DataFrame, plan: Plan | None) -> Iterator[Score]:
    _refuse(table, table.games < 1, "{strategy} has no games")
    require(table[table.games > 1], ["sd_shots"])
    _refuse(
        table, ~table.mean_shots.between(1, MAX_CELLS), "{mean_shots} cannot be a mean of shots"
    )
    _refuse(table, table.sd_shots < 0, "{sd_shots} cannot be a standard deviation")
    _refuse(table, table.duplicated([*ENTRY, "firing"]), "{strategy} is listed twice")
    if plan:
        _refuse(table, table.games != plan.games, f"{{games}} games are not the run of {MANIFEST}")
        if len(table) < (planned := plan.entries * table.firing.nunique()):
            raise InputError(f"is cut off: it has {len(table)} of the {planned} rows in {MANIFEST}")
    for entry, rows in _entries(table.fillna({"sd_shots": 0.0})):
        row, lacking = rows.iloc[0], len(rows) < table.firing.nunique()
        _refuse(rows, lacking, "{strategy} has only firing {firing}; the file is cut off or edited")
        differs = rows.mean_shots != row.mean_shots
        _refuse(rows, differs, "the mean of {strategy} differs between the firing rules")
        moments = Moments(int(row.games), float(row.mean_shots), float(row.sd_shots))
        yield Score(*entry, moments, int(row.faults))


def _setup(table: pd.DataFrame, plan: Plan | None) -> Setup | None:
    setups = {Setup(plan.board, plan.fleet, plan.sunk)} if plan else set()
    if set(columns := list(Setup._fields)) <= set(table.columns):
        require(table, columns)
        for line, board, fleet, sunk in table[columns].drop_duplicates().itertuples():
            with blaming(f"line {line}"):
                setups.add(Setup(parse_board(board), parse_fleet(fleet), sunk))
                if len(setups) > 1:
                    others = MANIFEST if plan else "the lines above"
                    raise InputError(f"the board, fleet or sunk rule is not that of {others}")
    return setups.pop() if setups else None


def _file_in(folder: Path) -> Path:
    for name in (GAMES, SUMMARY):
        if (folder / name).exists():
            return folder / name
    raise InputError(f"{folder} is not a run folder: it has no {GAMES} or {SUMMARY}")


def read_scores(path: Path) -> Scores:
    """A folder stands for its games.csv, or for its summary.csv if that is all it has."""
    folder = path if os.path.isdir(path) else path.parent  # noqa: PTH112 (Path's may raise)
    plan = read_plan(folder) if os.path.exists(folder / MANIFEST) else None  # noqa: PTH110
    if plan and not plan.complete:
        raise InputError(unfinished(folder))
    if path in (folder, folder / MANIFEST):
        path = _file_in(folder)
    table = read_csv(path)
    with blaming(str(path)):
        if "game" in table:
            read, columns = _from_games, [*SCHEMAS[GAMES].filled, "fault"]
        elif "mean_shots" in table:
            read, columns = _from_summary, [*SCHEMAS[SUMMARY].filled, "faults", "mean_shots"]
        else:
            raise InputError(f"has no column game or mean_shots; give a run's {GAMES} or {SUMMARY}")
        require(table, columns)
        if table.empty:
            raise InputError("has no results below its header; the file may be cut off")
        setup = _setup(table, plan)
        _check_words(table)
        return Scores(path, plan, setup, list(read(table, plan)))
