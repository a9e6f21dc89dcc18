"""Starts each bot once before any game, so that all who cannot are named together."""

import dataclasses
import logging
from collections.abc import Mapping
from concurrent.futures import Future, wait

from simcli.base.errors import ListedErrors
from simcli.players.bots.source import Source
from simcli.players.forfeits import Bookmark
from simcli.settings.config import Config
from simcli.workers.pool import WorkerLost, Workers

_TRIES = 4  # when its worker dies, which need not be the bot's doing
_LOOK_SECONDS = 0.5

_log = logging.getLogger(__name__)


def _absent(bots: Mapping[str, Source], config: Config, workers: Workers) -> dict[str, str]:
    from simcli.players.bots.session import why_not_start

    def call(bot: Source) -> Future[str | None]:
        return workers.submit(why_not_start, bot, config.rules(config.touching[0]), config.limits)

    def answer(future: Future[str | None], bot: Source, tries: int) -> str | None:
        while wait([future], _LOOK_SECONDS).not_done:
            workers.count()  # raises if no answer can come
        try:
            return future.result()
        except WorkerLost:
            return answer(call(bot), bot, tries - 1) if tries > 1 else "it keeps killing workers"

    calls = {name: call(bot) for name, bot in bots.items()}
    return {name: why for name, bot in bots.items() if (why := answer(calls[name], bot, _TRIES))}


def call_roll(config: Config, start: Bookmark, workers: Workers) -> Bookmark:
    """Raises if a bot cannot start, unless the run is to keep going: then the bot forfeits."""
    playing = {i: e.spec for i, e in enumerate(config.entries) if i not in start.forfeits}
    bots = {spec.name: spec.source for spec in playing.values() if spec.source}
    absent = _absent(bots, config, workers) if bots else {}
    # A bot that has played must not forfeit the rest because the run was stopped.
    begun = start.games or start.leads
    if absent and (begun or not config.keep_going):
        rest = "the run needs them to go on" if begun else "--keep-going plays the rest"
        raise ListedErrors(
            f"these bots cannot start; `battlesim check` says more; {rest}:",
            [f"{name}: {reason}" for name, reason in absent.items()],
        )
    for name, reason in absent.items():
        _log.warning("%s cannot start, and forfeits: %s", name, reason)
    forfeits = {
        index: f"could not start: {absent[spec.name]}"
        for index, spec in playing.items()
        if spec.name in absent
    }
    return dataclasses.replace(start, forfeits={**start.forfeits, **forfeits})
