"""What `check` finds of one bot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from simcli.players.faults import FaultKind

Status = Literal["ok", "cannot_start", "faults", "unrepeatable"]

_EVIDENCE_LINES = 12
# The host's own part of a dump of the stack.
_NOT_THE_BOTS = re.compile(
    r'simcli/(players|game)/|File "<frozen|^Extension modules|^(Current t|T)hread 0x|error: Aborted'
)


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str
    advice: str = ""
    evidence: Sequence[str] = ()


class Found(Exception):
    def __init__(self, verdict: Verdict, kind: FaultKind = "ok") -> None:
        self.verdict, self.kind = verdict, kind


def last_words(printed: bytes) -> list[str]:
    lines = printed.decode(errors="replace").splitlines()
    return [line for line in lines if line and not _NOT_THE_BOTS.search(line)][-_EVIDENCE_LINES:]
