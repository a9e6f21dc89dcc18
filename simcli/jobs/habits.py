"""Sums what a bot's shots gave away over its games, by the kind of position."""

import contextlib
import functools
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from simcli.base.errors import InputError
from simcli.game.log import Log
from simcli.game.odds import LEAST_COST, Choice, quick_odds
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.jobs.games import GameRecord, parse_moves
from simcli.players.luck import engine_moves

if TYPE_CHECKING:
    from simcli.engine import binding

# In the order of the engine's luck/costs.h.
SITUATIONS = ("Searching", "One open hit", "A line of hits", "After a sinking")
MOST_GAMES = 20_000  # of one bot; more would take long, and change no digit that is shown
_MOST_COUNTED_GAMES = {"silent": 200, "unnamed": 200}  # these take the slow way of luck/costs.h


class Example(NamedTuple):
    game: GameRecord
    before: Log
    choice: Choice


class Habit(NamedTuple):
    """What a bot does in one kind of position."""

    situation: str
    shots: float  # in a game
    cost: float  # of those together
    example: Example | None  # the costliest


@functools.lru_cache(maxsize=64)
def _meter(rules: Rules, _thread: int) -> "binding.CostMeter":
    return (sea := sea_for(rules)).build.CostMeter(sea.tables)


def _example(rules: Rules, game: GameRecord, place: int) -> Example | None:
    """The sums rest on quick estimates, but an example gets the odds that `replay` shows."""
    shots = parse_moves(rules, game.moves)[1].shots
    with contextlib.suppress(InputError):
        choice = Choice.of(shots[place], quick_odds(before := Log(rules, shots[:place])))
        return Example(game, before, choice) if choice.cost >= LEAST_COST else None
    return None


class Habits:
    """Takes one bot's games in any order. It measures them without the GIL."""

    def __init__(self) -> None:
        self.games, self._shots, self._costs = 0, [0] * len(SITUATIONS), [0.0] * len(SITUATIONS)
        self._worst: dict[int, tuple[float, Rules, GameRecord, int]] = {}

    def add(self, rules: Rules, game: GameRecord) -> None:
        most_games = _MOST_COUNTED_GAMES.get(rules.sunk, MOST_GAMES)
        if game.fault or not (game.moves and game.moves.cells) or self.games == most_games:
            return
        try:
            moves = engine_moves(sea_for(rules), game.moves)
            found = _meter(rules, threading.get_ident()).measure(*moves)
        except (KeyError, ValueError):  # somebody has edited these moves
            return
        self.games += 1
        for situation, (shots, cost, most, place) in enumerate(found):
            self._shots[situation] += shots
            self._costs[situation] += cost
            if most > self._worst.get(situation, (0,))[0]:
                self._worst[situation] = most, rules, game, place

    def __iter__(self) -> Iterator[Habit]:
        for place, situation in enumerate(SITUATIONS if self.games else ()):
            example = _example(*self._worst[place][1:]) if place in self._worst else None
            shots, cost = (sums[place] / self.games for sums in (self._shots, self._costs))
            yield Habit(situation, shots, cost, example)
