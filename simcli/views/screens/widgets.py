"""The widgets of the screens: a board, a fleet's list and the key bar."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Button

from simcli.game.log import Log
from simcli.game.notation import Cell, Layout, Placement, column_letters
from simcli.game.odds import Odds
from simcli.game.rules import Board
from simcli.jobs.match import known_water, ship_names, sunk_cells
from simcli.views.terminal import board


class Tile(NamedTuple):
    """How a cell is drawn. Every state has its own symbol, so colour is never needed."""

    label: str  # at most three characters
    style: str
    ship: Placement | None = None  # the cells of one ship are drawn as one piece


Tiles = dict[Cell, Tile]

# From the 256-colour palette, which looks the same in every terminal.
SEA = "color(31) on color(24)"
CURSOR = "bold color(16) on color(123)"

UNSHOT = Tile("·", "color(74) on color(24)")
WATER = Tile("~", "color(74) on color(17)")
MISS = Tile("○", "bold color(231) on color(24)")
HIT = Tile("●", "bold color(160) on color(251)")
SUNK = Tile(board.SUNK, "bold color(231) on color(124)")
SHIP = Tile("■", "color(240) on color(251)")
MARKED = Tile("+", "bold color(16) on color(221)")
HELD = Tile("□", "color(16) on color(114)")
ILLEGAL = Tile("!", "bold color(231) on color(196)")

LEGEND = (
    (MISS, "miss"),
    (HIT, "hit"),
    (SUNK, "sunk"),
    (SHIP, "ship"),
    (WATER, "water, next to a sunk ship"),
    (MARKED, "marked for your salvo"),
    (HELD, "the ship may lie here"),
    (ILLEGAL, "it may not"),
)


def ship_tiles(ships: Iterable[Placement]) -> Tiles:
    """Returns the ships' cells, with pointed ends to tell neighbours apart."""
    tiles: Tiles = {}
    for ship in ships:
        tiles |= dict.fromkeys(ship.cells, SHIP._replace(ship=ship))
        if ship.bow != ship.stern:
            ends = "◄►" if ship.bow.row == ship.stern.row else "▲▼"
            tiles |= {end: Tile(tip, SHIP.style, ship) for end, tip in zip(ship, ends, strict=True)}
    return tiles


def held_tiles(ship: Placement, legal: bool) -> Tiles:
    return dict.fromkeys(ship.cells, (HELD if legal else ILLEGAL)._replace(ship=ship))


def sea_tiles(log: Log, layout: Layout = ()) -> Tiles:
    """Returns the tiles that show the log's answers, and the ships of `layout` if it is given."""
    ships = layout or tuple(shot.ship for shot in log.shots if shot.ship)
    hulls, hits = ship_tiles(ships), log.hits
    sunk = sunk_cells(log).union(*(ship.cells for ship in ships if hits.issuperset(ship.cells)))
    tiles = dict.fromkeys(known_water(log), WATER) | hulls
    for cell in (shot.cell for shot in log.shots):
        peg = SUNK if cell in sunk else HIT if cell in hits else MISS
        tiles[cell] = peg._replace(ship=hulls.get(cell, UNSHOT).ship)
    for cell, length in () if layout else log.named_hits.items():
        tiles[cell] = HIT._replace(label=f"{HIT.label}{length}")
    return tiles


def with_odds(tiles: Tiles, log: Log, odds: Odds) -> Tiles:
    """Adds the odds, which may be an earlier position's. Ships are dark and underlined."""
    labels, styles = board.labels(odds), board.heat_styles(odds)
    heated = dict(tiles)
    for cell in log.unshot:
        if (tile := tiles.get(cell, UNSHOT)).ship:
            style = styles.get(cell, SHIP.style)
            heated[cell] = Tile(labels[cell], f"bold underline reverse {style}", tile.ship)
        elif cell in styles:
            heated[cell] = Tile(labels[cell], styles[cell])
    return heated


def numbered_tiles(log: Log, layout: Layout) -> Tiles:
    """Returns each shot as its number, with hits underlined."""
    tiles = ship_tiles(layout)
    for number, shot in enumerate(log.shots, 1):
        style = f"{MISS.style} not bold" if shot.answer == "miss" else f"{SUNK.style} underline"
        tiles[shot.cell] = Tile(str(number), style)
    return tiles


_CELL = 3  # characters
_AXIS, _CURSOR_AXIS = "color(248)", "bold color(123)"


def _segment(text: str, style: str) -> Segment:
    return Segment(text, Style.parse(style))


def _framed(label: str, frame: str) -> str:
    """Returns a cell's text: a symbol in its frame, or a number, which has no room for one."""
    return frame[0] + label + frame[1] if _is_symbol(label) else label.rjust(_CELL)


def _is_symbol(label: str) -> bool:
    return len(label) == 1 and not label.isdigit()


