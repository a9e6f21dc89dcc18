"""The CSV files of a run folder and their columns, for the writer and for every reader."""

from typing import NamedTuple

from simcli.base.tables import csv_line
from simcli.stats.standings import ADJUSTED_COLUMNS

GAMES = "games.csv"
FAULTS = "faults.csv"
MOVES = "moves.csv"
SUMMARY = "summary.csv"
HISTOGRAM = "histogram.csv"
MATCHES = "matches.csv"
DUELS = "duels.csv"
PAIRINGS = "pairings.csv"
STANDINGS = "standings.csv"
LEARNING = "learning.csv"
CELLS = "cells.csv"
DUEL_RECORDS = "duels.records"  # no CSV file: see duel_records.py

# As the games come in; the others are written at the end.
GROWING = (GAMES, DUELS, DUEL_RECORDS, FAULTS, MOVES)
# Written only by a run that has a use for them.
RARE = {"both_faulted"}

ENTRY = ("strategy", "placer", "touching")

# What a column holds, in whichever file it stands.
NAMES = {"strategy", "first", "second", "winner", "player", "opponent"}
CASED = NAMES | {"cell"}  # the labels that keep their letter case
WORDS = {
    *("placer", "first_placer", "second_placer", "touching", "firing", "fault"),
    *("first_fault", "second_fault", "board", "fleet", "sunk"),
}
WHOLES = {
    *("game", "shot", "shots", "turns", "games", "faults", "duels", "first_wins", "both_faulted"),
    *("series", "duel", "first_shots", "second_shots", "wins", "series_won", "rank"),
    *("from_duel", "to_duel", "distinct_series", "distinct_wins"),
    *("min", "p10", "median", "p90", "p99", "max"),
}
FRACTIONS = {"mean_shots", "sd_shots", "ci_low", "ci_high", "mean_turns", "win_rate"} | {
    "elo",
    "sd_wins",
    "distinct_sd_wins",
    "hides",
    "opens",
    "luck",
    *ADJUSTED_COLUMNS,
}


class Schema(NamedTuple):
    columns: tuple[str, ...]
    filled: tuple[str, ...]  # in every row
    needed: tuple[str, ...]  # a reader does without the others, should a spreadsheet drop them

    @property
    def header(self) -> bytes:
        return csv_line(self.columns).encode()


def _schema(columns: str) -> Schema:
    """`!` marks a column that is filled, and `?` one that is not needed."""
    marked = columns.split()
    filled, needed = (c for c in marked if "!" in c), (c for c in marked if "?" not in c)
    return Schema(*(tuple(c.rstrip("!?") for c in group) for group in (marked, filled, needed)))


SCHEMAS = {
    # The engine's rows.h writes the last four.
    GAMES: _schema("strategy! placer! touching! firing! game! shots! turns? fault?"),
    FAULTS: _schema("strategy! placer touching game! shot fault! detail"),
    MOVES: _schema("strategy! placer! touching! game! layout! cells"),
    SUMMARY: _schema(
        "strategy! placer! touching! firing! games! faults? mean_shots sd_shots? ci_low ci_high "
        "min? p10? median p90 p99? max? mean_turns board? fleet? sunk? seed?"
    ),
    HISTOGRAM: _schema("strategy! placer! touching! firing! shots! games!"),
    MATCHES: _schema(
        "first! second! first_placer! second_placer! touching! firing! duels! first_wins! "
        "win_rate ci_low ci_high mean_turns both_faulted?"
    ),
}
_ADJUSTED_SCHEMAS = SCHEMAS | {
    name: SCHEMAS[name]._replace(columns=SCHEMAS[name].columns + more)
    for name, more in ((GAMES, ("luck",)), (SUMMARY, ADJUSTED_COLUMNS))
}
CONTEST_SCHEMAS = {
    DUELS: _schema(
        "series! duel! first! second! winner turns first_shots! second_shots! first_fault! "
        "second_fault!"
    ),
    FAULTS: _schema("series! duel! player! opponent shot fault! detail"),
    MOVES: _schema("series! duel! player! opponent! layout cells"),
    PAIRINGS: _schema(
        "player! opponent! series! duels! wins! win_rate ci_low ci_high series_won sd_wins faults!"
        " distinct_series? distinct_wins? distinct_sd_wins?"
    ),
    STANDINGS: _schema("rank! player! elo! ci_low ci_high duels! win_rate! faults!"),
    LEARNING: _schema("player! opponent! from_duel! to_duel! duels! wins! win_rate"),
    CELLS: _schema("player! cell! hides opens"),
}


def schemas_of(kind: str, luck: bool = False) -> dict[str, Schema]:
    return CONTEST_SCHEMAS if kind == "contest" else _ADJUSTED_SCHEMAS if luck else SCHEMAS
