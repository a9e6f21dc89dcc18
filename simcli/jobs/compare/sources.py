"""Reads what `compare` is given as a run: a folder, or a file like games.csv or summary.csv."""

import itertools
import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from simcli.base.errors import InputError, blaming
from simcli.engine import MAX_CELLS
from simcli.game.rules import parse_board, parse_fleet
from simcli.jobs.compare.scores import Score, Scores, Setup, game_scores
from simcli.players.notes import LUCK_UNIT
from simcli.settings.config import Config
from simcli.stats.inference import Moments, t_quantile
from simcli.stats.standings import ADJUSTED_COLUMNS
from simcli.store.csvfile import check_words, joined, read_pieces, refuse, require
from simcli.store.folder import unfinished
from simcli.store.formats import GAMES, SUMMARY, RunFormat
from simcli.store.importer import IMPORTERS
from simcli.store.manifest import MANIFEST, Plan
from simcli.store.store import Store


def _adjusted_moments(rows: pd.DataFrame) -> Moments:
    """The standard deviation is told by the interval, taken as wide as its rounding allows."""
    require(
        rows, ADJUSTED_COLUMNS if (games := int(rows.games.iloc[0])) > 1 else ["adjusted_shots"]
    )
    mean, low, high = (rows[column] for column in ADJUSTED_COLUMNS)
    wrong = ~mean.between(1, 2 * MAX_CELLS) | (low > mean) | (high < mean)
    refuse(rows, wrong, "the adjusted shots of {strategy} are not possible")
    width = float(high.iloc[0] - low.iloc[0]) + 1 / LUCK_UNIT
    sd = width / 2 * math.sqrt(games) / t_quantile(games - 1) if games > 1 else 0.0
    return Moments(games, float(mean.iloc[0]), sd)


def _from_summary(table: pd.DataFrame, plan: Plan | None) -> Iterator[Score]:
    if "mean_shots" not in table:
        raise InputError(f"has no column game or mean_shots; give a run's {GAMES} or {SUMMARY}")
    require(table, [*RunFormat.schemas[SUMMARY].filled, "faults", "mean_shots"])
    check_words(table)
    if table.empty:
        raise InputError("has no results below its header; the file may be cut off")
    refuse(table, table.games < 1, "{strategy} has no games")
    require(table[table.games > 1], ["sd_shots"])
    refuse(table, ~table.mean_shots.between(1, MAX_CELLS), "{mean_shots} cannot be a mean of shots")
    refuse(table, table.sd_shots < 0, "{sd_shots} cannot be a standard deviation")
    refuse(table, table.duplicated([*Config.label_columns, "firing"]), "{strategy} is listed twice")
    if plan:
        refuse(table, table.games != plan.units, f"{{games}} games are not the run of {MANIFEST}")
        if len(table) < (planned := plan.entries * table.firing.nunique()):
            raise InputError(f"is cut off: it has {len(table)} of the {planned} rows in {MANIFEST}")
    entries = table.fillna({"sd_shots": 0.0}).groupby(
        [*Config.label_columns], observed=True, sort=False
    )
    for _, rows in entries:
        row, lacking = rows.iloc[0], len(rows) < table.firing.nunique()
        refuse(rows, lacking, "{strategy} has only firing {firing}; the file is cut off or edited")
        differs = rows.mean_shots != row.mean_shots
        refuse(rows, differs, "the mean of {strategy} differs between the firing rules")
        moments = Moments(int(row.games), float(row.mean_shots), float(row.sd_shots))
        entry = row.strategy, row.placer, row.touching
        # In a run that was not adjusted, such columns are somebody's own.
        if set(ADJUSTED_COLUMNS) <= set(table.columns) and (not plan or plan.adjust_luck):
            yield Score(*entry, _adjusted_moments(rows), int(row.faults), plain=moments)
        else:
            yield Score(*entry, moments, int(row.faults))


def _setup(table: pd.DataFrame, known: Setup | None, source: str) -> Setup | None:
    """`source` tells where the setup that is `known` was found."""
    if set(columns := list(Setup._fields)) <= set(table.columns):
        require(table, columns)
        for line, board, fleet, sunk in table[columns].drop_duplicates().itertuples():
            with blaming(f"line {line}"):
                setup = Setup(parse_board(board), parse_fleet(fleet), sunk)
                if setup != (known := known or setup):
                    raise InputError(f"the board, fleet or sunk rule is not that of {source}")
    return known


def _file_scores(path: Path, pieces: Iterable[pd.DataFrame], store: Store | None) -> Scores:
    plan, rest = store.plan if store else None, iter(pieces)
    whole = itertools.chain([first := next(rest)], rest)
    if "game" in first:
        reader = IMPORTERS[GAMES](path, lambda name: whole if name == GAMES else (), plan, {})
        return game_scores(reader, path, store)
    table = joined(path, whole)
    with blaming(str(path)):
        entries = list(_from_summary(table, plan))
        setup = _setup(table, Setup.of(plan), MANIFEST if plan else "the lines above")
    return Scores(path, plan, setup, entries, store)


def store_at(path: Path) -> Store | None:
    """The run or contest that a folder is, or that a file is in."""
    folder = path if os.path.isdir(path) else path.parent  # noqa: PTH112 (Path's may raise)
    store = Store(folder) if os.path.exists(folder / MANIFEST) else None  # noqa: PTH110
    if store and not store.plan.complete:
        raise InputError(unfinished(folder))
    return store


def read_scores(path: Path, store: Store | None) -> Scores:
    """A folder stands for its games, or for its summary if that is all it has."""
    if store and path in (store.folder / name for name in ("", MANIFEST, GAMES, SUMMARY)):
        if path.name != SUMMARY and store.reader.has_results:
            return game_scores(store.reader, store.folder / GAMES, store)
        if path.name != GAMES:
            return _file_scores(store.folder / SUMMARY, store.pieces(SUMMARY), store)
    if os.path.isdir(path):  # noqa: PTH112
        if not (files := [path / name for name in (GAMES, SUMMARY) if (path / name).exists()]):
            raise InputError(f"{path} is not a run folder: it has no {GAMES} or {SUMMARY}")
        path = files[0]
    return _file_scores(path, read_pieces(path), store)
