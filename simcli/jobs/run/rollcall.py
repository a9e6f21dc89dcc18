"""Starts each player once before any game, so that all who cannot are named together."""

import dataclasses
import logging
from collections.abc import Iterable
from concurrent.futures import Future, wait

from simcli.base.errors import ListedErrors
from simcli.players.factory import why_not_start
from simcli.players.spec import Spec
from simcli.runfolder.checkpoint import Progress
from simcli.settings.config import BaseConfig
from simcli.stats.forfeits import Forfeit
from simcli.workers.pool import WorkerLost, Workers

_TRIES = 4  # when its worker dies, which need not be the bot's doing
_LOOK_SECONDS = 0.5

_log = logging.getLogger(__name__)


def absentees(specs: Iterable[Spec], config: BaseConfig, workers: Workers) -> dict[str, str]:
    """Why each cannot start, by its name."""

    def call(spec: Spec) -> Future[str | None]:
        return workers.submit(why_not_start, spec, config.first_rules, config.limits)

    def answer(future: Future[str | None], spec: Spec, tries: int) -> str | None:
        while wait([future], _LOOK_SECONDS).not_done:
            workers.count()  # raises if no answer can come
        try:
            return future.result()
        except WorkerLost:
            return answer(call(spec), spec, tries - 1) if tries > 1 else "it keeps killing workers"

    calls = {spec: call(spec) for spec in dict.fromkeys(specs)}
    return {spec.name: why for spec in calls if (why := answer(calls[spec], spec, _TRIES))}


def call_roll(config: BaseConfig, progress: Progress, workers: Workers) -> Progress:
    """Raises if a bot cannot start, unless the run is to keep going: then the bot forfeits."""
    first = dict(progress.forfeits.first)
    seats = enumerate(spec for lane in config.lanes for spec in lane)
    playing = {seat: spec for seat, spec in seats if seat not in first}
    absent = absentees(playing.values(), config, workers)
    # A bot that has played must not forfeit the rest because the run was stopped.
    begun = progress.tally.units or progress.leads
    if absent and (begun or not config.keep_going):
        rest = "the run needs them to go on" if begun else "--keep-going plays the rest"
        raise ListedErrors(
            f"these bots cannot start; `battlesim check` says more; {rest}:",
            [f"{name}: {reason}" for name, reason in absent.items()],
        )
    for name, reason in absent.items():
        _log.warning("%s cannot start, and forfeits: %s", name, reason)
        gone = (seat for seat, spec in playing.items() if spec.name == name)
        first |= dict.fromkeys(gone, Forfeit(0, f"could not start: {reason}"))
    return dataclasses.replace(
        progress, forfeits=dataclasses.replace(progress.forfeits, first=first)
    )
