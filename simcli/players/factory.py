"""The one place that tells the kinds of player apart."""

import contextlib
import dataclasses
from collections.abc import Iterable
from pathlib import Path

from simcli.game.rules import Rules
from simcli.players.bots.source import Submission
from simcli.players.builtin import BuiltInPlayer, kept_player
from simcli.players.faults import BotFault, BotLog, Limits
from simcli.players.player import Player
from simcli.players.spec import Spec


def open_player(
    spec: Spec, rules: Rules, limits: Limits, log: BotLog | None = None, sharers: int = 0
) -> Player:
    """Opens a player. A bot starts at once, from a new copy if it has none, and prints to `log`.

    With `sharers`, a built-in keeps its memo for this thread's next call, as one of so many.
    """
    if not spec.source:
        return kept_player(spec, rules, sharers) if sharers else BuiltInPlayer(spec, rules, 0)
    from simcli.players.bots.copies import Copies
    from simcli.players.bots.hosted import PythonProgram
    from simcli.players.bots.program import Program
    from simcli.players.bots.tree import local_copy

    with contextlib.ExitStack() as stack:
        if not spec.source.copy:
            [spec] = stack.enter_context(Copies([spec], Path.cwd(), limits.trust)).specs
        assert spec.source is not None
        if isinstance(spec.source, Submission):
            raise BotFault("crash", spec.source.problem)
        source = dataclasses.replace(spec.source, copy=local_copy(spec.source))
        kind = Program if source.speaks_protocol else PythonProgram
        player = kind(source, rules, limits, log or BotLog())
        player.cleanup = stack.pop_all()
    return player


def files_opened(specs: Iterable[Spec], logs: Iterable[BotLog]) -> dict[str, dict[str, str]]:
    """Returns the digests of the files that each bot has opened, by its name.

    A submission has one digest for all its files instead.
    """
    pairs = ((spec, log) for spec, log in zip(specs, logs, strict=True) if not spec.submission)
    if not (bots := [(s.name, s.source, log) for s, log in pairs if s.source]):
        return {}
    from simcli.players.bots.opened import opened_files

    return {name: opened_files(source, log.opened) for name, source, log in bots}
