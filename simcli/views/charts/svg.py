"""Draws charts as SVG: a canvas and its colours, plots with axes, and panels and legends.

A canvas grows downwards, in points from its top left corner. Its text is never markup.
"""

import contextlib
import functools
import itertools
import math
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple

from simcli.base.values import printable
from simcli.game.notation import Cell, column_letters
from simcli.game.rules import Board

WIDTH = 7.2 * 72  # the width of a two-column figure in a journal
NARROW = 225.0  # 300 px, which the smallest phones show whole
MARGIN = 6.0
FONT_SIZE = 9.5
LINE_HEIGHT = 1.2
_SMALLEST_ON_PHONE = 9.0  # 12 px

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

# The three named fonts have the same widths, and vl-convert includes the first.
_FONTS = "'Liberation Sans', Arial, Helvetica, sans-serif"
_EMS = {
    char: ems
    for ems, chars in {
        0.28: " !',./:;I[\\]fijlt|",
        0.34: "()-r",
        0.56: "0123456789_abcdeghknopqsuvxyz",
        0.92: "%@MWm…",
    }.items()
    for char in chars
}
_WIDTH_MARGIN = 1.14  # a browser with none of the fonts may take a wider one


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2


def text_width(*texts: str, size: float = FONT_SIZE) -> float:
    """Returns the width that the longest line of these texts needs."""

    def ems(char: str) -> float:
        if unicodedata.category(char) == "Mn":  # it sits on the letter before it
            return 0
        return _EMS.get(char) or (1 if unicodedata.east_asian_width(char) in "WF" else 0.7)

    lines = (line for text in texts for line in text.split("\n"))
    return _WIDTH_MARGIN * size * max((sum(map(ems, line)) for line in lines), default=0)


def text_height(*texts: str, size: float = FONT_SIZE) -> float:
    return LINE_HEIGHT * size * max((text.count("\n") + 1 for text in texts if text), default=0)


@functools.lru_cache(maxsize=1 << 12, typed=True)
def _attribute(name: str, value: object) -> str:
    written = f"{value:z.2f}" if isinstance(value, float) else escape(str(value))
    return "" if value is None else f' {name.replace("_", "-")}="{written}"'


def _attributes(given: dict[str, object]) -> str:
    return "".join(map(_attribute, given, given.values()))


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


class Canvas:
    """An SVG picture. Further keywords of a shape are SVG's attributes, with `_` for `-`."""

    def __init__(self, width: float = WIDTH, narrow: bool | None = None) -> None:
        """`narrow` says that it is for a phone, which otherwise follows from the width."""
        self.width, self.height = width, MARGIN
        self.narrow = width <= NARROW if narrow is None else narrow
        self._parts: list[str] = []

    def legible(self, size: float) -> float:
        """Returns that font size, or the smallest that can be read on a phone."""
        return max(size, _SMALLEST_ON_PHONE) if self.narrow else size

    def band(self, height: float) -> Box:
        """Adds a band of this height at the bottom of the picture, and returns its box."""
        self.height += height
        return Box(MARGIN, self.height - height, self.width - 2 * MARGIN, height)

    def _add(self, tag: str, **attributes: object) -> None:
        self._parts.append(f"<{tag}{_attributes(attributes)}/>")

    @contextlib.contextmanager
    def group(self, **attributes: object) -> Iterator[None]:
        self._parts.append(f"<g{_attributes(attributes)}>")
        yield
        self._parts.append("</g>")

    def rect(self, box: Box, fill: str = "none", **more: object) -> None:
        x, y, width, height = box
        self._add("rect", x=x, y=y, width=width, height=height, fill=fill, **more)

    def circle(self, centre: Point, radius: float, fill: str, **more: object) -> None:
        self._add("circle", cx=centre[0], cy=centre[1], r=radius, fill=fill, **more)

    def area(self, points: Iterable[Point], fill: str, **more: object) -> None:
        self._add("polygon", points=_points(points), fill=fill, **more)

    def line(
        self, points: Iterable[Point], colour: str = "black", width: float = 0.8, dash: str = ""
    ) -> None:
        stroke = {"stroke": colour, "stroke_width": width, "stroke_dasharray": dash or None}
        self._add("polyline", points=_points(points), fill="none", **stroke)

    def text(
        self,
        at: Point,
        text: str,
        anchor: Anchor = "middle",
        size: float = FONT_SIZE,
        angle: float = 0,
        **more: object,
    ) -> None:
        """Draws text, centred on the height of `at` and turned anticlockwise around it."""
        (x, y), lines = at, text.split("\n")
        more["transform"] = f"rotate({-angle:g} {x:.2f} {y:.2f})" if angle else None
        for place, line in enumerate(lines):
            base = y + size * (0.35 + LINE_HEIGHT * (place - (len(lines) - 1) / 2))
            where = {"x": x, "y": base, "font_size": size, "text_anchor": anchor, **more}
            self._parts.append(f"<text{_attributes(where)}>{escape(printable(line))}</text>")

    def svg(self, unit: str = "pt") -> str:
        width, height = round(self.width, 1), round(self.height + MARGIN, 1)
        head = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}{unit}" height="{height}{unit}"'
            f' viewBox="0 0 {width} {height}" font-family="{_FONTS}" stroke-linejoin="round">'
        )
        paper = f'<rect width="{width + 1}" height="{height + 1}" fill="white"/>'
        return "\n".join((head, paper, *self._parts, "</svg>\n"))


