"""The process that a Python bot lives in. Its argument is the descriptor of the shared trail.

It reads a pickled (source, rules), answers `ready`, and then speaks the bot protocol, but that:

- `over` is answered with `ready`, since the bot's code runs then too;
- `play` is followed by a pickled (seed, games, placer). The host answers `dealing`, referees those
  games itself, and answers each with its shots;
- a fault is answered with `!KIND DETAIL`, and ends the process.
"""

import faulthandler
import functools
import mmap
import os
import pickle
import resource
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import simcli
from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.notation import Cell, Shot, parse_cell, parse_shot
from simcli.game.referee import off_the_board
from simcli.game.sea import Sea, sea_for
from simcli.players.bots.loader import load_bot
from simcli.players.bots.position import History, Position
from simcli.players.bots.refereeing import TRAIL_BYTES, Trail, bot_seed, referee_game
from simcli.players.bots.strategy import Strategy
from simcli.players.faults import BotFault, as_fault


class PythonBot:
    """Puts a Strategy before the referee."""

    def __init__(self, strategy: Strategy, sea: Sea) -> None:
        self._strategy, self._sea = strategy, sea
        self._named = dict(zip(sea.names, sea.cells, strict=True))

    def start(self, seed: int, game: int) -> None:
        self.begin(bot_seed(seed, game))

    def begin(self, seed: int) -> None:
        self._history = History(self._sea, seed)
        self._strategy.start_game(Position(self._history))

    def choose(self) -> Cell:
        choice: object = self._strategy.shoot(Position(self._history))
        if isinstance(choice, Cell):
            return choice
        try:
            if isinstance(choice, str):
                return self._named.get(choice) or parse_cell(choice)
        except InputError:
            pass
        raise BotFault(
            "protocol", f"shoot returned {values.shown(choice)}, not a Cell or a name such as 'E5'"
        )

    def record(self, shot: Shot) -> None:
        self._history.record(shot)

    def finish(self) -> None:
        self._strategy.end_game(Position(self._history))


def _as_crash(error: BaseException) -> BotFault:
    """Prints the bot's part of the traceback to its log."""
    report = traceback.TracebackException.from_exception(error)
    ours = str(Path(simcli.__file__).parent), "<frozen importlib"
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    print(*report.format(), sep="", end="", file=sys.__stderr__, flush=True)
    what = f"called sys.exit({error.code!r})" if isinstance(error, SystemExit) else None
    what = what or f"raised {type(error).__name__}: {report}".rstrip(": ")
    if report.stack and not isinstance(error, SyntaxError):
        what += f" ({Path(report.stack[-1].filename).name}, line {report.stack[-1].lineno})"
    return BotFault("crash", what)


def _chosen_name(bot: PythonBot, sea: Sea) -> str:
    cell = bot.choose()
    try:
        return sea.names[sea.indices[cell]]
    except (KeyError, TypeError):
        raise as_fault(off_the_board(cell, sea.rules)) from None


_shot = functools.cache(lambda line: parse_shot(line.decode()))


def _answers(requests: BinaryIO, trail: Trail) -> Iterator[object]:
    source, rules = pickle.load(requests)
    sea, sys.argv = sea_for(rules), [source.target]
    try:
        bot = PythonBot(load_bot(source), sea)
    except InputError as error:
        raise BotFault("crash", str(error)) from None
    yield "ready"
    for line in requests:
        match line.split():
            case [b"shoot"]:
                yield _chosen_name(bot, sea)
            case [b"game", _, _, _, _, seed]:
                bot.begin(int(seed))
            case [b"over"]:
                bot.finish()
                yield "ready"
            case [b"play"]:
                run_seed, games, placer = pickle.load(requests)
                sea.dealer(placer)  # may take a second, which is no part of the bot's first move
                yield "dealing"
                for game in games:
                    yield referee_game(bot, sea, placer, run_seed, game, trail)
            case [b"quit"]:
                return
            case _:
                bot.record(_shot(line))


def main() -> None:
    # The bot gets no input, and all that it prints joins its standard error.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a fault leaves its traceback, and no file
    try:
        for answer in _answers(requests, Trail(mmap.mmap(int(sys.argv[1]), TRAIL_BYTES))):
            answers.write(f"{answer}\n".encode())
    except BaseException as error:
        fault = error if isinstance(error, BotFault) else _as_crash(error)
        answers.write(f"!{fault.kind} {fault}\n".encode())


if __name__ == "__main__":
    main()
