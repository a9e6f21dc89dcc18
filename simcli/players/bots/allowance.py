"""The time that a bot has left in a game whose shots are asked for one by one."""

from simcli.players import faults
from simcli.players.bots import clock
from simcli.players.faults import BotFault, Limits


class Allowance:
    """It runs only from a request to its answer, so a slow opponent costs the bot nothing."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._left, self._asked = limits, limits.game, 0.0

    def begin_move(self) -> float:
        """Returns the move's deadline."""
        self._asked = clock.now()
        return self._asked + min(self._limits.move, self._left)

    def end_move(self) -> None:
        self._left -= clock.now() - self._asked

    def timeout(self, hint: str = "") -> BotFault:
        """The fault of a move that passed its deadline."""
        if self._limits.move < self._left:
            return BotFault("timeout", f"{faults.move_timeout(self._limits)}{hint}")
        return faults.game_timeout(self._limits)
