"""The list of a fleet's ships, under its board."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.widget import Widget

from simcli.jobs.play.names import ship_names
from simcli.views.screens.looks import HELD, SHIP, SUNK

State = Literal["waiting", "held", "afloat", "sunk"]

# The mark before a ship, the symbol of each of its cells, and its style.
_STATES: dict[State, tuple[str, str, str]] = {
    "waiting": (" ", HELD.label, "color(246)"),
    "held": ("►", HELD.label, "bold color(114)"),
    "afloat": (" ", SHIP.label, "color(252)"),
    "sunk": (" ", SUNK.label, "color(203)"),
}


class Listing(NamedTuple):
    """Where each ship stands in the list."""

    regions: list[Region]
    name_width: int = 0  # 0 where there is no room for names

    @property
    def size(self) -> Size:
        return Region.from_union(self.regions).size


def named_listing(fleet: tuple[int, ...], room: Size) -> Listing | None:
    """In as few columns as will do."""
    name_width = max(map(len, ship_names(fleet))) + 2
    width, columns = 1 + name_width + fleet[0] + 1, math.ceil(len(fleet) / max(room.height, 1))
    if room.height < 1 or columns * width > room.width:
        return None
    rows = math.ceil(len(fleet) / columns)
    regions = [Region(ship // rows * width, ship % rows, width, 1) for ship in range(len(fleet))]
    return Listing(regions, name_width)


def bare_listing(fleet: tuple[int, ...], width: int) -> Listing:
    regions, x, y = [], 0, 0
    for length in fleet:
        if x and x + 1 + length > width:
            x, y = 0, y + 1
        regions.append(Region(x, y, 1 + length, 1))
        x += 1 + length
    return Listing(regions)


class Roster(Widget):
    @dataclass
    class Picked(Message):
        roster: "Roster"
        ship: int

    def __init__(self, fleet: tuple[int, ...]) -> None:
        super().__init__()
        self._fleet, self._names = fleet, ship_names(fleet)
        self._listing = bare_listing(fleet, 1)
        self._states: Sequence[State] = ["afloat"] * len(fleet)

    def fit(self, listing: Listing) -> None:
        self._listing = listing
        self.styles.width, self.styles.height = listing.size
        self.refresh()

    def show(self, states: Sequence[State]) -> None:
        if states != self._states:
            self._states = states
            self.refresh()

    def region_of(self, ship: int) -> Region:
        return self._listing.regions[ship]

    def render(self) -> Text:
        regions, name_width = self._listing
        lines = [Text() for _ in range(self._listing.size.height)]
        for ship, region in enumerate(regions):
            mark, symbol, style = _STATES[self._states[ship]]
            name = f" {self._names[ship]}".ljust(name_width) if name_width else ""
            entry = f"{mark}{name}{symbol * self._fleet[ship]}"
            lines[region.y].append(entry.ljust(region.width), style)
        return Text("\n").join(lines)

    def on_click(self, event: events.Click) -> None:
        for ship, region in enumerate(self._listing.regions):
            if region.contains_point(event.offset):
                self.post_message(self.Picked(self, ship))