# The Okabe-Ito palette, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
DASHES = ("", "4.4 1.9", "7.7 1.9 1.2 1.9", "1.2 2")
GRID, FAINT = "#e6e6e6", "#999999"

# Evenly spaced shades from 0 to 1, after Cynthia Brewer's.
Ramp = Sequence[str]
RED_TO_BLUE = ("#67001f", "#c4363a", "#f4a582", "#f7f7f7", "#92c5de", "#2f7ab6", "#053061")
BLUES = ("#f7fbff", "#c6dbef", "#6baed6", "#2171b5", "#08306b")
ORANGES = ("#fff5eb", "#fdd0a2", "#fd8d3c", "#d94801", "#7f2704")
HEAT = ("#ffffcc", "#fed976", "#fd8d3c", "#e31a1c", "#800026")


def colour(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def shade(ramp: Ramp, share: float) -> str:
    """Returns the colour that lies this share of the way along the ramp."""
    place = min(max(share, 0), 1) * (len(ramp) - 1)
    step = min(int(place), len(ramp) - 2)
    low, high = (bytes.fromhex(stop[1:]) for stop in ramp[step : step + 2])
    mixed = (round(a + (place - step) * (b - a)) for a, b in zip(low, high, strict=True))
    return "#" + bytes(mixed).hex()


def text_colour(fill: str) -> str:
    """Returns black or white, whichever is easier to read on this background."""
    red, green, blue = bytes.fromhex(fill[1:])
    return "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 125 else "black"


Span = tuple[float, float]
Ticks = Mapping[float, str]

X_AXIS_HEIGHT = 34  # with its title
_TICK = 3.5


class Pen(NamedTuple):
    colour: str
    dash: str | None = ""  # None draws no line
    marker: str = ""  # "round", "square" or none

    @classmethod
    def nth(cls, place: int, marker: str = "") -> "Pen":
        return cls(colour(place), DASHES[place % len(DASHES)], marker)

    def draw(self, canvas: Canvas, points: Sequence[Point], width: float = 1.2) -> None:
        if self.dash is not None:
            canvas.line(points, self.colour, width, self.dash)
        radius = 1.1 + width
        for x, y in points if self.marker else ():
            if self.marker == "square":
                canvas.rect(Box(x - radius, y - radius, 2 * radius, 2 * radius), self.colour)
            else:
                canvas.circle((x, y), 1.1 * radius, self.colour)


def ticks(span: Span, most: int = 7, whole: bool = False, style: str = "zg") -> Ticks:
    """Returns labelled ticks at round numbers."""
    low, high = span
    least = max((high - low) / most, whole)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= 0.999 * least)
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return {count * step: format(count * step, style) for count in counts}


def padded(figures: Iterable[float], share: float = 0.05) -> Span:
    """Returns a span that holds all the figures, with room at both ends."""
    low, high = min(found := list(figures) or [0]), max(found)
    room = share * (high - low) or 0.5
    return low - room, high + room


