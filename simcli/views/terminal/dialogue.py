"""Advises a person through a real game: proposes a shot, takes the answer, and can undo."""

import contextlib
import dataclasses
import sys
from collections.abc import Callable

from simcli.base import values
from simcli.base.errors import InputError
from simcli.base.words import counted
from simcli.game.alphabet import has_cyrillic
from simcli.game.log import Log, names_for
from simcli.game.notation import parse_shot, words_in
from simcli.jobs.solve.advice import Advice, advise
from simcli.settings.solve import Request
from simcli.views.terminal.advice import show_advice

_ANSWERS = {
    "reveal": "miss, hit or sunk (with the ship's ends if asked, as in 'sunk D4-D5')",
    "length": "miss, hit or sunk (with the ship's length, as in 'sunk 3')",
    "silent": "miss or hit",
    "named": "miss, hit or sunk (with the ship's length or name, as in 'hit 3' or 'hit Cruiser')",
}


def _help(log: Log) -> str:
    return (
        f"Answer {_ANSWERS[log.rules.sunk]}.\n"
        "If you fired elsewhere, name the cell: 'B7 miss'. Also: undo, log, help, quit."
    )


def _ask(advice: Advice) -> Log | None:
    """The position after the next reply that changes it, or None when the person leaves."""
    log = advice.odds.log
    while True:
        try:
            typed = input(f"Fire at {advice.best}> " if advice.best else "undo or quit> ")
        except EOFError:
            return None
        match values.folded(typed.lstrip("\ufeff").partition("#")[0]):
            case "":
                pass
            case "quit" | "q" | "exit":
                return None
            case "help" | "?":
                print(_help(log))
            case "log":
                print(log, end="")
            case "undo" | "u" if not log.shots:
                print("There is no shot to undo.")
            case "undo" | "u":
                print(f"Took back '{log.shots[-1]}'.")
                return log.first(len(log.shots) - 1)
            case reply:
                try:
                    names = names_for(log.rules, reply)
                    longer = log.then(parse_shot(reply, aimed=advice.best, names=names))
                except InputError as error:
                    print(f"Not recorded: {error}")
                    continue
                # The board on the screen has other letters, and a name may mean another length.
                if has_cyrillic(reply) or (names and names.keys() & words_in(reply)):
                    print(f"Recorded '{longer.shots[-1]}'.")
                return longer


def converse(request: Request, on_advice: Callable[[Advice], None]) -> None:
    """However it ends, the log is printed, so that the game can be taken up again."""
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` line editing)
    log = request.log
    print(_help(log))
    try:
        while True:
            advice = advise(dataclasses.replace(request, log=log))
            print()
            show_advice(advice, "table")
            on_advice(advice)
            if not (answered := _ask(advice)):
                return
            log = answered
    finally:
        if log.shots:
            state = "Finished in" if log.finished else "To go on later, save this log of"
            print(f"\n# {state} {counted(len(log.shots), 'shot')}.\n{log}", end="")
