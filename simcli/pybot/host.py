"""The process that a Python bot lives in, once the fork server has started it.

It loads the bot, answers `ready`, and then speaks the bot protocol, with these differences:

- `over` is answered with `ready`, since the bot's code runs then too.
- `place` is answered with `layout` and the bot's text in hexadecimal, as that may have lines.
- At any time, `@`, a file's signature and its path in hexadecimal tell that the bot opens it.
- `games` and a seed for each begin a batch of solo games. `batch` is answered with `cells` and, in
  hexadecimal, a cell's index for each game in play. It follows a line `hits`, on which each answer
  but a miss comes after its game's place among those in play, all between commas, and a line `won`
  with the place of each that has ended.
- A fault is answered with `!` and its kind, detail and hint between tabs, and ends the process.

The bot can change anything in this process, so battlesim trusts nothing that comes from here.
"""

import atexit
import contextlib
import faulthandler
import functools
import inspect
import itertools
import os
import pickle
import re
import site
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import simcli
from simcli import engine
from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.notation import Answer, Cell, Placement, Shot
from simcli.game.referee import IllegalShot, check_salvo, illegal_shot
from simcli.game.rules import SUNK, TOUCHING, Rules
from simcli.game.sea import Sea, sea_for
from simcli.players.bots import pycode
from simcli.players.bots.source import HOSTED, WRITTEN, PythonSource, signature
from simcli.players.faults import HOOKS, BotFault, as_fault
from simcli.pybot import position
from simcli.pybot.loader import load_bot, run_script
from simcli.pybot.position import History, LayoutText, Position
from simcli.pybot.strategy import (
    Draw,
    Result,
    Strategy,
    batch_chosen,
    cell_chosen,
    cells_chosen,
    has_outdated_batch,
)
from simcli.system import child, portable

if TYPE_CHECKING:
    from simcli.engine import binding

_ABILITIES = {
    "place": ["place_fleet"],
    "watch": ["on_incoming", "end_duel"],
    "salvo": ["shoot_salvo"],
    "batch": ["shoot_batch"],
}
# A request ends with a line that is answered, or with `quit`.
_ENDINGS = (b"shoot\n", b"place\n", b"over\n", b"batch\n", b"quit\n")
_SALVO = re.compile(rb"shoot \d+\n\Z")
_LONGEST_LAYOUT = 5000  # characters

# Reads 1 in the bot's own process and 0 in any fork of it, in far less time than `getpid` takes.
_is_original = portable.wiped_on_fork()

# The audit events that open a file, each with the place of its path among the arguments.
_FILE_EVENTS = {"open": 0, "import": 1, "os.rename": 1, "ctypes.dlopen": 0, "sqlite3.connect": 0}
_MOST_MISSING = 1000  # so that they leave room among the noted files for those that it reads
_WRITING = os.O_WRONLY | os.O_RDWR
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
    return BotFault("memory" if isinstance(error, MemoryError) else "crash", what)


def _cell(name: str) -> Cell:
    return Cell(ord(name[0]) - ord("A"), int(name[1:]) - 1)


@functools.cache
def _shot(line: str) -> Shot:
    """Reads a shot as battlesim writes it. The parser of all forms takes longer than the shot."""
    name, answer, *told = line.removeprefix("incoming").replace("-", " ").split()
    if len(told) == 1 and told[0].isdigit():
        return Shot(_cell(name), cast(Answer, answer), int(told[0]))
    ship = Placement(*map(_cell, told)) if told else None
    return Shot(_cell(name), cast(Answer, answer), len(ship.cells) if ship else None, ship)


def _end_if_forked() -> None:
    """Ends a copy that the bot has made with `fork`, which must not go on to play or to answer."""
    if not _is_original[0]:
        os._exit(0)


