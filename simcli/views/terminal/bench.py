"""What `battlesim bench` shows."""

import dataclasses
from collections.abc import Iterable

from simcli.base.tables import Row
from simcli.jobs.bench.measure import Measurement
from simcli.runfolder.manifest import describe_machine
from simcli.views.terminal import Column, Table

BENCH_COLUMNS = ("name", "value", "unit", "at_least", "at_most", "met", "note")


def bench_row(result: Measurement) -> Row:
    return {**dataclasses.asdict(result), "met": result.met}


def _figure(result: Measurement) -> str:
    """A narrow miss gets the digits that show it."""
    value = result.value
    decimals = 0 if value >= 100 else 2 if value >= 1 else 3
    if result.met is False and round(value, decimals) in (result.at_least, result.at_most):
        decimals += 2
    return f"{value:,.{decimals}f}"


def _target(result: Measurement) -> str:
    if result.met is None:
        return ""
    bound = f">= {result.at_least:,g}" if result.at_least else f"<= {result.at_most:,g}"
    return f"{bound} {'met' if result.met else 'MISSED'}"


def bench_table(results: Iterable[Measurement]) -> Table:
    title = "{system} {architecture}, Python {python}, {cpu_path} path".format(**describe_machine())
    columns = [
        Column("Benchmark"),
        Column("Result", numeric=True),
        *map(Column, ("Unit", "Target", "Note")),
    ]
    rows = [[r.name, _figure(r), r.unit, _target(r), r.note] for r in results]
    return Table(title, columns, rows)