def _under_cursor(label: str, style: str) -> list[Segment]:
    """Draws the cursor's cell. A peg keeps its colour, as the cursor is on it when it lands."""
    if not _is_symbol(label):
        return [_segment(f"*{label}"[-_CELL:].rjust(_CELL), CURSOR)]
    inside = CURSOR if style == UNSHOT.style else style
    return [_segment("[", CURSOR), _segment(label, inside), _segment("]", CURSOR)]


@dataclass(frozen=True)
class BoardDrawing:
    """Draws a board as text, with the letters above it and the numbers in a left margin."""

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
        """Returns the cell at a point. A ruled line belongs to the cell before it."""
        first = self.region_of(Cell(0, 0))
        column, row = (x - first.x) // self.step.width, (y - first.y) // self.step.height
        on_board = 0 <= column < self.board.width and 0 <= row < self.board.height
        return Cell(column, row) if on_board else None

    def draw(
        self, tiles: Tiles, cursor: Cell | None = None, latest: Cell | None = None
    ) -> list[list[Segment]]:
        """Returns the board's lines, with the latest shot in round brackets."""
        lines = [list(self._letters(cursor))]
        for row in range(self.board.height):
            if self.ruled:
                lines.append(list(self._rule(tiles, row)))
            lines.append(list(self._row(tiles, row, cursor, latest)))
        if self.ruled:
            lines.append(list(self._rule(tiles, self.board.height)))
        return lines

    def _letters(self, cursor: Cell | None) -> Iterator[Segment]:
        yield Segment(" " * (self.margin + self.ruled))
        for column, letter in enumerate(column_letters(self.board.width)):
            lit = cursor and cursor.column == column
            yield _segment(f" {letter}".ljust(self.step.width), _CURSOR_AXIS if lit else _AXIS)

    def _row(
        self, tiles: Tiles, row: int, cursor: Cell | None, latest: Cell | None
    ) -> Iterator[Segment]:
        number = f"{row + 1}{' ' * self.ruled}".rjust(self.margin)
        yield _segment(number, _CURSOR_AXIS if cursor and cursor.row == row else _AXIS)
        for cell in (Cell(column, row) for column in range(self.board.width)):
            label, style, _ = tile = tiles.get(cell, UNSHOT)
            if self.ruled:
                yield _between(tiles.get(Cell(cell.column - 1, row), UNSHOT), tile, "│")
                label = " " if tile == UNSHOT else label
            if cell == cursor:
                yield from _under_cursor(label, style)
            else:
                yield _segment(_framed(label, "()" if cell == latest else "  "), style)
        if self.ruled:
            yield _segment("│", SEA)

    def _rule(self, tiles: Tiles, row: int) -> Iterator[Segment]:
        """Yields the ruled line above `row`."""
        left, cross, right = "┌┬┐" if row == 0 else "└┴┘" if row == self.board.height else "├┼┤"
        yield Segment(" " * self.margin)
        for column in range(self.board.width):
            yield _segment(cross if column else left, SEA)
            above, below = (tiles.get(Cell(column, r), UNSHOT) for r in (row - 1, row))
            yield _between(above, below, "─" * _CELL)
        yield _segment(right, SEA)


def _between(one: Tile, other: Tile, line: str) -> Segment:
    if one.ship and one.ship == other.ship:
        return _segment(" " * len(line), f"{one.style} not underline")
    return _segment(line, SEA)


class SeaView(ScrollView, can_focus=False):
    """A board that scrolls under its letters and numbers, and reports the mouse's cell."""

    @dataclass
    class Pointed(Message):
        view: "SeaView"
        cell: Cell
        button: int  # 0 when the mouse only moved there

    def __init__(self, grid: BoardDrawing) -> None:
        super().__init__()
        self.grid = grid
        self._shown: tuple[Tiles, Cell | None, Cell | None] = {}, None, None
        self._lines: list[Strip] = []

    def fit(self, grid: BoardDrawing, size: Size) -> None:
        self.grid, self.virtual_size = grid, grid.size
        self.styles.width, self.styles.height = size
        self.show(*self._shown)

    def show(self, tiles: Tiles, cursor: Cell | None = None, latest: Cell | None = None) -> None:
        self._shown = tiles, cursor, latest
        self._lines = [Strip(line) for line in self.grid.draw(*self._shown)]
        self.refresh()

    def bring_into_view(self, cell: Cell) -> None:
        region, room = self.grid.region_of(cell), self.scrollable_content_region.size
        x = min(max(self.scroll_x, region.right - room.width), region.x - self.grid.margin)
        y = min(max(self.scroll_y, region.bottom - room.height), region.y - 1)
        self.scroll_to(x, y, animate=False)

    def render_line(self, y: int) -> Strip:
        (left, top), margin = self.scroll_offset, self.grid.margin
        index = y and y + top
        if index >= len(self._lines):
            return Strip.blank(self.size.width, self.rich_style)
        line = self._lines[index]
        shown = Strip.join([line.crop(0, margin), line.crop(margin + left)])
        return shown.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._point(event, 0)

    def on_click(self, event: events.Click) -> None:
        self._point(event, event.button)

    def _point(self, event: events.MouseEvent, button: int) -> None:
        cells = self.scrollable_content_region.shrink((1, 0, 0, self.grid.margin))
        if not cells.contains_point(event.screen_offset):
            return  # a scroll bar, or the letters and numbers
        point = event.screen_offset - self.region.offset + self.scroll_offset
        if cell := self.grid.cell_at(*point):
            self.post_message(self.Pointed(self, cell, button))


