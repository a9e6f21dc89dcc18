"""The CSV files of a run folder and their columns, for the writer and for every reader."""

from typing import NamedTuple

from simcli.base.tables import csv_line

GAMES = "games.csv"
FAULTS = "faults.csv"
MOVES = "moves.csv"
SUMMARY = "summary.csv"
HISTOGRAM = "histogram.csv"
MATCHES = "matches.csv"

GROWING = (GAMES, FAULTS, MOVES)  # as the games come in; the others are written at the end
# Written only by a run that has a use for them.
RARE = {"both_faulted"}

ENTRY = ("strategy", "placer", "touching")

# What a column holds, in whichever file it stands.
NAMES = {"strategy", "first", "second"}
WORDS = {
    *("placer", "first_placer", "second_placer", "touching", "firing", "fault"),
    *("board", "fleet", "sunk"),
}
WHOLES = {
    *("game", "shot", "shots", "turns", "games", "faults", "duels", "first_wins", "both_faulted"),
    *("min", "p10", "median", "p90", "p99", "max"),
}
FRACTIONS = {"mean_shots", "sd_shots", "ci_low", "ci_high", "mean_turns", "win_rate"}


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
