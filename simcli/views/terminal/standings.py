"""The ranked tables that end a run."""

import itertools
from collections.abc import Iterable, Iterator

from simcli.base.tables import Row
from simcli.base.words import counted
from simcli.stats.standings import ADJUSTED_COLUMNS, is_adjusted
from simcli.views.terminal.table import Column, Table, number


def _numeric(*headings: str) -> list[Column]:
    return [Column(heading, numeric=True) for heading in headings]


_MEAN_SHOTS = _numeric("Mean shots", "95% interval")
_ADJUSTED_SHOTS = _numeric("Mean shots", "Adjusted ± 95%")


def rule_words(touching: str) -> str:
    return "Ships may touch" if touching == "allowed" else "Ships apart"


def _mean_shots(row: Row) -> list[str]:
    low, high = row["ci_low"], row["ci_high"]
    return [number(row["mean_shots"], ".2f"), "-" if low is None else f"{low:.2f} to {high:.2f}"]


def _adjusted_shots(row: Row) -> list[str]:
    mean, _, high = (row[column] for column in ADJUSTED_COLUMNS)
    margin = "" if high is None else f" ± {high - mean:.2f}"
    return [number(row["mean_shots"], ".2f"), f"{mean:.2f}{margin}"]


def _standings_table(rows: list[Row], versus: str | None) -> Table:
    """Of one placer and touching rule. The firing rule changes only the turns."""
    first, firings = rows[0], list(dict.fromkeys(row["firing"] for row in rows))
    turns = {(row["strategy"], row["firing"]): number(row["mean_turns"], ".2f") for row in rows}
    layouts = f"{first['placer']} layouts: {counted(first['games'], 'game')} each"
    if len(firings) == 1:
        title, headings = f"firing {first['firing']}, {layouts}", ["Turns"]
    else:
        title, headings = f"{layouts}, with turns by firing rule", list(map(str.title, firings))
    faults, adjusted = any(row["faults"] for row in rows), is_adjusted(rows)
    cells = [
        [
            *(
                str(row["rank"]),
                row["strategy"],
                *(_adjusted_shots if adjusted else _mean_shots)(row),
            ),
            *(str(row["median"]), str(row["p90"])),
            *(turns[row["strategy"], firing] for firing in firings),
            number(row["win_rate"], ".1%"),
            *[f"{row['faults']:,}"] * faults,
        ]
        for row in rows
        if row["firing"] == first["firing"]
    ]
    wins = f"Beats {versus}" if versus else "Win rate"
    figures = _numeric("Median", "p90", *headings, wins, *["Faults"] * faults)
    means = _ADJUSTED_SHOTS if adjusted else _MEAN_SHOTS
    columns = [*_numeric("#"), Column("Strategy"), *means, *figures]
    return Table(f"Touching {first['touching']}, {title}", columns, cells)


def standings_tables(standings: Iterable[Row], versus: str | None = None) -> Iterator[Table]:
    for _, rows in itertools.groupby(standings, lambda row: (row["placer"], row["touching"])):
        yield _standings_table(list(rows), versus)


def placer_tables(placers: Iterable[Row]) -> Iterator[Table]:
    for touching, rows in itertools.groupby(placers, lambda row: row["touching"]):
        ranked = list(rows)
        columns = [Column("Placer"), *_MEAN_SHOTS]
        cells = [[row["placer"], *_mean_shots(row)] for row in ranked]
        if any(row["win_rate"] is not None for row in ranked):
            columns.append(Column("Win rate", numeric=True))
            for line, row in zip(cells, ranked, strict=True):
                line.append(number(row["win_rate"], ".1%"))
        yield Table(f"Hardest to find, touching {touching}: over all strategies", columns, cells)
