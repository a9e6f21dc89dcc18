"""How a bot can fail, and the limits that it plays within."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from simcli.base.values import printable

FaultKind = Literal["ok", "crash", "timeout", "illegal", "protocol", "forfeit"]
FAULT_KINDS: tuple[FaultKind, ...] = get_args(FaultKind)

FAULTS_BEFORE_FORFEIT = 20

MAX_LOG = 1 << 20  # bytes kept of what a bot prints

_MAX_DETAIL = 300


@dataclass(frozen=True)
class Limits:
    """In seconds."""

    move: float = 5.0
    game: float = 60.0
    start: float = 30.0


class Fault(NamedTuple):
    game: int
    shot: int | None  # the one being asked for, from 1; None outside play
    kind: FaultKind
    detail: str


class BotFault(Exception):
    """The detail is one printable line, whatever the bot put in it."""

    def __init__(self, kind: FaultKind, detail: str) -> None:
        line = printable(" ".join(detail[: 10 * _MAX_DETAIL].split()))
        super().__init__(line if len(line) <= _MAX_DETAIL else line[: _MAX_DETAIL - 3] + "...")
        self.kind = kind


def move_timeout(limits: Limits) -> BotFault:
    return BotFault("timeout", f"no shot within {limits.move:g} s (--move-timeout)")


def game_timeout(limits: Limits) -> BotFault:
    return BotFault("timeout", f"the game took over {limits.game:g} s (--game-timeout)")
