"""Advises a person through a real game: proposes shots, takes the answers, and can undo."""

import contextlib
import dataclasses
import re
import sys
from collections.abc import Callable
from typing import NamedTuple

from simcli.base import values
from simcli.base.errors import InputError
from simcli.base.words import counted
from simcli.game.alphabet import has_cyrillic
from simcli.game.firing import parse_shots
from simcli.game.log import names_for
from simcli.game.notation import LETTER, Cell, parse_shot, words_in
from simcli.game.vocabulary import AND, ANSWERS, HIT, NO_HIT, SUNK
from simcli.jobs.solve.advice import Advice, advise
from simcli.settings.solve import Request
from simcli.views.terminal.advice import show_advice

_ANSWERS = {
    "reveal": "miss, hit or sunk (with the ship's ends if asked, as in 'sunk D4-D5')",
    "length": "miss, hit or sunk (with the ship's length, as in 'sunk 3')",
    "silent": "miss or hit",
    "named": "miss, hit or sunk (with the ship's length or name, as in 'hit 3' or 'hit Cruiser')",
}
_TIGHT = rf"\b{LETTER}\d+"  # a cell
_WORD = rf"(?<!\w['’])\b(?:{'|'.join(ANSWERS)})\b"
_SAID = rf"(?!{LETTER}\W*\d+\W+{_WORD}){_WORD}"  # `h 3 miss` is a miss at H3

_SALVO_HELP = (
    "\nGive a salvo's answers in its order, one a line or several at once: 'miss, hit, miss'."
    "\nWhen a salvo has another size, as after the loss of a ship, say 'shots 4'."
)


class _Turn(NamedTuple):
    """As far as it is answered."""

    request: Request  # with the shots so far
    advice: Advice | None = None  # None until it is worked out
    due: tuple[Cell, ...] = ()

    def then(self, reply: str) -> "_Turn":
        """A shot elsewhere takes the place of the first that is due."""
        log, aimed = self.request.log, next(iter(self.due), None)
        shot = parse_shot(reply, aimed=aimed, names=names_for(log.rules, reply))
        request = dataclasses.replace(self.request, log=log.then(shot))
        spent = shot.cell if shot.cell in self.due else aimed
        due = tuple(cell for cell in self.due if cell != spent)
        return (
            _Turn(request, self.advice, due) if due and not request.log.finished else _Turn(request)
        )


def _help(request: Request) -> str:
    return (
        f"Answer {_ANSWERS[request.log.rules.sunk]}.\n"
        "If you fired elsewhere, name the cell: 'B7 miss'. Also: undo, log, help, quit."
    ) + _SALVO_HELP * bool(request.shots)


def _prompt(turn: _Turn) -> str:
    if not turn.advice or not turn.due:
        return "undo or quit> "
    begun = len(turn.due) < len(turn.advice.cells)
    return f"{'Answer for' if begun else 'Fire at'} {' '.join(map(str, turn.due))}> "


def _run_together(clause: str) -> list[str]:
    """Answers with no comma between. A cell could go with either neighbour, so all go one way."""
    if len(re.findall(_SAID, clause)) < 2:
        return [clause]
    cell_first = re.match(rf"\W*{_TIGHT}", clause)
    starts = rf"(?<![-\w])(?={_TIGHT}\W+{_SAID})" if cell_first else rf"(?={_SAID})"
    parts = [part for part in re.split(starts, clause) if re.search(r"\w", part)]
    with_cell = {bool(re.search(_TIGHT, part)) for part in parts if " sunk " not in f" {part} "}
    if len(with_cell) > 1 or not all(len(re.findall(_SAID, part)) == 1 for part in parts):
        raise InputError("put commas between the answers, as in 'miss, B7 hit, miss'")
    return parts


def _answers(reply: str) -> list[str]:
    """Each has one answer's word. In a salvo, a bare `hit, sunk` is two."""
    reply = re.sub(rf"\b{HIT}\W+(?:{AND}|&)\W+{SUNK}", "sunk", reply)
    clauses = [""]
    for piece in re.split("[,;]", re.sub(NO_HIT, "miss", reply)):
        if re.search(_SAID, piece) and re.search(_SAID, clauses[-1]):
            clauses.append(piece)
        else:
            clauses[-1] += f" {piece}"
    return [answer.strip() for clause in clauses for answer in _run_together(clause)]


def _answered(turn: _Turn, reply: str) -> list[_Turn]:
    """The turn after each of the reply's answers. Raises unless all of them can be so."""
    answers, turns = _answers(reply) if len(turn.due) > 1 else [reply], [turn]
    if len(answers) > max(len(turn.due), 1):
        raise InputError(f"that is {len(answers)} answers, and {len(turn.due)} are due")
    for answer in answers:
        turns.append(turns[-1].then(answer))
        if turns[-1].request.log.finished:
            break
    log, names = turns[-1].request.log, names_for(turn.request.log.rules, reply)
    # The board on the screen has other letters, and a name may mean another length.
    if answers[1:] or has_cyrillic(reply) or (names and names.keys() & words_in(reply)):
        print(f"Recorded '{', '.join(map(str, log.shots[len(turn.request.log.shots) :]))}'.")
    return turns[1:]


def _resized(turn: _Turn, shots: str) -> _Turn:
    if turn.advice and len(turn.due) < len(turn.advice.cells):
        raise InputError("part of this salvo is answered; finish it or undo it first")
    return _Turn(dataclasses.replace(turn.request, shots=parse_shots(shots.strip())))


def _ask(turns: list[_Turn]) -> bool:
    """Takes one reply, and brings the turns up to date. False when the person leaves."""
    request, log = turns[-1].request, turns[-1].request.log
    try:
        typed = input(_prompt(turns[-1]))
    except EOFError:
        return False
    try:
        match values.folded(typed.lstrip("\ufeff").partition("#")[0]):
            case "":
                pass
            case "quit" | "q" | "exit":
                return False
            case "help" | "?":
                print(_help(request))
            case "log":
                print(log, end="")
            case "undo" | "u" if not log.shots:
                print("There is no shot to undo.")
            case "undo" | "u":
                print(f"Took back '{log.shots[-1]}'.")
                turns.pop()
                earlier = dataclasses.replace(request, log=log.first(len(log.shots) - 1))
                turns[:] = turns or [_Turn(earlier)]
            case reply if reply.startswith("shots"):
                turns[-1] = _resized(turns[-1], reply.removeprefix("shots"))
            case reply:
                turns += _answered(turns[-1], reply)
    except InputError as error:
        print(f"Not recorded: {error}")
    return True


def converse(request: Request, on_advice: Callable[[Advice], None]) -> None:
    """However it ends, the log is printed, so that the game can be taken up again."""
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` line editing)
    turns, shown = [_Turn(request)], None  # one turn for each shot that this dialogue can undo
    print(_help(request))
    try:
        while True:
            if not (advice := turns[-1].advice):
                advice = advise(turns[-1].request)
                turns[-1] = _Turn(turns[-1].request, advice, tuple(advice.cells))
            if advice is not shown:
                print()
                show_advice(shown := advice, "table")
                on_advice(advice)
            if not _ask(turns):
                return
    finally:
        if (log := turns[-1].request.log).shots:
            state = "Finished in" if log.finished else "To go on later, save this log of"
            print(f"\n# {state} {counted(len(log.shots), 'shot')}.\n{log}", end="")
