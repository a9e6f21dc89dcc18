"""A position's odds as a picture."""

import textwrap
from pathlib import Path

from simcli.jobs.solve import Advice
from simcli.views.charts.canvas import (
    BAR_ROOM,
    FONT_SIZE,
    HEAT,
    TITLE_SIZE,
    Box,
    Canvas,
    board_cells,
    colour_bar,
    ink_on,
    shade,
    text_height,
    text_width,
)
from simcli.views.charts.files import refuse_foreign, save_picture
from simcli.views.terminal.board import HIT, MISS, SUNK, labels
from simcli.views.terminal.solve import basis, best_shot, title

_CELL = 30
_NUMBERS = 22  # the room for the rows' numbers
# The symbol, and the cell's colour.
_MARKS = {MISS: ("○", "#dce9f5"), HIT: ("×", "#737373"), SUNK: ("■", "#262626")}


def _draw(advice: Advice) -> Canvas:
    odds, board = advice.odds, advice.odds.log.rules.board
    lines = (
        line for text in (best_shot(advice), basis(advice)) for line in textwrap.wrap(text, 70)
    )
    hit = "×3 hit on a ship of length 3" if odds.log.rules.sunk == "named" else "× hit"
    caption = "\n".join([*lines, f"○ miss, {hit}, ■ sunk"])
    words = max(text_width(caption), text_width(title(advice), size=TITLE_SIZE))
    canvas = Canvas(max(_NUMBERS + _CELL * board.width + BAR_ROOM, words) + 16)
    canvas.text(canvas.band(18).centre, title(advice), size=TITLE_SIZE)
    canvas.band(16)
    band = canvas.band(_CELL * max(board.height, 3))
    width, highest = _CELL * board.width, max(map(odds.at, odds.likeliest), default=1)
    left = band.centre[0] - (width + BAR_ROOM - _NUMBERS) / 2
    cells = board_cells(canvas, band._replace(left=left, width=width), board, FONT_SIZE)
    for cell, label in labels(odds).items():
        first, fill = _MARKS.get(label[0]) or (label[0], shade(HEAT, odds.at(cell) / highest))
        canvas.rect(cells[cell], fill, shape_rendering="crispEdges")
        size = 15 if label[0] in _MARKS else FONT_SIZE
        canvas.text(cells[cell].centre, first + label[1:], size=size, fill=ink_on(fill))
    for cell in advice.cells:
        canvas.rect(cells[cell], stroke="#0050ff", stroke_width=3)
    bar = Box(left + width + 10, band.top + 0.1 * band.height, 10, 0.8 * band.height)
    colour_bar(canvas, bar, HEAT, highest, "Chance of a hit")
    canvas.text(canvas.band(text_height(caption) + 16).centre, caption)
    return canvas


def save_heat_map(advice: Advice, path: Path, overwrite: bool) -> None:
    if not overwrite:
        refuse_foreign([path])
    save_picture(_draw(advice), path)