class Host:
    """Calls a Strategy's methods as the requests ask."""

    def __init__(self, strategy: Strategy, sea: Sea, wire: "binding.Wire") -> None:
        _end_if_forked()
        self._strategy, self._sea, self._wire = strategy, sea, wire
        self._abilities = [word for word, names in _ABILITIES.items() if any(map(self._has, names))]
        self._replies = {cell: f"{cell}\n".encode() for cell in sea.cells}
        self._history, self._batch, self._fired = History(sea, 0), list[History](), b""

    def _has(self, method: str) -> bool:
        if method == "shoot_batch" and has_outdated_batch(self._strategy):
            return False
        own = getattr(self._strategy, method)
        return getattr(own, "__func__", own) is not getattr(Strategy, method)

    def serve(self, requests: int) -> None:
        """Answers the requests that come on this descriptor, until `quit` or their end."""
        reply = f"ready {' '.join(self._abilities)}\n".encode()
        answer, shoot = self._wire.answer, self._shoot
        usual: dict[bytes, Shot] = {}  # nearly every request is an answer and then `shoot`
        while reply:
            if shot := usual.get(request := answer(reply)):
                self._history.record(shot)
                reply = shoot()
                continue
            while not request.endswith(_ENDINGS) and not _SALVO.search(request):
                request += os.read(requests, 1 << 16) or b"\nquit\n"
            *told, asked = request.decode().splitlines()
            for line in filter(None, told):
                self._hear(line)
            if asked == "shoot" and len(told) == 1 and told[0][:1].isupper():
                usual[request] = _shot(told[0])
            reply = shoot() if asked == "shoot" else self._reply(*asked.split())

    def _hear(self, line: str) -> None:
        if line[:1].isupper():
            return self._history.record(_shot(line))
        if line.startswith("incoming"):
            return self._call("on_incoming", _shot(line))
        if line.startswith("hits"):
            _, *told = line.split(",")
            hits = dict(zip(map(int, told[::2]), map(_shot, told[1::2]), strict=True))
            return History.record_each(self._batch, self._fired, hits)
        match line.split():
            case ["games", *seeds]:
                self._batch = [History(self._sea, int(seed)) for seed in seeds]
                for history in self._batch:
                    self._call("start_game", Position(history))
            case ["won", place]:
                self._call("end_game", Position(self._batch.pop(int(place))))
            case ["game", _, _, _, _, seed, *_]:
                self._history = History(self._sea, int(seed))
                self._call("start_game", Position(self._history))
            case ["result", outcome, *ships]:
                layout = LayoutText(" ".join(ships)) if ships else None
                kind = Draw if outcome == "drawn" else Result
                self._call("end_duel", kind(outcome == "won", layout))

    def _shoot_batch(self) -> bytes:
        if not (positions := list(map(Position, self._batch))):
            return b"ready\n"
        cells = batch_chosen(self._strategy.shoot_batch(positions), len(self._batch))
        _end_if_forked()
        try:
            self._fired = bytes(map(self._sea.indices.__getitem__, cells))
        except (KeyError, TypeError):  # the slower way says which is wrong
            self._fired = bytes(self._sea.indices[self._on_board(cell)] for cell in cells)
        return f"cells {self._fired.hex()}\n".encode()

    def _reply(self, word: str, *details: str) -> bytes:
        if word == "batch":
            return self._shoot_batch()
        if word == "over":
            self._call("end_game", Position(self._history))
            return b"ready\n"
        if word == "place":
            return f"layout {self._place().encode(errors='replace').hex()}\n".encode()
        return self._salvo(int(details[0])) if word == "shoot" else b""

    def _call(self, hook: str, argument: object) -> None:
        """Calls a hook, and shares its name meanwhile so that a timeout can name it."""
        self._wire.hook = HOOKS.index(hook)
        getattr(self._strategy, hook)(argument)
        _end_if_forked()
        self._wire.hook = 0

    def _shoot(self) -> bytes:
        choice: object = self._strategy.shoot(Position(self._history))
        if not _is_original[0]:
            _end_if_forked()
        return self._reply_for(choice if isinstance(choice, Cell) else cell_chosen(choice))

    def _reply_for(self, cell: Cell) -> bytes:
        try:
            return self._replies[cell]
        except (KeyError, TypeError):
            return self._replies[self._on_board(cell)]

    def _on_board(self, cell: Cell) -> Cell:
        with contextlib.suppress(TypeError):  # a bot's Cell may hold anything
            if (cell := cell_chosen(cell)) in self._replies:
                return cell
        raise illegal_shot(self._sea, cell)

    def _salvo(self, count: int) -> bytes:
        """Checks the salvo here, since not every wrong one could be written as a line."""

        def check(cell: Cell) -> None:
            with contextlib.suppress(TypeError):
                if cell in self._history.unshot():
                    return
            raise illegal_shot(self._sea, cell)

        try:
            cells = cells_chosen(self._strategy.shoot_salvo(Position(self._history), count))
            _end_if_forked()
            check_salvo(cells, count, check)
        except Exception as error:
            if not _is_original[0] or count == 1 or "salvo" in self._abilities:
                raise
            fault = _as_fault(error)
            raise BotFault(fault.kind, fault.detail, fault.hint or _SALVO_HINT) from None
        return b"".join(map(self._reply_for, cells)).replace(b"\n", b" ") + b"\n"

    def _place(self) -> str:
        layout: object = self._strategy.place_fleet(Position(self._history))
        _end_if_forked()
        if isinstance(layout, list | tuple) and all(isinstance(ship, str) for ship in layout):
            layout = "\n".join(layout)
        if not isinstance(layout, str) or len(layout) > _LONGEST_LAYOUT:
            raise BotFault(
                "illegal",
                f"place_fleet returned {values.shown(layout)}, not a layout's text such as "
                "'A1-A5 C3-F3 H1-J1 B8-B10 J9-J10'",
            )
        return layout


