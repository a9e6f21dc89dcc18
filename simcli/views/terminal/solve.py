"""What `battlesim solve` shows, and its dialogue through a real game."""

import contextlib
import dataclasses
import io
import sys
from collections.abc import Callable, Iterator

from simcli.base import values
from simcli.base.errors import InputError
from simcli.base.textio import Row, print_for_programs
from simcli.base.values import counted, percent
from simcli.game.log import limit_words, names_for
from simcli.game.notation import has_cyrillic, split_answers, words_in
from simcli.game.placer import UNIFORM
from simcli.game.sea import sea_for
from simcli.jobs.solve import Advice, SolveRequest, Turn, advise
from simcli.stats.inference import wilson_interval
from simcli.views.terminal import console, show
from simcli.views.terminal.board import HIT, MISS, SUNK, heat_map, heat_table, legend

_CELL_COLUMNS = ("cell", "probability", "answer", "best")

_CLEARING_KEYS = ("clear_chance", "clear_games")
_LIKELIEST_SHOWN = 5


def _document(advice: Advice) -> Row:
    odds = advice.odds
    return {
        "rules": str(odds.log.rules),
        "layouts": odds.layouts,
        "exact": odds.exact,
        "samples": odds.samples,
        **({"prior": advice.prior.name} if advice.prior != UNIFORM else {}),
        "strategy": advice.strategy,
        "best": str(advice.best) if advice.best else None,
        **({"salvo": list(map(str, advice.cells))} if advice.is_salvo else {}),
        **({"shots_left": odds.log.shots_left} if odds.log.rules.shot_limit else {}),
        **(dict(zip(_CLEARING_KEYS, advice.clearing, strict=True)) if advice.clearing else {}),
        "probabilities": odds.grid,
    }


def _cell_rows(advice: Advice) -> Iterator[Row]:
    answers = {shot.cell: shot.answer for shot in advice.odds.log.shots}
    for cell in sea_for(advice.odds.log.rules).cells:
        fields = cell, advice.odds.at(cell), answers.get(cell), int(cell in advice.cells)
        yield dict(zip(_CELL_COLUMNS, fields, strict=True))


def title(advice: Advice) -> str:
    log = advice.odds.log
    return f"Rules {log.rules}, after {counted(len(log.shots), 'shot')}"


def basis(advice: Advice) -> str:
    odds = advice.odds
    weighted = f", weighted by the prior {advice.prior.name}" * (advice.prior != UNIFORM)
    if odds.layouts:
        return f"Exact, over {counted(odds.layouts, 'possible layout')}{weighted}."
    return f"Estimated from {counted(odds.samples or 0, 'sampled layout')}{weighted}."


def best_shot(advice: Advice) -> str:
    if not advice.best:
        return "Every ship is sunk."
    cells = ", ".join(f"{cell} ({percent(advice.odds.at(cell))})" for cell in advice.cells)
    return f"Best {'salvo' if advice.is_salvo else 'shot'}: {cells}, as {advice.strategy} plays."


def limit_lines(advice: Advice) -> Iterator[str]:
    """Yields the chance of sinking the fleet within the shot limit, if there is one."""
    log, (chance, games) = advice.odds.log, advice.clearing or (None, None)
    if chance is None:
        return
    needed, left = sum(log.rules.fleet) - len(log.hits), log.shots_left or 0
    if log.finished:
        yield f"It took {counted(len(log.shots), 'shot')}{limit_words(log)}."
    elif needed > left:
        yield f"The limit is lost, with {counted(left, 'shot')} left for {counted(needed, 'hit')}."
    else:
        low, high = wilson_interval(chance, games or 1)
        figure = f"about {chance:.0%} ({low:.0%} to {high:.0%})" if games else percent(chance)
        how = "as expert plays"
        how += "" if advice.prior == UNIFORM else " and if the fleet is hidden at random"
        yield f"Chance of sinking the fleet in the {counted(left, 'shot')} left: {figure}, {how}."


def show_advice(advice: Advice, output_format: str | None, with_legend: bool = True) -> None:
    if print_for_programs(output_format, _document(advice), _CELL_COLUMNS, _cell_rows(advice)):
        return
    odds = advice.odds
    if output_format == "markdown":
        show([heat_table(title(advice), odds, advice.cells)], output_format)
    else:
        console().print(title(advice), style="bold", markup=False)
        console().print(heat_map(odds, advice.cells), end="\n\n")
    lines = [*[legend(odds.log.rules)] * with_legend, basis(advice)]
    if cells := odds.likeliest[:_LIKELIEST_SHOWN]:
        lines.append("Likeliest: " + ", ".join(f"{c} {percent(odds.at(c))}" for c in cells))
    show([*lines, best_shot(advice), *limit_lines(advice)], output_format)


