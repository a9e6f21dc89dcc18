"""Draws a board as lines of text, and finds the cell at a point of them."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size

from simcli.game.notation import Cell, column_letters
from simcli.game.rules import Board
from simcli.views.screens.looks import CURSOR, SEA, UNSHOT, Look, Looks

_CELL = 3  # characters
_AXIS, _LIT_AXIS = "color(248)", "bold color(123)"


def _piece(text: str, style: str) -> Segment:
    return Segment(text, Style.parse(style))


def _framed(label: str, frame: str) -> str:
    """Numbers keep to the right, and leave no room for a frame."""
    return frame[0] + label + frame[1] if _is_symbol(label) else label.rjust(_CELL)


def _is_symbol(label: str) -> bool:
    return len(label) == 1 and not label.isdigit()


def _under_cursor(label: str, style: str) -> list[Segment]:
    """A peg keeps its colour: the cursor is still on it when it lands."""
    if not _is_symbol(label):
        return [_piece(f"*{label}"[-_CELL:].rjust(_CELL), CURSOR)]
    inside = CURSOR if style == UNSHOT.style else style
    return [_piece("[", CURSOR), _piece(label, inside), _piece("]", CURSOR)]


@dataclass(frozen=True)
class GridGeometry:
    """The column letters are its first line, and the row numbers its first `margin` characters."""

    board: Board
    ruled: bool = False  # with lines between the cells, which makes them twice as tall

    @property
    def margin(self) -> int:
        return len(str(self.board.height)) + self.ruled

    @property
    def step(self) -> Size:
        return Size(_CELL + self.ruled, 1 + self.ruled)

    @property
    def size(self) -> Size:
        return Size(
            self.margin + self.board.width * self.step.width + self.ruled,
            1 + self.board.height * self.step.height + self.ruled,
        )

    def region_of(self, cell: Cell) -> Region:
        x, y = cell.column * self.step.width, cell.row * self.step.height
        return Region(self.margin + self.ruled + x, 1 + self.ruled + y, _CELL, 1)

    def cell_at(self, x: int, y: int) -> Cell | None:
        """A ruled line belongs to the cell before it."""
        first = self.region_of(Cell(0, 0))
        column, row = (x - first.x) // self.step.width, (y - first.y) // self.step.height
        on_board = 0 <= column < self.board.width and 0 <= row < self.board.height
        return Cell(column, row) if on_board else None

    def draw(
        self, looks: Looks, cursor: Cell | None = None, latest: Cell | None = None
    ) -> list[list[Segment]]:
        """The latest shot is in round brackets."""
        lines = [list(self._letters(cursor))]
        for row in range(self.board.height):
            if self.ruled:
                lines.append(list(self._rule(looks, row)))
            lines.append(list(self._row(looks, row, cursor, latest)))
        if self.ruled:
            lines.append(list(self._rule(looks, self.board.height)))
        return lines

    def _letters(self, cursor: Cell | None) -> Iterator[Segment]:
        yield Segment(" " * (self.margin + self.ruled))
        for column, letter in enumerate(column_letters(self.board.width)):
            lit = cursor and cursor.column == column
            yield _piece(f" {letter}".ljust(self.step.width), _LIT_AXIS if lit else _AXIS)

    def _row(
        self, looks: Looks, row: int, cursor: Cell | None, latest: Cell | None
    ) -> Iterator[Segment]:
        number = f"{row + 1}{' ' * self.ruled}".rjust(self.margin)
        yield _piece(number, _LIT_AXIS if cursor and cursor.row == row else _AXIS)
        for cell in (Cell(column, row) for column in range(self.board.width)):
            label, style, _ = look = looks.get(cell, UNSHOT)
            if self.ruled:
                yield _between(looks.get(Cell(cell.column - 1, row), UNSHOT), look, "│")
                label = " " if look == UNSHOT else label
            if cell == cursor:
                yield from _under_cursor(label, style)
            else:
                yield _piece(_framed(label, "()" if cell == latest else "  "), style)
        if self.ruled:
            yield _piece("│", SEA)

    def _rule(self, looks: Looks, row: int) -> Iterator[Segment]:
        """The line above `row`."""
        left, cross, right = "┌┬┐" if row == 0 else "└┴┘" if row == self.board.height else "├┼┤"
        yield Segment(" " * self.margin)
        for column in range(self.board.width):
            yield _piece(cross if column else left, SEA)
            above, below = (looks.get(Cell(column, r), UNSHOT) for r in (row - 1, row))
            yield _between(above, below, "─" * _CELL)
        yield _piece(right, SEA)


def _between(one: Look, other: Look, line: str) -> Segment:
    if one.ship and one.ship == other.ship:
        return _piece(" " * len(line), f"{one.style} not underline")
    return _piece(line, SEA)
