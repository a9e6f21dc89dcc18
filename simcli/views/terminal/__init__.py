"""What the commands print. This module has the tables and sentences that they all use.

These are drawn for the terminal or written as Markdown. Their text is never markup.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import rich.box
import rich.table
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.text import Text

from simcli.base.textio import print_as_files_are

# Output that goes to a file or a pipe keeps each row on one line.
_UNLIMITED_WIDTH = 1000
_NARROWEST_TEXT = 8
# Where it may print only ASCII, Rich would put bars between the columns.
_ASCII_HEAD = rich.box.Box(str(rich.box.SIMPLE_HEAD).replace("─", "-"), ascii=True)


class Column(NamedTuple):
    heading: str
    numeric: bool = False
    unbroken: bool = False  # in a narrow terminal it wraps last, as numbers do
    meaning: str = ""  # a page explains it below the table
    minor: bool = False  # a page folds it away on a phone
    pinned: bool = False  # it names the row, so it stays in view while a page's table scrolls
    spare: bool = False  # a terminal leaves it out, the first of them first, sooner than wrap rows


class Table(NamedTuple):
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]


Block = Table | str  # a string is a paragraph


def numeric(heading: str, meaning: str = "", minor: bool = False, spare: bool = False) -> Column:
    """Returns a column of numbers."""
    return Column(heading, numeric=True, meaning=meaning, minor=minor or spare, spare=spare)


def number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


def console() -> Console:
    found = Console(highlight=False)
    if found.is_terminal:
        return found
    return Console(highlight=False, width=_UNLIMITED_WIDTH, legacy_windows=False)


def _needed_width(table: Table, wrapped: bool = True) -> int:
    """Returns the table's width when only its text columns are wrapped, or else none."""
    widths = (
        max(map(cell_len, (column.heading, *cells)))
        if column.numeric or column.unbroken or not wrapped
        else _NARROWEST_TEXT
        for column, *cells in zip(table.columns, *table.rows, strict=True)
    )
    return sum(width + 2 for width in widths) - 2


def _fitted(table: Table, width: int) -> Table:
    spare = next((place for place, column in enumerate(table.columns) if column.spare), None)
    if spare is None or _needed_width(table, wrapped=False) <= width:
        return table
    rows = [[*row[:spare], *row[spare + 1 :]] for row in table.rows]
    columns = [*table.columns[:spare], *table.columns[spare + 1 :]]
    return _fitted(Table(table.title, columns, rows), width)


def _draw(table: Table) -> None:
    table = _fitted(table, (out := console()).width)
    keep = _needed_width(table) <= out.width
    box = _ASCII_HEAD if out.options.ascii_only else rich.box.SIMPLE_HEAD
    drawn = rich.table.Table(box=box, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for heading, numeric, unbroken, *_ in table.columns:
        justify: JustifyMethod = "right" if numeric else "left"
        drawn.add_column(
            Text(heading), justify=justify, overflow="fold", no_wrap=keep and (numeric or unbroken)
        )
    for row in table.rows:
        drawn.add_row(*map(Text, row))
    out.print(Text(table.title, style="bold"))
    out.print(drawn)
    out.print()


def _escape(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$@#])", r"\\\1", " ".join(text.split()))


def _markdown(table: Table) -> str:
    lines = [
        [_escape(column.heading) for column in table.columns],
        ["--:" if column.numeric else "---" for column in table.columns],
        *([_escape(text) for text in row] for row in table.rows),
    ]
    body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"**{_escape(table.title)}**\n\n{body}"


def show(blocks: Iterable[Block], output_format: str | None = None) -> None:
    """Prints tables and paragraphs, as Markdown or for the terminal."""
    for block in blocks:
        if output_format == "markdown":
            print_as_files_are()
            print(_markdown(block) if isinstance(block, Table) else f"{_escape(block)}\n")
        elif isinstance(block, Table):
            _draw(block)
        else:
            console().print(Text(block))
