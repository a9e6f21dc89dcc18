"""The ranked tables that end a run."""

import itertools
from collections.abc import Iterable, Iterator

from simcli.base.tables import Row
from simcli.base.words import counted
from simcli.views.terminal.table import Column, Table, number

_COLUMNS = (
    Column("#", numeric=True),
    Column("Strategy"),
    *(
        Column(heading, numeric=True)
        for heading in ("Mean shots", "95% interval", "Median", "p90", "Turns", "Win rate")
    ),
)


def _mean_shots(row: Row) -> list[str]:
    interval = "-" if row["ci_low"] is None else f"{row['ci_low']:.2f} to {row['ci_high']:.2f}"
    return [number(row["mean_shots"], ".2f"), interval]


def _cells(row: Row) -> list[str]:
    return [
        str(row["rank"]),
        row["strategy"],
        *_mean_shots(row),
        str(row["median"]),
        str(row["p90"]),
        number(row["mean_turns"], ".2f"),
        number(row["win_rate"], ".1%"),
    ]


def _title(row: Row) -> str:
    games = f"{counted(row['games'], 'game')} each"
    return f"Touching {row['touching']}, firing {row['firing']}, {row['placer']} layouts: {games}"


def standings_tables(standings: Iterable[Row]) -> Iterator[Table]:
    for title, rows in itertools.groupby(standings, _title):
        ranked = list(rows)
        if any(row["faults"] for row in ranked):
            columns = (*_COLUMNS, Column("Faults", numeric=True))
            yield Table(title, columns, [[*_cells(row), f"{row['faults']:,}"] for row in ranked])
        else:
            yield Table(title, _COLUMNS, [_cells(row) for row in ranked])


def placer_tables(placers: Iterable[Row]) -> Iterator[Table]:
    for touching, rows in itertools.groupby(placers, lambda row: row["touching"]):
        ranked = list(rows)
        columns = [Column("Placer"), *_COLUMNS[2:4]]
        cells = [[row["placer"], *_mean_shots(row)] for row in ranked]
        if any(row["win_rate"] is not None for row in ranked):
            columns.append(Column("Win rate", numeric=True))
            for line, row in zip(cells, ranked, strict=True):
                line.append(number(row["win_rate"], ".1%"))
        yield Table(f"Hardest to find, touching {touching}: over all strategies", columns, cells)
