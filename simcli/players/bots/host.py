"""The process that a Python bot lives in. Its argument is the descriptor of the shared trail.

It reads a pickled (source, rules), answers `ready`, and then speaks the bot protocol, but that:

- `over` is answered with `ready`, since the bot's code runs then too;
- `place` is answered with `layout` and the bot's text in hexadecimal, as that may have lines;
- `play` is followed by a pickled (seed, games, placer). The host referees those games itself, and
  answers each with its number and its cells' indices in hexadecimal;
- a fault is answered with `!` and its kind, detail and hint between tabs, and ends the process.
"""

import faulthandler
import functools
import mmap
import os
import pickle
import resource
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import simcli
from simcli.base.errors import InputError
from simcli.game.notation import parse_shot
from simcli.game.referee import off_the_board
from simcli.game.sea import Sea, sea_for
from simcli.players.bots import position
from simcli.players.bots.loader import load_bot
from simcli.players.bots.python import OWN_PROCESS, PythonBot
from simcli.players.bots.refereeing import TRAIL_BYTES, Trail, referee_game
from simcli.players.faults import BotFault, as_fault


def _as_crash(error: BaseException) -> BotFault:
    """Prints the bot's part of the traceback to its log."""
    import sysconfig
    import traceback

    from simcli.players.bots import hints

    report = traceback.TracebackException.from_exception(error)
    ours = str(Path(simcli.__file__).parent), "<frozen importlib"
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    print(*report.format(), sep="", end="", file=sys.__stderr__, flush=True)
    what = f"called sys.exit({error.code!r})" if isinstance(error, SystemExit) else None
    what = what or f"raised {type(error).__name__}: {report}".rstrip(": ")
    libraries = tuple(map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
    # The first frame is the bot's, even if that is installed among the libraries.
    own = [
        frame
        for frame in report.stack
        if frame.filename == report.stack[0].filename
        or not frame.filename.startswith((*libraries, "<"))
    ]
    if own and not isinstance(error, SyntaxError):
        what += f" ({Path(own[-1].filename).name}, line {own[-1].lineno})"
    return BotFault("crash", what, hints.for_file_beside(what, (frame.filename for frame in own)))


def _chosen_name(bot: PythonBot, sea: Sea) -> str:
    cell = bot.choose()
    try:
        return sea.names[sea.indices[cell]]
    except (KeyError, TypeError):
        raise as_fault(off_the_board(cell, sea.rules)) from None


_shot = functools.cache(lambda line: parse_shot(line.decode()))


def _answers(requests: BinaryIO, trail: Trail) -> Iterator[object]:
    source, rules = pickle.load(requests)
    sea, sys.argv, position.own_work = sea_for(rules), [source.target], trail.own_work
    try:
        bot = PythonBot(load_bot(source), sea)
    except InputError as error:
        raise BotFault("crash", str(error)) from None
    yield " ".join(["ready", *bot.abilities])
    for line in requests:
        match line.split():
            case [b"shoot"]:
                yield _chosen_name(bot, sea)
            case [b"incoming", *_]:
                bot.incoming(_shot(line[len("incoming ") :]))
            case [b"game", _, _, _, _, seed, *_]:
                bot.begin(int(seed))
            case [b"place"]:
                yield f"layout {bot.hide().encode(errors='replace').hex()}"
            case [b"result", outcome, *ships]:
                bot.end_duel(outcome == b"won", b" ".join(ships).decode())
            case [b"series", _]:
                pass
            case [b"over"]:
                bot.finish()
                yield "ready"
            case [b"play"]:
                run_seed, games, placer = pickle.load(requests)
                for game in games:
                    with trail.own_work():
                        layout = sea.deal(run_seed, game, placer)
                    yield f"{game} {referee_game(bot, sea, layout, run_seed, game, trail).hex()}"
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
        if os.getpid() != OWN_PROCESS:
            raise
        fault = error if isinstance(error, BotFault) else _as_crash(error)
        answers.write(f"!{fault.kind}\t{fault.detail}\t{fault.hint}\n".encode())


if __name__ == "__main__":
    main()