@dataclass(frozen=True)
class Plot:
    """Two axes in a box. Nothing is clipped, so the spans must hold all that is drawn."""

    canvas: Canvas
    box: Box
    across: Span  # from left to right
    up: Span  # from bottom to top

    def x(self, value: float) -> float:
        left, right = self.across
        return self.box.left + self.box.width * (value - left) / (right - left)

    def y(self, value: float) -> float:
        bottom, top = self.up
        return self.box.bottom - self.box.height * (value - bottom) / (top - bottom)

    def at(self, points: Iterable[Point]) -> list[Point]:
        return [(self.x(x), self.y(y)) for x, y in points]

    def rule(self, value: float, colour: str = GRID, width: float = 0.8) -> None:
        """Draws a horizontal line across the plot."""
        self.canvas.line(self.at((x, value) for x in self.across), colour, width)

    def grid(self, across: Iterable[float] = (), up: Iterable[float] = ()) -> None:
        for x in across:
            self.canvas.line(self.at((x, y) for y in self.up), GRID)
        for y in up:
            self.rule(y)

    def x_axis(self, marks: Ticks, title: str = "", size: float = FONT_SIZE) -> None:
        """Draws the horizontal axis. A label that would run into the one before is left out."""
        foot, taken = self.box.bottom, -math.inf
        self.rule(self.up[0], "black")
        for value, text in sorted(marks.items()):
            x, half = self.x(value), text_width(text, size=size) / 2
            self.canvas.line([(x, foot), (x, foot + _TICK)])
            if x - half >= taken:
                self.canvas.text((x, foot + _TICK + 0.8 * size), text, size=size)
                taken = x + half + 2
        if title:
            self.canvas.text((self.box.centre[0], foot + 2.7 * size), title, size=size)

    def y_axis(
        self, marks: Ticks, title: str = "", labelled: bool = True, size: float = FONT_SIZE
    ) -> None:
        side = self.box.left
        self.canvas.line([(side, self.box.bottom), (side, self.box.top)])
        for y in map(self.y, marks):
            self.canvas.line([(side - _TICK, y), (side, y)])
        if labelled:
            self.name_rows(marks, title, size, _TICK + 3)

    def name_rows(
        self, names: Ticks, title: str = "", size: float = FONT_SIZE, gap: float = 4
    ) -> None:
        for value, text in names.items():
            self.canvas.text((self.box.left - gap, self.y(value)), text, "end", size)
        if title:
            x = self.box.left - y_axis_width(names.values(), title, size) + size / 2
            self.canvas.text((x, self.box.centre[1]), title, size=size, angle=90)

    def interval(self, one: Point, other: Point, colour: str) -> None:
        """Draws a horizontal or vertical error bar."""
        ends = self.at([one, other])
        wide, tall = (0, 2.2) if one[1] == other[1] else (2.2, 0)
        caps = ([(x - wide, y - tall), (x + wide, y + tall)] for x, y in ends)
        for points in itertools.chain([ends], caps):
            self.canvas.line(points, colour, 1)


def y_axis_width(labels: Iterable[str], title: str = "", size: float = FONT_SIZE) -> float:
    """Returns the width that a vertical axis needs for its labels and title."""
    return text_width(*labels, size=size) + _TICK + 6 + text_height(title, size=size)


TITLE_SIZE = 10.5
GAP = 18  # between panels
COLOUR_BAR_WIDTH = 66  # when it is vertical, with its labels

_SAMPLE = 18
_SHADES = 128


def panels(
    canvas: Canvas,
    titles: Sequence[str],
    across: int,
    height: float,
    left: float,
    right: float = 6,
    below: float = X_AXIS_HEIGHT,
    gap: float = GAP,
) -> Iterator[tuple[Box, bool]]:
    """Yields a box under each title, and whether it starts a row. The last four are margins."""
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


def legend(canvas: Canvas, entries: Sequence[tuple[str, Pen]], title: str = "") -> None:
    """Draws a legend at the bottom of the picture, in rows as even as they can be."""
    if title:
        canvas.text(canvas.band(text_height(title) + 2).centre, title)
    texts = [text for text, _ in entries]
    width, height = _SAMPLE + 12 + text_width(*texts), text_height(*texts) + 3
    rows = math.ceil(len(entries) / max(1, canvas.band(0).width // width))
    across = math.ceil(len(entries) / rows)
    for start in range(0, len(entries), across):
        x, y = canvas.band(height).centre
        x -= across * width / 2
        for text, pen in entries[start : start + across]:
            pen._replace(marker="").draw(canvas, [(x, y), (x + _SAMPLE, y)])
            pen._replace(dash=None).draw(canvas, [(x + _SAMPLE / 2, y)])
            canvas.text((x + _SAMPLE + 5, y), text, "start")
            x += width


def colour_bar(canvas: Canvas, box: Box, ramp: Ramp, highest: float, title: str) -> None:
    """Draws a colour scale of percentages, along the longer side of the box."""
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
    """Draws as many of a board's letters and numbers as fit, and returns each cell's square."""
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
