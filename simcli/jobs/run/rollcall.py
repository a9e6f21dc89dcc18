"""Starts each player once before any game, so that all who cannot are named together."""

import dataclasses
import logging
from collections.abc import Iterable, Mapping
from functools import partial

from simcli.base.errors import ListedErrors
from simcli.players.factory import check_command, why_not_start
from simcli.players.spec import Spec
from simcli.settings.config import BaseConfig
from simcli.stats.forfeits import Forfeit
from simcli.store.checkpoint import Progress
from simcli.workers.pool import KILLS_WORKERS, Workers

_log = logging.getLogger(__name__)


def absentees(specs: Iterable[Spec], config: BaseConfig, workers: Workers) -> dict[str, str]:
    """Why each cannot start, by its name."""
    terms = config.first_rules, config.limits, config.live_firing
    calls = {spec: partial(why_not_start, spec, *terms) for spec in specs}
    answers: Iterable[str | None] = workers.answers(list(calls.values()), KILLS_WORKERS)
    return {spec.name: why for spec, why in zip(calls, answers, strict=True) if why}


def call_roll(
    config: BaseConfig, progress: Progress, workers: Workers, taken: Mapping[int, int]
) -> Progress:
    """Raises if a bot cannot start, unless the run is to keep going: then the bot forfeits.

    `taken` has the units that are taken over, by lane. A bot with none left to play is not started.
    """
    first = dict(progress.forfeits.first)
    seats = enumerate((lane, spec) for lane, specs in enumerate(config.lanes) for spec in specs)
    playing = {seat: (lane, spec) for seat, (lane, spec) in seats if seat not in first}
    due = (spec for lane, spec in playing.values() if taken.get(lane, 0) < config.units)
    absent = absentees(due, config, workers)
    # A bot that has played must not forfeit the rest because the run was stopped.
    begun = progress.tally.units or progress.leads
    if absent and (begun or not config.keep_going):
        rest = "the run needs them to go on" if begun else "--keep-going plays the rest"
        raise ListedErrors(
            f"these bots cannot start; {check_command(config.live_firing)} says more; {rest}:",
            [f"{name}: {reason}" for name, reason in absent.items()],
        )
    for name, reason in absent.items():
        _log.warning("%s cannot start, and forfeits: %s", name, reason)
        gone = (seat for seat, (_, spec) in playing.items() if spec.name == name)
        first |= dict.fromkeys(gone, Forfeit(0, f"could not start: {reason}"))
    return dataclasses.replace(
        progress, forfeits=dataclasses.replace(progress.forfeits, first=first)
    )
