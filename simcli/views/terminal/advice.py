"""What `battlesim solve` shows."""

from collections.abc import Iterator

from simcli.base.tables import Row
from simcli.base.words import counted, percent
from simcli.game.notation import Cell
from simcli.game.placer import UNIFORM
from simcli.jobs.solve.advice import Advice
from simcli.views.terminal.board import heat_map, heat_table, legend
from simcli.views.terminal.table import console, say, show

CELL_COLUMNS = ("cell", "probability", "answer", "best")

_LIKELIEST_SHOWN = 5


def advice_document(advice: Advice) -> Row:
    odds = advice.odds
    return {
        "rules": str(odds.log.rules),
        "layouts": odds.layouts,
        "exact": odds.exact,
        "samples": odds.samples,
        **({"prior": advice.prior.name} if advice.prior != UNIFORM else {}),
        "strategy": advice.strategy,
        "best": str(advice.best) if advice.best else None,
        **({"salvo": list(map(str, advice.cells))} if advice.is_salvo else {}),
        "probabilities": odds.grid,
    }


def cell_rows(advice: Advice) -> Iterator[Row]:
    answers = {shot.cell: shot.answer for shot in advice.odds.log.shots}
    for row, chances in enumerate(advice.odds.grid):
        for column, chance in enumerate(chances):
            cell = Cell(column, row)
            fields = cell, chance, answers.get(cell), int(cell in advice.cells)
            yield dict(zip(CELL_COLUMNS, fields, strict=True))


def title(advice: Advice) -> str:
    log = advice.odds.log
    return f"Rules {log.rules}, after {counted(len(log.shots), 'shot')}"


def basis(advice: Advice) -> str:
    odds = advice.odds
    weighted = f", weighted by the prior {advice.prior.name}" * (advice.prior != UNIFORM)
    if odds.layouts:
        return f"Exact, over {counted(odds.layouts, 'possible layout')}{weighted}."
    return f"Estimated from {counted(odds.samples or 0, 'sampled layout')}{weighted}."


def best_shot(advice: Advice) -> str:
    if not advice.best:
        return "Every ship is sunk."
    cells = ", ".join(f"{cell} ({percent(advice.odds.at(cell))})" for cell in advice.cells)
    return f"Best {'salvo' if advice.is_salvo else 'shot'}: {cells}, as {advice.strategy} plays."


def show_advice(advice: Advice, output_format: str | None) -> None:
    odds = advice.odds
    if output_format == "markdown":
        show([heat_table(title(advice), odds, advice.cells)], output_format)
    else:
        console().print(title(advice), style="bold", markup=False)
        console().print(heat_map(odds, advice.cells), end="\n\n")
    lines = [legend(odds.log.rules), basis(advice), best_shot(advice)]
    if cells := odds.likeliest[:_LIKELIEST_SHOWN]:
        lines.insert(2, "Likeliest: " + ", ".join(f"{c} {percent(odds.at(c))}" for c in cells))
    say(lines, output_format)
