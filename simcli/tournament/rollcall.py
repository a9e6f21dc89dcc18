"""Starts each bot once before any game, so that all who cannot are named together."""

import logging

from simcli.errors import ListedErrors
from simcli.tournament.config import Config
from simcli.tournament.workers import local_workers

_log = logging.getLogger(__name__)


def absent_bots(config: Config, workers: int) -> dict[str, str]:
    """The bots that cannot start, with their reasons. Raises, unless the run is to keep going."""
    bots = {spec.name: spec.source for spec in config.strategy if spec.source}
    if not bots:
        return {}
    from simcli.bots.session import why_not_start

    rules = config.rules(config.touching[0])
    with local_workers(workers) as executor:
        tries = {
            n: executor.submit(why_not_start, bot, rules, config.limits) for n, bot in bots.items()
        }
        absent = {name: reason for name, tried in tries.items() if (reason := tried.result())}
    if absent and not config.keep_going:
        raise ListedErrors(
            "these bots cannot start; `battlesim check` says more; --keep-going plays the rest:",
            [f"{name}: {reason}" for name, reason in absent.items()],
        )
    for name, reason in absent.items():
        _log.warning("%s cannot start, and forfeits: %s", name, reason)
    return absent
