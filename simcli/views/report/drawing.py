"""What the charts of runs and contests share."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from simcli.views.charts.canvas import MARGIN, WIDTH, Box, Canvas, text_height, text_width
from simcli.views.charts.colours import RED_TO_BLUE, ink_on, shade
from simcli.views.charts.parts import BAR_ROOM, GAP, TITLE_SIZE, colour_bar, panels
from simcli.views.charts.plot import Plot, room_beside

_LARGEST_NAMED_MATRIX = 8
_LABEL_WIDTH, _NARROW_LABEL_WIDTH = 24, 13
_SLANT = 35  # degrees

Rates = Sequence[Sequence[float | None]]


class Chart(NamedTuple):
    name: str  # of its files
    title: str
    caption: str
    canvas: Canvas


def label(name: str, width: int = _LABEL_WIDTH) -> str:
    """Broken after punctuation where it can be."""
    lines = [""]
    for piece in re.findall(rf"(?:[^_:,. -]|\.(?=\d)){{1,{width - 1}}}[_:,. -]?|.", name):
        if len(lines[-1] + piece) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(map(str.strip, lines))


def row_label(name: str, canvas: Canvas) -> str:
    return label(name, _NARROW_LABEL_WIDTH if canvas.narrow else _LABEL_WIDTH)


def line_label(name: str, canvas: Canvas) -> str:
    """Breaks a text that has a line to itself, as a title or in a legend."""
    return label(name, 28 if canvas.narrow else 40)


def row_height(labels: Sequence[str], least: float) -> float:
    return max(least, text_height(*labels) + 3)


def _fill_matrix(plot: Plot, rates: Rates) -> None:
    count = len(rates)
    width, height = plot.box.width / count, plot.box.height / count
    style, size = (".1f", 8) if count <= _LARGEST_NAMED_MATRIX else (".0f", 7.5)
    size = plot.canvas.legible(min(size, width / 2))
    style = ".0f" if width < 2.2 * size and plot.canvas.narrow else style
    for row, line in enumerate(rates):
        for column, rate in enumerate(line):
            if rate is not None:
                cell = Box(plot.x(column) + 0.4, plot.y(row) + 0.4, width - 0.8, height - 0.8)
                plot.canvas.rect(cell, fill := shade(RED_TO_BLUE, rate))
                text = format(100 * rate, style).replace("100.0", "100")
                plot.canvas.text(cell.centre, text, size=size, fill=ink_on(fill))


def draw_matrices(
    width: float,
    names: Sequence[str],
    matrices: Sequence[tuple[str, Rates]],
    row: str,
    column: str,
    wins: str,
) -> Canvas:
    """Each under its title. The last three say what a row, a column and the colour mean."""
    count, page, titles = len(names), Canvas(width), [title for title, _ in matrices]
    rows, bar_room = [row_label(name, page) for name in names], 0 if page.narrow else BAR_ROOM
    small = count <= _LARGEST_NAMED_MATRIX
    named = small and max(map(len, names)) <= _LABEL_WIDTH // 2
    if not named:
        rows = [f"{text} ({place})" for place, text in enumerate(rows, 1)]
    left, titled = room_beside(rows, row), text_width(*titles, size=TITLE_SIZE)
    around = 2 * MARGIN + left + bar_room
    paired = small and not page.narrow and around + GAP + 2 * max(titled - GAP, 17 * count) <= WIDTH
    across = min(len(matrices), 1 + paired)
    roomy = around + across * (max(titled, 42 * count) + GAP) - GAP
    least = around + max(titled, (17 if page.narrow else 14) * count)  # a phone scrolls to the rest
    canvas = Canvas(
        max(least if page.narrow else min(least, WIDTH), min(width, roomy)), page.narrow
    )
    height = max(90, count * row_height(rows, 28 if small else 17))
    below = 12 + (text_width(*names) * math.sin(math.radians(_SLANT)) if named else 4)
    boxes = list(panels(canvas, titles, across, height, left, bar_room, below + 22))
    for (box, leads), (_, rates) in zip(boxes, matrices, strict=True):
        _fill_matrix(plot := Plot(canvas, box, (0, count), (count, 0)), rates)
        if leads:
            plot.name_rows({place + 0.5: text for place, text in enumerate(rows)}, row)
        for place, name in enumerate(names):
            foot = plot.x(place + 0.5), box.bottom + 8
            if named:
                canvas.text(foot, name, "end", angle=_SLANT)
            else:
                canvas.text(
                    foot, str(place + 1), size=canvas.legible(min(9, box.width / count / 1.3))
                )
        canvas.text((box.centre[0], box.bottom + below + 8), column)
    if bar_room:
        first = boxes[across - 1][0]
        colour_bar(canvas, Box(first.right + 12, first.top, 9, height), RED_TO_BLUE, 1, wins)
    return canvas
