"""The one place that tells the kinds of player apart."""

from simcli.game.rules import Firing, Rules, is_salvo
from simcli.players.bots.source import ProgramSource
from simcli.players.builtin import BuiltInPlayer, kept_player
from simcli.players.faults import BotFault, BotLog, Limits
from simcli.players.player import Player
from simcli.players.spec import Spec


def open_player(
    spec: Spec, rules: Rules, limits: Limits, log: BotLog | None = None, sharers: int = 0
) -> Player:
    """A bot starts at once, and prints to `log`.

    With `sharers`, a built-in keeps its memo for this thread's next call, as one of so many.
    """
    if not spec.source:
        return kept_player(spec, rules, sharers) if sharers else BuiltInPlayer(spec, rules, 0)
    from simcli.players.bots.hosted import Hosted
    from simcli.players.bots.program import Program

    if isinstance(spec.source, ProgramSource):
        return Program(spec.source.words, rules, limits, log or BotLog())
    return Hosted(spec.source, rules, limits, log or BotLog())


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
