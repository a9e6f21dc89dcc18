"""A picture that grows downwards, in points from its top left corner. Its text is never markup."""

import contextlib
import unicodedata
from collections.abc import Iterable, Iterator
from html import escape
from typing import Literal, NamedTuple

from simcli.base.values import printable

WIDTH = 7.2 * 72  # a journal's two columns
NARROW = 225.0  # 300 px, which the smallest phones show whole
MARGIN = 6.0
FONT_SIZE = 9.5
LINE_HEIGHT = 1.2
_SMALLEST_ON_PHONE = 9.0  # 12 px

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

# These three have the same widths. The converter brings the first with it.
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
_SPARE = 1.14  # a browser with none of the fonts may take a wider one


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
    """The room that the longest of their lines needs."""

    def ems(char: str) -> float:
        return _EMS.get(char) or (1 if unicodedata.east_asian_width(char) in "WF" else 0.7)

    lines = (line for text in texts for line in text.split("\n"))
    return _SPARE * size * max((sum(map(ems, line)) for line in lines), default=0)


def text_height(*texts: str, size: float = FONT_SIZE) -> float:
    return LINE_HEIGHT * size * max((text.count("\n") + 1 for text in texts if text), default=0)


def _attributes(given: dict[str, object]) -> str:
    def written(value: object) -> str:
        return f"{value:.2f}" if isinstance(value, float) else escape(str(value))

    pairs = ((name.replace("_", "-"), value) for name, value in given.items() if value is not None)
    return "".join(f' {name}="{written(value)}"' for name, value in pairs)


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


class Canvas:
    """Further keywords of a shape are SVG's attributes, with `_` for `-`."""

    def __init__(self, width: float = WIDTH, narrow: bool | None = None) -> None:
        """`narrow` says that it is for a phone, which otherwise follows from the width."""
        self.width, self.height = width, MARGIN
        self.narrow = width <= NARROW if narrow is None else narrow
        self._parts: list[str] = []

    def legible(self, size: float) -> float:
        """Returns that font size, or the smallest that can be read on a phone."""
        return max(size, _SMALLEST_ON_PHONE) if self.narrow else size

    def band(self, height: float) -> Box:
        """Room across the picture, below all that is there."""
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
        self._add(
            "rect", x=box.left, y=box.top, width=box.width, height=box.height, fill=fill, **more
        )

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
        """Its lines are centred on the height of `at`, and turn anticlockwise around it."""
        (x, y), lines = at, text.split("\n")
        more["transform"] = f"rotate({-angle:g} {x:.2f} {y:.2f})" if angle else None
        for place, line in enumerate(lines):
            base = y + size * (0.35 + LINE_HEIGHT * (place - (len(lines) - 1) / 2))
            where = _attributes(
                {"x": x, "y": base, "font_size": size, "text_anchor": anchor, **more}
            )
            self._parts.append(f"<text{where}>{escape(printable(line))}</text>")

    def svg(self, unit: str = "pt") -> str:
        width, height = round(self.width, 1), round(self.height + MARGIN, 1)
        head = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}{unit}" height="{height}{unit}"'
            f' viewBox="0 0 {width} {height}" font-family="{_FONTS}" stroke-linejoin="round">'
        )
        paper = f'<rect width="{width + 1}" height="{height + 1}" fill="white"/>'
        return "\n".join((head, paper, *self._parts, "</svg>\n"))
