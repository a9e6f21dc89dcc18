"""What goes around plots: their panels, a legend, and a bar of colours."""

import itertools
import math
from collections.abc import Iterator, Sequence

from simcli.game.notation import Cell, column_letters
from simcli.game.rules import Board
from simcli.views.charts.canvas import FONT_SIZE, Box, Canvas, text_height, text_width
from simcli.views.charts.colours import Ramp, shade
from simcli.views.charts.plot import BELOW, Pen, Plot, ticks

TITLE_SIZE = 10.5
GAP = 18  # between panels
BAR_ROOM = 66  # for an upright bar of colours with its labels

_SAMPLE = 18
_SHADES = 128


def panels(
    canvas: Canvas,
    titles: Sequence[str],
    across: int,
    height: float,
    left: float,
    right: float = 6,
    below: float = BELOW,
    gap: float = GAP,
) -> Iterator[tuple[Box, bool]]:
    """A box under each title, and whether it starts a row. The rest is the room around them."""
    across = max(1, across // 2) if canvas.narrow else across
    above = text_height(*titles, size=TITLE_SIZE)
    for start in range(0, len(titles), across):
        canvas.band(8 if start else 0)
        band = canvas.band(above + 4 + height + below)
        width = (band.width - left - right + gap) / across - gap
        for place, title in enumerate(titles[start : start + across]):
            box = Box(band.left + left + place * (width + gap), band.top + above + 4, width, height)
            if title:
                middle = min(box.centre[0], canvas.width - text_width(title, size=TITLE_SIZE) / 2)
                canvas.text((middle, band.top + above / 2), title, size=TITLE_SIZE)
            yield box, place == 0


def legend(
    canvas: Canvas, entries: Sequence[tuple[str, Pen]], title: str = "", size: float = FONT_SIZE
) -> None:
    """In rows as even as they can be, below all that is there."""
    if title:
        canvas.text(canvas.band(text_height(title) + 2).centre, title)
    texts = [text for text, _ in entries]
    width, height = _SAMPLE + 12 + text_width(*texts, size=size), text_height(*texts, size=size) + 3
    rows = math.ceil(len(entries) / max(1, canvas.band(0).width // width))
    across = math.ceil(len(entries) / rows)
    for start in range(0, len(entries), across):
        x, y = canvas.band(height).centre
        x -= across * width / 2
        for text, pen in entries[start : start + across]:
            pen._replace(marker="").draw(canvas, [(x, y), (x + _SAMPLE, y)])
            pen._replace(dash=None).draw(canvas, [(x + _SAMPLE / 2, y)])
            canvas.text((x + _SAMPLE + 5, y), text, "start", size)
            x += width


def colour_bar(canvas: Canvas, box: Box, ramp: Ramp, highest: float, title: str) -> None:
    """Of percentages, along the longer side of the box."""
    plot, upright = Plot(canvas, box, (0, highest), (0, highest)), box.height > box.width
    for step in range(_SHADES):  # each reaches to the end, so that no seam shows
        rest, fill = 1 - step / _SHADES, shade(ramp, (step + 0.5) / _SHADES)
        level = Box(box.right - rest * box.width, box.top, rest * box.width, box.height)
        canvas.rect(box._replace(height=rest * box.height) if upright else level, fill)
    canvas.rect(box, stroke="black", stroke_width=0.6)
    marks = {value: f"{100 * value:g}%" for value in ticks((0, highest), 5)}
    if not upright:
        plot.x_axis(marks, title)
        return
    for value, text in marks.items():
        canvas.line([(box.right, plot.y(value)), (box.right + 3, plot.y(value))])
        canvas.text((box.right + 5, plot.y(value)), text, "start")
    canvas.text((box.right + 12 + text_width(*marks.values()), box.centre[1]), title, angle=90)


def board_cells(canvas: Canvas, box: Box, board: Board, size: float) -> dict[Cell, Box]:
    """Letters above the box and numbers beside it, as many as fit. Returns each cell's square."""
    side = min(box.width / board.width, box.height / board.height)
    left = box.centre[0] - side * board.width / 2
    places = itertools.product(range(board.height), range(board.width))
    cells = {Cell(c, r): Box(left + c * side, box.top + r * side, side, side) for r, c in places}
    step, letters = math.ceil(1.1 * size / side), column_letters(board.width)
    for column in range(0, board.width, step):
        x = cells[Cell(column, 0)].centre[0]
        canvas.text((x, box.top - 0.8 * size), letters[column], size=size)
    for row in range(0, board.height, step):
        canvas.text((left - size / 3, cells[Cell(0, row)].centre[1]), str(row + 1), "end", size)
    return cells
