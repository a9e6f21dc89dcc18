"""What `battlesim check` shows."""

import textwrap

from simcli.base.tables import Row
from simcli.base.values import printable
from simcli.jobs.check.verdict import Verdict
from simcli.views.terminal.table import say

CHECK_COLUMNS = ("strategy", "status", "message", "advice", "evidence")

_LONGEST_LINE = 200


def _evidence(verdict: Verdict) -> str:
    """A bot wrote it, so nothing in it may steer the terminal."""
    lines = (line[:_LONGEST_LINE].expandtabs() for line in verdict.evidence)
    return "\n".join(map(printable, lines))


def check_row(name: str, verdict: Verdict) -> Row:
    fields = name, verdict.status, verdict.message, verdict.advice, _evidence(verdict)
    return dict(zip(CHECK_COLUMNS, fields, strict=True))


def say_verdict(name: str, verdict: Verdict, output_format: str | None) -> None:
    heading = f"{name}: {'ok' if verdict.status == 'ok' else 'FAILED'}. {verdict.message}"
    say(filter(None, [heading, verdict.advice]), output_format)
    if verdict.evidence:
        print(f"\n{textwrap.indent(_evidence(verdict), '    ')}\n")
