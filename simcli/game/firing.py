"""The firing rules, which shape duels and no solo game. The engine's duel.h enforces them."""

import re

from simcli import engine
from simcli.base import values
from simcli.base.errors import InputError, blaming

Firing = str  # one of FIRING, or SALVO, or "salvo:N"

FIRING = ("single", "again")  # under these a player's shots follow from its own game alone
SALVO = "salvo"  # a shot for each of the shooter's own ships afloat


def parse_firing(value: object) -> Firing:
    typed = values.folded(value) if isinstance(value, str) else ""
    if not (fixed := re.fullmatch(rf"{SALVO}[\s:=]*([\d:=+.-].*)", typed, re.DOTALL)):
        return values.choice(value, (*FIRING, SALVO))
    with blaming("the shots of a salvo"):
        return f"{SALVO}:{parse_shots(fixed[1].lstrip(':='))}"


def parse_shots(value: object) -> int:
    return values.whole(value, 1, engine.MAX_CELLS)


def is_salvo(firing: Firing) -> bool:
    return firing.startswith(SALVO)


def fixed_shots(firing: Firing) -> int | None:
    """None under SALVO."""
    return None if firing == SALVO else int(firing.partition(":")[2] or 1)


def firing_fields(firing: Firing) -> tuple[int, bool]:
    """As the engine takes it."""
    return fixed_shots(firing) or 0, firing == "again"


def refuse_salvo(firing: Firing) -> Firing:
    if is_salvo(firing):
        raise InputError(
            f"{firing} is played in live duels, as with `battlesim contest --firing {firing}`; a "
            f"run plays solo games, under {' or '.join(FIRING)}"
        )
    return firing