def _watch_files(tell: Callable[[str], None]) -> None:
    """From now on, tells of each file that the bot opens through Python, except libraries."""
    packages = (folder for folder in site.getsitepackages() if folder.endswith("-packages"))
    libraries = os.path.dirname(os.__file__), os.path.dirname(simcli.__file__), *packages
    installed, told = tuple(folder + os.sep for folder in libraries), set[object]()

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _FILE_EVENTS and isinstance(file := arguments[_FILE_EVENTS[event]], _PATHS):
            writes = event == "os.rename" or (event == "open" and bool(arguments[2] & _WRITING))
            path = os.path.join(os.getcwd(), os.fsdecode(file))
            if "__pycache__" in path:
                is_compiled = path.endswith(".pyc") and not writes
                path = re.sub(r"__pycache__[\\/]([^.\\/]+)[^\\/]*$", r"\1.py", path) * is_compiled
            if path and not path.startswith(installed) and (path, writes) not in told:
                told.add((path, writes))
                state = WRITTEN if writes else signature(path)
                tell(f"@{state} {os.fsencode(path).hex()}")

    sys.addaudithook(watch)


def _audit_missing_files() -> None:
    """Counts a test for a missing file as opening it, since the sandbox may be hiding it."""
    missing = set[object]()

    @functools.wraps(stat := os.stat)
    def audited(path: Any, **options: Any) -> os.stat_result:
        try:
            return stat(path, **options)
        except FileNotFoundError:
            if options.get("dir_fd") is None and len(missing) < _MOST_MISSING:
                missing.add(os.fspath(path))
                sys.audit("open", path, "r", os.O_RDONLY)
            raise

    for supported in os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks:
        if stat in supported:
            supported.add(audited)
    os.stat = audited


def _run_script(source: PythonSource) -> None:
    try:
        run_script(source)
    except Exception as error:
        _as_fault(error)
        sys.exit(1)


def main() -> None:
    # The first of each of these calls is slow, so the server makes it once for all its forks.
    for touching, sunk in itertools.product(TOUCHING, SUNK):
        sea_for(Rules(touching=touching, sunk=sunk))
    inspect.signature(Strategy)
    pycode.is_script(b"")
    payload, [shared] = child.serve()
    source, rules = pickle.loads(payload)
    _is_original[0], sys.argv = 1, [source.target]
    HOSTED.update(filter(None, [source.own_name]))
    if source.speaks_protocol:
        os.close(shared)
        return _run_script(source)
    requests, answers = os.dup(0), os.dup(1)
    wire = engine.common.Wire(answers, requests, shared=shared)
    os.close(shared)
    # The bot gets no input, and all that it prints joins its standard error.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()

    def tell(line: str) -> None:
        os.write(answers, f"{line}\n".encode())
        wire.pipe_used = True

    @contextlib.contextmanager
    def own_work() -> Iterator[None]:
        wire.own_work |= 1
        try:
            yield
        finally:
            wire.own_work += 1

    try:
        sea, position.own_work = sea_for(rules), own_work
        _watch_files(tell)
        if source.copy.confined:
            _audit_missing_files()
        try:
            strategy = load_bot(source)
        except InputError as error:
            raise BotFault("crash", str(error)) from None
        Host(strategy, sea, wire).serve(requests)
        if source.copy.confined:  # it has nothing to save, and Python is slow to shut down
            atexit._run_exitfuncs()
            os._exit(0)
    except BaseException as error:
        if not _is_original[0]:
            raise
        fault = _as_fault(error)
        tell(f"!{fault.kind}\t{fault.detail}\t{fault.hint}")


if __name__ == "__main__":
    main()
