"""What an environment shows: the planes that an agent sees, and text or a picture for people."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.rules import Board
from simcli.pybot.position import Position, draw

MODES = ["ansi", "rgb_array"]
METADATA = {"render_modes": MODES, "render_fps": 4}
Observation = NDArray[np.int8]

# Of an unshot cell, a miss, an open hit and a sunk ship.
_COLOURS = np.array([(225, 238, 248), (110, 165, 215), (225, 85, 20), (70, 70, 80)], np.uint8)
_CELL_PIXELS = 24


def observation(position: Position | Iterable[Position]) -> Observation:
    """Returns what the environment would show in a position, for a bot with a trained policy.

    The positions of a batch give one array, as the vector environment does.
    """
    if isinstance(position, Position):
        board = position.rules.board
        return np.ndarray((2, board.height, board.width), np.int8, position._planes().copy())
    if not (positions := list(position)):
        raise InputError("observation needs at least one position, to know the board's size")
    planes = bytearray().join(map(Position._planes, positions))
    return np.frombuffer(planes, np.int8).reshape(len(positions), *observation(positions[0]).shape)


def check_mode(mode: str | None) -> None:
    if mode is not None:
        values.choice(mode, MODES, "render_mode")


def render(mode: str | None, *seas: Observation) -> str | NDArray[np.uint8]:
    """Draws grids of cell states, one below another."""
    height, width = seas[0].shape
    if mode == "ansi":
        return "\n".join(draw(Board(width, height), sea.ravel().tolist()) + "\n" for sea in seas)
    picture = _COLOURS[np.vstack(seas)].repeat(_CELL_PIXELS, axis=0).repeat(_CELL_PIXELS, axis=1)
    picture[::_CELL_PIXELS] = picture[:, ::_CELL_PIXELS] = 255
    picture[height * _CELL_PIXELS :: height * _CELL_PIXELS] = 0
    return picture
