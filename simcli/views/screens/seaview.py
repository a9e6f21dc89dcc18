"""A board on the screen. If it must scroll, its letters and numbers stay in view."""

from dataclasses import dataclass

from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from simcli.game.notation import Cell
from simcli.views.screens.grid import GridGeometry
from simcli.views.screens.looks import Looks


class SeaView(ScrollView, can_focus=False):
    @dataclass
    class Pointed(Message):
        view: "SeaView"
        cell: Cell
        button: int  # 0 when the mouse only moved there

    def __init__(self, grid: GridGeometry) -> None:
        super().__init__()
        self.grid = grid
        self._shown: tuple[Looks, Cell | None, Cell | None] = {}, None, None
        self._lines: list[Strip] = []

    def fit(self, grid: GridGeometry, size: Size) -> None:
        self.grid, self.virtual_size = grid, grid.size
        self.styles.width, self.styles.height = size
        self.show(*self._shown)

    def show(self, looks: Looks, cursor: Cell | None = None, latest: Cell | None = None) -> None:
        self._shown = looks, cursor, latest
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
