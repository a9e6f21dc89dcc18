"""Calls a Strategy's methods for whoever referees, inside the bot's own process."""

import contextlib
import mmap
import os
import sys
from collections.abc import Callable

from simcli.base import values
from simcli.game.notation import Cell, Shot
from simcli.game.sea import Sea
from simcli.players.bots.refereeing import HOOKS, Trail
from simcli.players.faults import BotFault
from simcli.players.player import bot_seed
from simcli.pybot.position import History, LayoutText, Position
from simcli.pybot.strategy import Result, Strategy, cell_chosen, cells_chosen

_LONGEST_LAYOUT = 5000  # characters

_MADV_WIPEONFORK = 18
# Reads 1 in the bot's own process and 0 in any fork of it, in far less time than `getpid` takes.
_mark = mmap.mmap(-1, 1, mmap.MAP_PRIVATE)
_mark[0] = 1


def claim_process() -> None:
    _mark[0] = 1
    os.register_at_fork(after_in_child=lambda: _mark.__setitem__(0, 0))
    if sys.platform == "linux":  # where even a fork that goes past Python is seen
        with contextlib.suppress(OSError):
            _mark.madvise(_MADV_WIPEONFORK)


def is_forked() -> bool:
    return not _mark[0]


def end_if_forked() -> None:
    """After any code of the bot's: a copy made by `fork` must not go on to play or to answer."""
    if not _mark[0]:
        os._exit(0)


class PythonBot:
    record: Callable[[Shot], None]  # once a game has begun

    def __init__(self, strategy: Strategy, sea: Sea, trail: Trail) -> None:
        end_if_forked()
        self._strategy, self._sea, self._shared = strategy, sea, trail.numbers

    @property
    def abilities(self) -> list[str]:
        def defines(name: str) -> bool:
            own = getattr(self._strategy, name)
            return getattr(own, "__func__", own) is not getattr(Strategy, name)

        hooks = {
            "place": ["place_fleet"],
            "watch": ["on_incoming", "end_duel"],
            "salvo": ["shoot_salvo"],
        }
        return [word for word, names in hooks.items() if any(map(defines, names))]

    def start(self, seed: int, game: int) -> None:
        self.begin(bot_seed(seed, game))

    def begin(self, seed: int) -> None:
        self._history = History(self._sea, seed)
        self.record = self._history.record
        self._call("start_game", Position(self._history))

    def is_unshot(self, cell: Cell) -> bool:
        try:
            return cell in self._history.unshot
        except TypeError:  # a bot's Cell may hold anything
            return False

    def choose(self) -> Cell:
        choice: object = self._strategy.shoot(Position(self._history))
        if not _mark[0]:
            end_if_forked()
        return choice if isinstance(choice, Cell) else cell_chosen(choice)

    def choose_salvo(self, count: int) -> list[Cell]:
        salvo: object = self._strategy.shoot_salvo(Position(self._history), count)
        end_if_forked()
        cells = cells_chosen(salvo)  # a generator runs only now
        end_if_forked()
        return cells

    def hide(self) -> str:
        layout: object = self._strategy.place_fleet(Position(self._history))
        end_if_forked()
        if isinstance(layout, list | tuple) and all(isinstance(ship, str) for ship in layout):
            layout = "\n".join(layout)
        if not isinstance(layout, str) or len(layout) > _LONGEST_LAYOUT:
            raise BotFault(
                "illegal",
                f"place_fleet returned {values.shown(layout)}, not a layout's text such as "
                "'A1-A5 C3-F3 H1-J1 B8-B10 J9-J10'",
            )
        return layout

    def incoming(self, shot: Shot) -> None:
        self._call("on_incoming", shot)

    def end_duel(self, won: bool, layout: str) -> None:
        self._call("end_duel", Result(won, LayoutText(layout) if layout else None))

    def finish(self) -> None:
        self._call("end_game", Position(self._history))

    def _call(self, hook: str, argument: object) -> None:
        """Calls a hook, and shares its name meanwhile so that a timeout can name it."""
        self._shared[-2] = HOOKS.index(hook)
        getattr(self._strategy, hook)(argument)
        end_if_forked()
        self._shared[-2] = 0
