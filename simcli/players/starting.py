"""Starts a player, or says why it cannot start.

A bot may take seconds to load. So one that has passed that check may be left on standby, for the
next block that its worker is given. The worker may be killed first, so it must be a confined bot,
which has nothing to save.
"""

import contextlib
import dataclasses
import re

from simcli.game.rules import Firing, Rules, is_salvo
from simcli.players.factory import open_player
from simcli.players.faults import BotFault, BotLog, Limits
from simcli.players.player import Player
from simcli.players.spec import Spec

_NAMES_ERROR = re.compile(r"^\S*Error\b|^Exception in")

_standby: list[tuple[object, Player, BotLog]] = []  # one at most, with the terms of its start


def start_player(spec: Spec, rules: Rules, limits: Limits, log: BotLog, sharers: int = 0) -> Player:
    """Opens a player, and waits until it is ready."""
    with contextlib.ExitStack() as stack:
        player = stack.enter_context(open_player(spec, rules, limits, log, sharers))
        player.await_ready()
        stack.pop_all()
    return player


def _terms(spec: Spec, rules: Rules, limits: Limits) -> object:
    return spec, spec.source and spec.source.copy, rules, limits


def take_standby(spec: Spec, rules: Rules, limits: Limits) -> tuple[Player | None, BotLog]:
    """Returns this bot and its log if it is on standby, or else a new log. Any other is ended."""
    if spec.source and _standby:
        terms, player, log = _standby.pop()
        if terms == _terms(spec, rules, limits):
            return player, log
        player.close(politely=True)
    return None, BotLog()


def check_command(firing: Firing) -> str:
    """What tells more of why a bot cannot start. Unless asked, `check` lets a bot lack salvos."""
    return "`battlesim check" + f" --firing {firing}" * is_salvo(firing) + "`"


def start_limit(spec: Spec, rules: Rules, limits: Limits) -> Limits:
    """Spares the whole wait for a program that is quick to start but holds its answer back."""
    if spec.speaks_protocol:
        with contextlib.suppress(BotFault), open_player(spec, rules, limits) as probe:
            quick = 4 + int(5 * probe.time_to_ready())  # whole, as a verdict may quote it
            return dataclasses.replace(limits, start=min(limits.start, quick))
    return limits


def _with_last_words(fault: BotFault, log: BotLog) -> BotFault:
    lines = log.tail.decode(errors="replace").strip().split("\n")
    # Node and Java go on printing after they have named the error.
    if words := next((it for it in lines[::-1] if _NAMES_ERROR.search(it)), lines[-1]):
        return BotFault(fault.kind, f"{fault.detail}, after printing: {words}", fault.hint)
    return fault


def why_not_start(
    spec: Spec, rules: Rules, limits: Limits, firing: Firing = "single", standby: bool = False
) -> str | None:
    """None if it starts. `standby` is only for a worker that ends with its command."""
    log = BotLog()
    try:
        quick = start_limit(spec, rules, limits) if spec.submission else limits
        player = start_player(spec, rules, quick, log)
    except BotFault as fault:
        return str(_with_last_words(fault, log) if spec.speaks_protocol else fault)
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(player).check_firing(firing)
        except BotFault as fault:
            return str(fault)
        if standby and spec.confinement == "on":
            _standby.append((_terms(spec, rules, limits), player, log))
            stack.pop_all()
    return None
