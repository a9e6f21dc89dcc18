"""Figures on two axes, in a box of a canvas."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from simcli.views.charts.canvas import (
    FONT_SIZE,
    Box,
    Canvas,
    Point,
    text_height,
    text_width,
)
from simcli.views.charts.colours import DASHES, GRID, colour

Span = tuple[float, float]
Ticks = Mapping[float, str]

BELOW = 34  # the room for an axis with its title
_TICK = 3.5


class Pen(NamedTuple):
    colour: str
    dash: str | None = ""  # None draws no line
    marker: str = ""  # "round", "square" or none

    @classmethod
    def number(cls, place: int, marker: str = "") -> "Pen":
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
    """At round numbers."""
    low, high = span
    least = max((high - low) / most, whole)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= 0.999 * least)
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return {count * step: format(count * step, style) for count in counts}


def padded(figures: Iterable[float], share: float = 0.05) -> Span:
    """A span around them all."""
    low, high = min(found := list(figures) or [0]), max(found)
    room = share * (high - low) or 0.5
    return low - room, high + room


@dataclass(frozen=True)
class Plot:
    """Nothing is clipped, so the spans must hold all that is drawn. Axes are drawn first."""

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
        """A level line from side to side."""
        self.canvas.line(self.at((x, value) for x in self.across), colour, width)

    def grid(self, across: Iterable[float] = (), up: Iterable[float] = ()) -> None:
        for x in across:
            self.canvas.line(self.at((x, y) for y in self.up), GRID)
        for y in up:
            self.rule(y)

    def x_axis(self, marks: Ticks, title: str = "", size: float = FONT_SIZE) -> None:
        """A label that would run into the one before is left out."""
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
            x = self.box.left - room_beside(names.values(), title, size) + size / 2
            self.canvas.text((x, self.box.centre[1]), title, size=size, angle=90)

    def interval(self, one: Point, other: Point, colour: str) -> None:
        """An error bar, level or upright."""
        ends = self.at([one, other])
        wide, tall = (0, 2.2) if one[1] == other[1] else (2.2, 0)
        caps = ([(x - wide, y - tall), (x + wide, y + tall)] for x, y in ends)
        for points in itertools.chain([ends], caps):
            self.canvas.line(points, colour, 1)


def room_beside(labels: Iterable[str], title: str = "", size: float = FONT_SIZE) -> float:
    """For an upright axis."""
    return text_width(*labels, size=size) + _TICK + 6 + text_height(title, size=size)