ShipState = Literal["waiting", "held", "afloat", "sunk"]

# The mark before a ship, the symbol of each of its cells, and its style.
_STATES: dict[ShipState, tuple[str, str, str]] = {
    "waiting": (" ", HELD.label, "color(246)"),
    "held": ("►", HELD.label, "bold color(114)"),
    "afloat": (" ", SHIP.label, "color(252)"),
    "sunk": (" ", SUNK.label, "color(203)"),
}


class ListLayout(NamedTuple):
    """The position of each ship's entry in a FleetList."""

    regions: list[Region]
    name_width: int = 0  # 0 where there is no room for names

    @property
    def size(self) -> Size:
        return Region.from_union(self.regions).size


def list_with_names(fleet: tuple[int, ...], room: Size) -> ListLayout | None:
    """Lays out the ships with their names in as few columns as will do, if they fit."""
    name_width = max(map(len, ship_names(fleet))) + 2
    width, columns = 1 + name_width + fleet[0] + 1, math.ceil(len(fleet) / max(room.height, 1))
    if room.height < 1 or columns * width > room.width:
        return None
    rows = math.ceil(len(fleet) / columns)
    regions = [Region(ship // rows * width, ship % rows, width, 1) for ship in range(len(fleet))]
    return ListLayout(regions, name_width)


def list_without_names(fleet: tuple[int, ...], width: int) -> ListLayout:
    regions, x, y = [], 0, 0
    for length in fleet:
        if x and x + 1 + length > width:
            x, y = 0, y + 1
        regions.append(Region(x, y, 1 + length, 1))
        x += 1 + length
    return ListLayout(regions)


class FleetList(Widget):
    """The list of a side's ships, each with its state."""

    @dataclass
    class Picked(Message):
        fleet_list: "FleetList"
        ship: int

    def __init__(self, fleet: tuple[int, ...]) -> None:
        super().__init__()
        self._fleet, self._names = fleet, ship_names(fleet)
        self._list_layout = list_without_names(fleet, 1)
        self._states: Sequence[ShipState] = ["afloat"] * len(fleet)

    def fit(self, list_layout: ListLayout) -> None:
        self._list_layout = list_layout
        self.styles.width, self.styles.height = list_layout.size
        self.refresh()

    def show(self, states: Sequence[ShipState]) -> None:
        if states != self._states:
            self._states = states
            self.refresh()

    def render(self) -> Text:
        regions, name_width = self._list_layout
        lines = [Text() for _ in range(self._list_layout.size.height)]
        for ship, region in enumerate(regions):
            mark, symbol, style = _STATES[self._states[ship]]
            name = f" {self._names[ship]}".ljust(name_width) if name_width else ""
            entry = f"{mark}{name}{symbol * self._fleet[ship]}"
            lines[region.y].append(entry.ljust(region.width), style)
        return Text("\n").join(lines)

    def on_click(self, event: events.Click) -> None:
        for ship, region in enumerate(self._list_layout.regions):
            if region.contains_point(event.offset):
                self.post_message(self.Picked(self, ship))


BUTTON_WIDTH = 11


class KeyButton(Button, can_focus=False):
    """A button that presses a key. Its id is the name of its action."""

    def __init__(self, binding: Binding) -> None:
        self.key = binding.key.partition(",")[0]
        label = Content.assemble((binding.key_display or self.key, "bold $accent"), " ")
        name = binding.action.rpartition(".")[2]
        super().__init__(label + binding.description, id=name, compact=True)
        self.active_effect_duration = 0  # clicks during the effect would be lost
        self.styles.line_pad = 0  # a style sheet cannot say 0 here

    def on_button_pressed(self) -> None:
        self.app.simulate_key(self.key)


class KeyBar(Grid):
    def __init__(self, *bindings: BindingType) -> None:
        """Makes a button for each binding that has a description."""
        shown = [b for b in bindings if isinstance(b, Binding) and b.description]
        super().__init__(*map(KeyButton, shown))

    def on_mount(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        self.styles.grid_size_columns = max(1, self.app.size.width // BUTTON_WIDTH)

    def __getitem__(self, action: str) -> KeyButton:
        return self.get_child_by_id(action, KeyButton)


QUIT = Binding("q,Q", "app.quit", "Quit")
