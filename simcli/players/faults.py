"""How a bot can fail, and the limits that it plays within."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from simcli.base.values import printable
from simcli.game.referee import IllegalShot

FaultKind = Literal["ok", "crash", "timeout", "illegal", "protocol", "forfeit"]
FAULT_KINDS: tuple[FaultKind, ...] = get_args(FaultKind)

FAULTS_BEFORE_FORFEIT = 20

MAX_LOG = 1 << 20  # bytes kept of what a bot prints

_MAX_DETAIL = 300
_TAIL = 1 << 12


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


class Printed(NamedTuple):
    """What a bot printed in one life, which began with this game."""

    game: int
    name: str
    text: str  # bytes that are no UTF-8 are escaped as surrogates


class BotLog:
    """The start of what a bot printed, and its last words."""

    def __init__(self) -> None:
        self.start, self.tail = bytearray(), b""

    def add(self, data: bytes) -> None:
        # One byte more than the limit shows that something was cut.
        self.start += data[: MAX_LOG + 1 - len(self.start)]
        self.tail = (self.tail + data)[-_TAIL:]

    def as_notes(self, game: int, name: str) -> list[Printed]:
        text = self.start.decode(errors="surrogateescape")
        return [Printed(game, name, text)] if text else []


class BotFault(Exception):
    """The detail is one printable line, whatever the bot put in it."""

    def __init__(self, kind: FaultKind, detail: str) -> None:
        line = printable(" ".join(detail[: 10 * _MAX_DETAIL].split()))
        super().__init__(line if len(line) <= _MAX_DETAIL else line[: _MAX_DETAIL - 3] + "...")
        self.kind = kind


def as_fault(error: BotFault | IllegalShot) -> BotFault:
    return error if isinstance(error, BotFault) else BotFault("illegal", str(error))


def move_timeout(limits: Limits) -> BotFault:
    return BotFault("timeout", f"no shot within {limits.move:g} s (--move-timeout)")


def game_timeout(limits: Limits) -> BotFault:
    return BotFault("timeout", f"the game took over {limits.game:g} s (--game-timeout)")
