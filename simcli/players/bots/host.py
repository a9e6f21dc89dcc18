"""The process that a Python bot lives in, with its referee: `python -m simcli.players.bots.host TRAIL_FD`.

It reads a pickled (source, rules, placer, seed), answers `ready`, and then plays each pickled range
of games. Each game is answered with its shots. A fault is answered with its kind and detail, and
ends the process. Answers are lines of JSON.

When the referee is elsewhere, each request is instead a tuple: a method of PythonBot and its
arguments. Only `choose` is answered, with the cell's index.
"""

import faulthandler
import json
import mmap
import os
import pickle
import resource
import sys
import traceback
from pathlib import Path
from typing import BinaryIO

import simcli
from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.notation import Cell, Shot, parse_cell
from simcli.game.referee import off_the_board
from simcli.game.sea import Sea, sea_for
from simcli.players.bots.loader import load_bot
from simcli.players.bots.position import History, Position
from simcli.players.bots.refereeing import TRAIL_BYTES, Trail, referee_game
from simcli.players.bots.strategy import Strategy
from simcli.players.faults import BotFault


class PythonBot:
    """Puts a Strategy before the referee."""

    def __init__(self, strategy: Strategy, sea: Sea) -> None:
        self._strategy, self._sea = strategy, sea
        self._named = {str(cell): cell for cell in sea.cells}

    def start(self, seed: int) -> None:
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


def _answer(answers: BinaryIO, message: object) -> None:
    answers.write(json.dumps(message).encode() + b"\n")


def _chosen_index(bot: PythonBot, sea: Sea) -> int:
    cell = bot.choose()
    try:
        return sea.indices[cell]
    except (KeyError, TypeError):
        raise BotFault("illegal", str(off_the_board(cell, sea.rules))) from None


def _serve(requests: BinaryIO, answers: BinaryIO, trail: Trail) -> None:
    source, rules, placer, seed = pickle.load(requests)
    sea = sea_for(rules)
    sea.dealer(placer)  # may take a second, which is no part of the bot's first move
    sys.argv = [source.target]
    try:
        bot = PythonBot(load_bot(source), sea)
    except InputError as error:
        raise BotFault("crash", str(error)) from None
    _answer(answers, "ready")
    while request := pickle.load(requests):
        if isinstance(request, range):
            for game in request:
                _answer(answers, referee_game(bot, sea, placer, seed, game, trail))
        elif request == ("choose",):
            _answer(answers, _chosen_index(bot, sea))
        else:
            getattr(bot, request[0])(*request[1:])


def main() -> None:
    # The bot gets no input, and all that it prints joins its standard error.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a fault leaves its traceback, and no file
    try:
        _serve(requests, answers, Trail(mmap.mmap(int(sys.argv[1]), TRAIL_BYTES)))
    except BaseException as error:
        fault = error if isinstance(error, BotFault) else _as_crash(error)
        _answer(answers, [fault.kind, str(fault)])


if __name__ == "__main__":
    main()
