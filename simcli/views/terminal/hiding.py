"""What `hide` prints: a layouts file with its figures as comments, or a Markdown table."""

import sys
from collections.abc import Iterator

from simcli.base.tables import Row
from simcli.base.words import counted
from simcli.game.log import Log
from simcli.game.notation import parse_layout
from simcli.jobs.hide.hiding import Hiding
from simcli.views.terminal.board import fleet_map
from simcli.views.terminal.table import Column, Table, console, say, show

_METHODS = {"list": "trying every layout", "evolve": "evolution", "model": "a fitted model"}


def _figures(row: Row) -> str:
    faults = f"; {row['faults']:,} more faulted" if row["faults"] else ""
    if not row["games"]:
        return f"not measured{faults.replace(' more', '')}"
    interval = "" if row["ci_low"] is None else f" ({row['ci_low']:.2f} to {row['ci_high']:.2f})"
    games = counted(row["games"], "fresh game")
    return f"{row['mean_shots']:.2f} shots{interval} in {games}{faults}"


def _heading(hiding: Hiding) -> Iterator[str]:
    facts = hiding.facts
    if not hiding.searched:
        yield f"Placer {facts['placer']}, rules {facts['rules']}, seed {facts['seed']}"
        return
    yield f"Against {facts['against']}, rules {facts['rules']}, seed {facts['seed']}"
    how = _METHODS.get(facts["method"], "trying random layouts")
    cut = "" if facts["complete"] else ", cut short"
    yield f"Searched by {how}{cut}; {counted(facts['games'], 'game')} in all. Intervals are 95%."
    if facts["faults"]:
        yield f"{counted(facts['faults'], 'game')} faulted, and no figure includes them."
    yield f"Uniform layouts: {_figures(facts['uniform'])}"


def _on_terminal() -> bool:
    """Not the console's answer: colour may be forced on a pipe, which must get a layouts file."""
    return sys.stdout.isatty()


def show_hiding(hiding: Hiding, output_format: str | None) -> None:
    rows, searched, out = hiding.rows, hiding.searched, console()
    if output_format == "markdown":
        title, *lines = _heading(hiding)
        columns = [Column("Layout"), *[Column("Lasts")] * searched]
        cells = [[row["layout"], *([_figures(row)] if searched else [])] for row in rows]
        show([Table(title, columns, cells)], output_format)
        say(lines, output_format)
        return
    on_terminal = _on_terminal()
    for line in _heading(hiding) if searched or on_terminal else ():
        print(f"# {line}")
    width = max((len(row["layout"]) for row in rows), default=0)
    for row in rows:
        print(f"{row['layout']:{width}}  # {_figures(row)}" if searched else row["layout"])
    if on_terminal and len(rows) == 1:
        out.print()
        out.print(fleet_map(Log(hiding.rules), parse_layout(rows[0]["layout"])))
