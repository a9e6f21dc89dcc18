"""Reads what a person types in the middle of a real game, where short forms save time."""

import contextlib
import re
from collections.abc import Iterator

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.log import Log
from simcli.game.notation import Cell, Placement, Shot, parse_shot

_SHORT = {"m": "miss", "h": "hit", "s": "sunk"}
_REPLY = re.compile(r"(?P<cell>[a-z]\s*\d+(?=\s*[a-z]))?\s*(?P<answer>[a-z]+)(?P<ship>.*)")


def _sinkings(log: Log, cell: Cell) -> Iterator[Shot]:
    """Every way to announce that a shot at `cell` sank a ship."""
    for length in set(log.rules.fleet):
        if log.rules.sunk == "length":
            yield Shot(cell, "sunk", length)
            continue
        for across, down in ((1, 0), (0, 1)):
            for back in range(length):
                bow = Cell(cell.column - across * back, cell.row - down * back)
                stern = Cell(bow.column + across * (length - 1), bow.row + down * (length - 1))
                yield Shot(cell, "sunk", length, Placement(bow, stern))


def _only_sinking(log: Log, shot: Shot) -> Log:
    possible = set()
    for sinking in _sinkings(log, shot.cell):
        if shot.length in (None, sinking.length):
            with contextlib.suppress(InputError):
                possible.add(log.then(sinking))
    if not possible:
        raise InputError(f"'{shot}' is impossible: no such ship can have its last hit there")
    if len(possible) > 1:
        choices = " or ".join(sorted(f"'{longer.shots[-1]}'" for longer in possible))
        raise InputError(f"which ship? Type {choices}")
    return possible.pop()


def with_reply(log: Log, proposed: Cell | None, typed: str) -> Log:
    """The cell may be left out, and so may a sunk ship that could be no other."""
    reply = _REPLY.fullmatch(values.folded(typed))
    cell = reply and (reply["cell"] or proposed)
    if not reply or not cell or _SHORT.get(reply["answer"], reply["answer"]) not in _SHORT.values():
        raise InputError(
            f"expected miss, hit, sunk, undo or help, got {values.shown(typed.strip())}"
        )
    shot = parse_shot(f"{cell} {_SHORT[reply['answer'][0]]} {reply['ship']}")
    told = {"reveal": shot.ship, "length": shot.length, "silent": True}[log.rules.sunk]
    return _only_sinking(log, shot) if shot.answer == "sunk" and not told else log.then(shot)
