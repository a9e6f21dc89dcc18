"""What there is to tell of a bot's game, beyond its score.

Each begins with its unit: the game, or in a contest the series.
"""

from typing import NamedTuple

from simcli.players.faults import BotLog, FaultKind


class Fault(NamedTuple):
    unit: int
    shot: int | None  # the one being asked for, from 1; None outside play
    kind: FaultKind
    detail: str
    duel: int = 0
    side: int = 0


class Moves(NamedTuple):
    unit: int
    layout: str  # that it fired at
    cells: str  # its legal shots in order, between spaces
    duel: int = 0
    side: int = 0


class Printed(NamedTuple):
    """What a bot printed in one life, which began with this unit."""

    unit: int
    name: str
    text: str  # bytes that are no UTF-8 are escaped as surrogates


def printed(log: BotLog, unit: int, name: str) -> list[Printed]:
    return [Printed(unit, name, log.start.decode(errors="surrogateescape"))] if log.start else []
