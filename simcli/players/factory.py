"""The one place that tells the kinds of player apart."""

import contextlib
import dataclasses
from collections.abc import Iterable
from pathlib import Path

from simcli.game.rules import Firing, Rules, is_salvo
from simcli.players.bots.source import ProgramSource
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
    from simcli.players.bots.copies import Copies, local_copy
    from simcli.players.bots.program import Program, PythonProgram

    with contextlib.ExitStack() as stack:
        if not spec.source.copy:
            [spec] = stack.enter_context(Copies([spec], Path.cwd(), limits.trust)).specs
        assert spec.source is not None
        source = dataclasses.replace(spec.source, copy=local_copy(spec.source))
        kind = Program if isinstance(source, ProgramSource) else PythonProgram
        player = kind(source, rules, limits, log or BotLog())
        player.cleanup = stack.pop_all()
    return player


def files_opened(specs: Iterable[Spec], logs: Iterable[BotLog]) -> dict[str, dict[str, str]]:
    """Returns the digests of the files that each bot has opened, by its name."""
    pairs = zip(specs, logs, strict=True)
    if not (bots := [(s.name, s.source, log) for s, log in pairs if s.source]):
        return {}
    from simcli.players.bots.copies import opened_files

    return {name: opened_files(source, log.opened) for name, source, log in bots}


def check_command(firing: Firing) -> str:
    """What tells more of why a bot cannot start. Unless asked, `check` lets a bot lack salvos."""
    return "`battlesim check" + f" --firing {firing}" * is_salvo(firing) + "`"


def why_not_start(
    spec: Spec, rules: Rules, limits: Limits, firing: Firing = "single"
) -> str | None:
    """None if it starts."""
    log = BotLog()
    try:
        with open_player(spec, rules, limits, log) as player:
            player.await_ready()
            try:
                player.check_firing(firing)
            except BotFault as fault:
                return str(fault)
    except BotFault as fault:
        last_words = log.tail.decode(errors="replace").strip().rpartition("\n")[2]
        if isinstance(spec.source, ProgramSource) and last_words:
            detail = f"{fault.detail}, after printing: {last_words}"
            return str(BotFault(fault.kind, detail, fault.hint))
        return str(fault)
    return None
