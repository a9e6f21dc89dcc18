"""A run or a contest, from its settings."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from simcli.base.errors import InputError
from simcli.settings.config import BaseConfig, Config
from simcli.settings.contest import CONTEST_PARSERS, Contest, contest_of, playable_contest
from simcli.settings.parsing import (
    CONTEST_KEYS,
    PARSERS,
    Parsers,
    Setting,
    parse_settings,
    playable,
    with_versus,
)


class Kind(NamedTuple):
    config: type[BaseConfig]
    parsers: Parsers
    build: Callable[[Mapping[str, Any]], BaseConfig]  # reads no file
    playable: Callable[[Mapping[str, Any]], BaseConfig]
    refusals: Mapping[str, str]  # what is said of each key that only the other kind has


KINDS = {
    "run": Kind(
        Config,
        PARSERS,
        lambda parsed: Config(**parsed),
        playable,
        dict.fromkeys(CONTEST_KEYS, "is for `battlesim contest`, not for a run"),
    ),
    "contest": Kind(
        Contest,
        CONTEST_PARSERS,
        contest_of,
        playable_contest,
        dict.fromkeys(
            PARSERS.keys() - CONTEST_PARSERS, "is for a run; a contest takes series and duels"
        )
        | {"adjust_luck": "is for a run; a contest's players hide as they like"},
    ),
}


def parse_for(kind: str, settings: Iterable[Setting]) -> dict[str, Any]:
    """A config file may hold the keys of either. A contest passes over a preset's games."""
    own, refusals = [], KINDS[kind].refusals
    for setting in settings:
        if setting.key not in refusals:
            own.append(setting)
        elif not (setting.is_preset and setting.key == "games"):
            raise InputError(f"{setting.source} {refusals[setting.key]}")
    return with_versus(parse_settings(own, KINDS[kind].parsers))
