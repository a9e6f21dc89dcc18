"""The process that a Python bot lives in, once the nursery has forked it.

It reads a pickled (source, rules), answers `ready`, and then speaks the bot protocol, but that:

- `over` is answered with `ready`, since the bot's code runs then too;
- `place` is answered with `layout` and the bot's text in hexadecimal, as that may have lines;
- `play` is followed by a pickled (seed, games, placer). The host referees those games itself, and
  answers each with its number and its cells' indices in hexadecimal;
- at any time, `@` and a file's signature and its path in hexadecimal tell that the bot opens it;
- a fault is answered with `!` and its kind, detail and hint between tabs, and ends the process.
"""

import faulthandler
import functools
import mmap
import os
import pickle
import re
import resource
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, cast

import simcli
from simcli.base.errors import InputError
from simcli.game.notation import Answer, Cell, Placement, Shot
from simcli.game.placer import Placer
from simcli.game.referee import IllegalShot, check_salvo, illegal_shot
from simcli.game.sea import Sea, sea_for
from simcli.players.bots import nursery
from simcli.players.bots.refereeing import TRAIL_BYTES, Trail, referee_game
from simcli.players.bots.source import WRITTEN, signature
from simcli.players.faults import BotFault, as_fault
from simcli.pybot import position, python
from simcli.pybot.loader import load_bot
from simcli.pybot.python import PythonBot

# The audit events that open a file, each with the place of its path among the arguments.
_FILE_EVENTS = {"open": 0, "import": 1, "os.rename": 1, "ctypes.dlopen": 0, "sqlite3.connect": 0}
_PATHS = (str, bytes, os.PathLike)
_SALVO_HINT = (
    "in a salvo, shoot is asked for each cell before any is answered: read position.pending, or "
    "define shoot_salvo"
)


def _as_fault(error: BaseException) -> BotFault:
    """Turns an error into a fault. For a crash, prints the bot's traceback to its log."""
    if isinstance(error, BotFault | IllegalShot):
        return as_fault(error)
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


def _cell(name: str) -> Cell:
    return Cell(ord(name[0]) - ord("A"), int(name[1:]) - 1)


@functools.cache
def _shot(line: bytes) -> Shot:
    """As battlesim writes it. The parser of all forms takes longer than the shot."""
    name, answer, *told = line.decode().replace("-", " ").split()
    if len(told) == 1 and told[0].isdigit():
        return Shot(_cell(name), cast(Answer, answer), int(told[0]))
    ship = Placement(*map(_cell, told)) if told else None
    return Shot(_cell(name), cast(Answer, answer), len(ship.cells) if ship else None, ship)


def _solo_games(
    bot: PythonBot, sea: Sea, trail: Trail, seed: int, games: range, placer: Placer
) -> Iterator[bytes]:
    for game in games:
        with trail.own_work():
            layout = sea.deal(seed, game, placer)
        yield f"{game} {referee_game(bot, sea, layout, seed, game, trail).hex()}\n".encode()


def _salvo(bot: PythonBot, sea: Sea, count: int) -> bytes:
    """It is checked here, since not every wrong one could be written as a line."""

    def check(cell: Cell) -> None:
        if not bot.is_unshot(cell):
            raise illegal_shot(sea, cell)

    try:
        check_salvo(cells := bot.choose_salvo(count), count, check)
    except Exception as error:
        if python.is_forked() or count == 1 or "salvo" in bot.abilities:
            raise
        fault = _as_fault(error)
        raise BotFault(fault.kind, fault.detail, fault.hint or _SALVO_HINT) from None
    return f"{sea.cells_text([sea.indices[cell] for cell in cells])}\n".encode()


def _other_request(bot: PythonBot, sea: Sea, words: list[str]) -> Iterator[bytes]:
    match words:
        case ["shoot", count]:
            yield _salvo(bot, sea, int(count))
        case ["game", _, _, _, _, seed, *_]:
            bot.begin(int(seed))
        case ["place"]:
            yield f"layout {bot.hide().encode(errors='replace').hex()}\n".encode()
        case ["result", outcome, *ships]:
            bot.end_duel(outcome == "won", " ".join(ships))
        case ["over"]:
            bot.finish()
            yield b"ready\n"


def _watch_files(answers: BinaryIO) -> None:
    """From now on, tells of each file that the bot opens through Python."""
    ours, told = (str(Path(os.__file__).parent), str(Path(simcli.__file__).parent)), set[object]()

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _FILE_EVENTS and isinstance(file := arguments[_FILE_EVENTS[event]], _PATHS):
            writes = event == "os.rename" or (event == "open" and arguments[2] & os.O_ACCMODE)
            path = os.path.join(os.getcwd(), os.fsdecode(file))
            if "__pycache__" in path:
                is_compiled = path.endswith(".pyc") and not writes
                path = re.sub(r"__pycache__/([^./]+)[^/]*$", r"\1.py", path) * is_compiled
            if path and not path.startswith(ours) and (key := (path, bool(writes))) not in told:
                told.add(key)
                state = WRITTEN if writes else signature(path)
                answers.write(f"@{state} {os.fsencode(path).hex()}\n".encode())

    sys.addaudithook(watch)


def _answers(requests: BinaryIO, answers: BinaryIO, trail: Trail) -> Iterator[bytes]:
    source, rules = pickle.load(requests)
    if source.copy:
        os.chdir(f"{source.copy.root}{source.copy.directory}")
        _watch_files(answers)
    sea, sys.argv, position.own_work = sea_for(rules), [source.target], trail.own_work
    try:
        bot = PythonBot(load_bot(source), sea, trail)
    except InputError as error:
        raise BotFault("crash", str(error)) from None
    yield f"ready {' '.join(bot.abilities)}\n".encode()
    replies = {cell: f"{cell}\n".encode() for cell in sea.cells}
    # What each line of shots has meant, as nearly all have come before.
    own, incoming = dict[bytes, Shot](), dict[bytes, Shot]()
    for line in requests:
        if line == b"shoot\n":
            cell = bot.choose()
            try:
                reply = replies[cell]
            except (KeyError, TypeError):
                raise illegal_shot(sea, cell) from None
            yield reply
        elif line in own:
            bot.record(own[line])
        elif line in incoming:
            bot.incoming(incoming[line])
        elif line == b"quit\n":
            return
        elif line.startswith(b"incoming "):
            bot.incoming(incoming.setdefault(line, _shot(line.partition(b" ")[2])))
        elif line[:1].isupper():
            bot.record(own.setdefault(line, _shot(line)))
        elif line == b"play\n":
            yield from _solo_games(bot, sea, trail, *pickle.load(requests))
        else:
            yield from _other_request(bot, sea, line.decode().split())


def main() -> None:
    shared = nursery.serve()
    python.claim_process()
    # The bot gets no input, and all that it prints joins its standard error.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a fault leaves its traceback, and no file
    try:
        for answer in _answers(requests, answers, Trail(mmap.mmap(shared, TRAIL_BYTES))):
            answers.write(answer)
    except BaseException as error:
        if python.is_forked():
            raise
        fault = _as_fault(error)
        answers.write(f"!{fault.kind}\t{fault.detail}\t{fault.hint}\n".encode())


if __name__ == "__main__":
    main()
