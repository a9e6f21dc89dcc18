"""The class that a Python bot extends."""

import abc

from simcli.game.notation import Cell
from simcli.players.bots.position import Position


class Strategy(abc.ABC):
    """A Battleship bot. Write `shoot`; the keyword arguments of `__init__` are its options.

    One instance plays many games, but which ones depends on how the work is shared out. For results
    that repeat, draw only on `position.rng`, and set up each game in `start_game`.
    """

    @abc.abstractmethod
    def shoot(self, position: Position) -> Cell | str:
        """Returns an unshot cell: a Cell, or its name, such as "E5"."""

    def start_game(self, position: Position) -> None:
        """Called before a game's first shot."""

    def end_game(self, position: Position) -> None:
        """Called once the last ship has sunk."""