_ANSWERS = {
    "reveal": "miss, hit or sunk (with the ship's ends if asked, as in 'sunk D4-D5')",
    "length": "miss, hit or sunk (with the ship's length, as in 'sunk 3')",
    "silent": "miss or hit",
    "unnamed": "miss, hit or sunk",
    "named": "miss, hit or sunk (with the ship's length or name, as in 'hit 3' or 'hit Cruiser')",
}

_SALVO_HELP = (
    "\nGive a salvo's answers in its order, one a line or several at once: 'miss, hit, miss'."
    "\nWhen a salvo has another size, as after the loss of a ship, say 'shots 4'."
)


def _help(request: SolveRequest) -> str:
    sunk = request.log.rules.sunk
    hit = f"{HIT}3 a hit on a ship of length 3" if sunk == "named" else f"{HIT} a hit"
    return (
        "On the board, a number is the chance in percent that a ship lies in that cell,\n"
        "a dot means that none can, and a star marks where to fire next.\n"
        f"Of your shots, {MISS} is a miss, {hit}, and {SUNK} sank a ship.\n"
        f"Answer {_ANSWERS[sunk]}.\n"
        "If you fired elsewhere, name the cell: 'B7 miss'. Also: undo, log, help, quit."
    ) + _SALVO_HELP * bool(request.shots)


def _prompt(turn: Turn) -> str:
    if not turn.due:
        return "undo or quit> "
    return f"{'Answer for' if turn.begun else 'Fire at'} {' '.join(map(str, turn.due))}> "


def _answered(turn: Turn, reply: str, said: str) -> list[Turn]:
    """Returns the turn after each of the reply's answers. Raises if any of them is impossible."""
    answers, turns = split_answers(reply) if len(turn.due) > 1 else [reply], [turn]
    if len(answers) > max(len(turn.due), 1):
        raise InputError(f"that is {len(answers)} answers, and {len(turn.due)} are due")
    for answer in answers:
        turns.append(turns[-1].then(answer, said))
        if turns[-1].request.log.finished:
            break
    log, names = turns[-1].request.log, names_for(turn.request.log.rules, reply)
    # Echo what may have been misread: several answers, Cyrillic columns or a ship's name.
    if answers[1:] or has_cyrillic(reply) or (names and names.keys() & words_in(reply)):
        print(f"Recorded '{', '.join(map(str, log.shots[len(turn.request.log.shots) :]))}'.")
    return turns[1:]


def _ask(turns: list[Turn], replies: list[str]) -> bool:
    """Reads one reply, and updates the turns. Returns False when the person leaves."""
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
                turns[:] = turns or [Turn(earlier)]
                if turns[-1].request.shots != request.shots:
                    print(f"That also took back 'shots {request.shots}'.")
            case reply if reply.startswith("shots"):
                turns[-1] = turns[-1].resized(reply.removeprefix("shots"))
            case reply:
                turns += _answered(turns[-1], reply, " ".join(replies))
                replies.append(reply)
    except InputError as error:
        print(f"Not recorded: {error}")
    return True


def run_dialogue(request: SolveRequest, on_advice: Callable[[Advice], None]) -> None:
    """Advises shot by shot. However it ends, it prints the log, so that the game can go on."""
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` line editing)
    elif isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    turns, shown = [Turn(request)], None  # one turn for each shot that this dialogue can undo
    replies = list[str]()
    print(_help(request))
    try:
        while True:
            if not (advice := turns[-1].advice):
                advice = advise(turns[-1].request)
                turns[-1] = Turn(turns[-1].request, advice, tuple(advice.cells))
            if advice is not shown:
                print()
                show_advice(shown := advice, "table", with_legend=False)
                on_advice(advice)
            if not _ask(turns, replies):
                return
    finally:
        if (log := turns[-1].request.log).shots:
            state = "Finished in" if log.finished else "To go on later, save this log of"
            print(f"\n# {state} {counted(len(log.shots), 'shot')}.\n{log}", end="")
