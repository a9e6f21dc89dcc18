"""Draws boards and the costs of shots, for every command that shows a position."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from rich.text import Text

from simcli.base.values import counted, marked_percent
from simcli.game.log import Log
from simcli.game.notation import Cell, Layout, column_letters
from simcli.game.odds import Choice, Odds
from simcli.game.rules import Board, Rules
from simcli.game.sea import sea_for
from simcli.views.terminal import Column, Table, numeric

MISS, HIT, SUNK, SHIP = "o", "X", "#", "S"

_MARK_STYLES = {MISS: "dim", HIT: "bold red", SUNK: "red", SHIP: "bold"}
# Light to dark, from the 256-colour palette, which looks the same in every theme.
_HEAT = [f"color(16) on color({shade})" for shade in (230, 229, 228, 222, 221, 215, 214, 208, 202)]
_CHOSEN = "bold color(231) on color(20)"
_WIDEST_ROOMY_BOARD = 19  # at four characters a cell, in 80 columns
_CERTAIN = "!"  # for 100, on a board too wide for three digits


def legend(rules: Rules) -> str:
    hit = f"{HIT}3 hit on a 3-ship" if rules.sunk == "named" else f"{HIT} hit"
    return f"Chances in percent.  {MISS} miss   {hit}   {SUNK} sunk   . no ship   * the shot"


def marks(log: Log) -> dict[Cell, str]:
    """Returns MISS, HIT or SUNK for each shot cell. A named hit's length follows its mark."""
    found = {}
    for shot in log.shots:
        found[shot.cell] = {"miss": MISS, "hit": HIT, "sunk": SUNK}[shot.answer]
        found.update(dict.fromkeys(shot.ship.cells if shot.ship else (), SUNK))
    if log.rules.sunk == "named":
        found |= dict.fromkeys(log.hits, SUNK)
        found |= {cell: f"{HIT}{length}" for cell, length in log.named_hits.items()}
    return found


def labels(odds: Odds, chosen: Collection[Cell] = ()) -> dict[Cell, str]:
    """Returns each cell's mark if it was shot, or else its chance as a whole percentage."""

    def label(chance: float) -> str:
        if chance in (0, 1):
            return "100" if chance else "."
        return "<1" if chance < 0.005 else str(min(99, max(1, round(100 * chance))))

    cells = sea_for(odds.log.rules).cells
    return {cell: "*" * (cell in chosen) + label(odds.at(cell)) for cell in cells} | marks(odds.log)


def heat_styles(odds: Odds) -> dict[Cell, str]:
    """Returns the colour of each unshot cell that may hold a ship. The likeliest is darkest."""
    cells = odds.likeliest
    return {c: _HEAT[round(odds.at(c) / odds.at(cells[0]) * (len(_HEAT) - 1))] for c in cells}


def _drawn(
    board: Board, shown: Mapping[Cell, str], styles: Mapping[Cell, str], widths: Sequence[int]
) -> Text:
    margin = len(str(board.height))
    heading = " " * margin + "".join(map(str.rjust, column_letters(board.width), widths))
    drawn = Text(no_wrap=True).append(heading, "bold")
    for row in range(board.height):
        drawn.append(f"\n{row + 1:>{margin}}", "bold")
        for cell in (Cell(column, row) for column in range(board.width)):
            label = shown.get(cell, ".")
            style = styles.get(cell) or _MARK_STYLES.get(label[0], "dim")
            drawn.append(label.rjust(widths[cell.column]), style)
    return drawn


def heat_map(odds: Odds, chosen: Collection[Cell], narrow: bool = False) -> Text:
    board, shown = odds.log.rules.board, labels(odds, chosen)
    roomy = not narrow and board.width <= _WIDEST_ROOMY_BOARD
    if not roomy:
        shown = {cell: label.replace("100", _CERTAIN) for cell, label in shown.items()}
    widths = [4 if roomy else 3] * board.width
    for cell in chosen:  # its star must not take the space before it
        widths[cell.column] = max(widths[cell.column], len(shown[cell]) + 1)
    drawn = _drawn(board, shown, heat_styles(odds) | dict.fromkeys(chosen, _CHOSEN), widths)
    if any(_CERTAIN in label for label in shown.values()):
        drawn.append(f"\n{_CERTAIN} is 100")
    return drawn


def fleet_map(log: Log, layout: Layout) -> Text:
    ships = {cell: SHIP for ship in layout for cell in ship.cells}
    return _drawn(log.rules.board, ships | marks(log), {}, [3] * log.rules.board.width)


def heat_table(title: str, odds: Odds, chosen: Collection[Cell]) -> Table:
    board, shown = odds.log.rules.board, labels(odds, chosen)
    columns = [numeric(heading) for heading in ("", *column_letters(board.width))]
    rows = [
        [str(row + 1), *(shown[Cell(column, row)] for column in range(board.width))]
        for row in range(board.height)
    ]
    return Table(title, columns, rows)


def _cost_row(choice: Choice) -> list[str]:
    chance, highest, cost = (
        marked_percent(value, exact=not choice.samples)
        for value in (choice.chance, choice.highest, choice.cost)
    )
    shot = f"{choice.shot.cell} {choice.shot.answer}"
    return [str(choice.number), shot, chance, f"{choice.likeliest} {highest:>6}", cost]


def cost_table(title: str, choices: Sequence[Choice]) -> Table:
    columns = numeric("Shot"), Column(""), *map(numeric, ("Chance", "Likeliest", "Cost"))
    return Table(title, columns, list(map(_cost_row, choices)))


def cost_notes(choices: Sequence[Choice], unsolved: int) -> Iterator[str]:
    """Yields the notes under tables of these shots. `unsolved` counts the shots without odds."""
    if choices:
        yield "Cost: how far a shot's chance of a hit fell below the best on the board."
    if samples := [choice.samples for choice in choices if choice.samples]:
        yield f"~ is an estimate, from at least {counted(min(samples), 'sampled layout')}."
    if unsolved:
        yield f"The sea was too crowded to judge {counted(unsolved, 'shot')}."
