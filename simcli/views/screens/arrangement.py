"""Decides what goes where in a terminal of a given size."""

import math
from dataclasses import dataclass

from textual.geometry import Size

from simcli.game.rules import Rules
from simcli.views.screens.grid import GridGeometry
from simcli.views.screens.roster import Listing, bare_listing, named_listing

SMALLEST = Size(33, 15)
BUTTON_WIDTH = 11

_MOST_BUTTONS = 7
_TITLE_WIDTH = 34
_LONGEST_PROMPT = 78
_FEWEST_BOARD_LINES = 5


@dataclass(frozen=True)
class Arrangement:
    both: bool  # the two seas side by side
    grid: GridGeometry
    view: Size  # of a board, with its scroll bars
    listing: Listing
    panel_width: int
    status_lines: int
    spacing: int  # blank lines above a panel, and above its list


def arrange(rules: Rules, size: Size) -> Arrangement:
    """Names for the ships come before a ruled board, and a whole board before either."""
    size = Size(max(size.width, SMALLEST.width), max(size.height, SMALLEST.height))
    plain, ruled = GridGeometry(rules.board), GridGeometry(rules.board, ruled=True)
    both = size.width // 2 >= max(plain.size.width + 2, _TITLE_WIDTH)
    width = size.width // 2 - 1 if both else size.width
    status_lines = 3 if size.width >= _LONGEST_PROMPT else 4
    button_lines = math.ceil(_MOST_BUTTONS / (size.width // BUTTON_WIDTH))
    lines = size.height - status_lines - button_lines - 2  # the heading and a panel's title

    def names_under(grid: GridGeometry) -> Listing | None:
        return named_listing(rules.fleet, Size(width, lines - grid.size.height))

    grid = ruled if ruled.size.width <= width and names_under(ruled) else plain
    listing = names_under(grid) or bare_listing(rules.fleet, min(width, grid.size.width))
    if grid.size.height + listing.size.height > lines:
        listing = bare_listing(rules.fleet, width)
    view = _view(grid.size, Size(width, max(lines - listing.size.height, _FEWEST_BOARD_LINES)))
    panel_width = min(width, max(view.width, listing.size.width, _TITLE_WIDTH))
    spacing = int(lines - view.height - listing.size.height >= 2)
    return Arrangement(both, grid, view, listing, panel_width, status_lines, spacing)


def _view(board: Size, room: Size) -> Size:
    """One scroll bar takes room, and so may call for the other."""
    width = board.width + (board.height > room.height)
    height = board.height + (width > room.width)
    width = board.width + (height > room.height)
    return Size(min(width, room.width), min(height, room.height))
