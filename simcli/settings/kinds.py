"""A run or a contest, from its settings."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from simcli.base.errors import InputError
from simcli.settings.config import BaseConfig
from simcli.settings.contest import CONTEST_PARSERS, playable_contest
from simcli.settings.parsing import PARSERS, Parsers, Setting, parse_settings, playable
from simcli.settings.versus import with_versus


class Kind(NamedTuple):
    parsers: Parsers
    playable: Callable[[Mapping[str, Any]], BaseConfig]


KINDS = {"run": Kind(PARSERS, playable), "contest": Kind(CONTEST_PARSERS, playable_contest)}


def parse_for(kind: str, settings: Iterable[Setting]) -> dict[str, Any]:
    """A config file may hold the keys of either. A contest passes over a preset's games."""
    parsers, own = KINDS[kind].parsers, []
    for setting in settings:
        if setting.key in parsers:
            own.append(setting)
        elif kind == "run":
            raise InputError(f"{setting.source} is for `battlesim contest`, not for a run")
        elif setting.key == "adjust_luck":
            raise InputError(
                f"{setting.source} is for a run; a contest's players hide as they like"
            )
        elif not setting.source.startswith("preset "):
            raise InputError(f"{setting.source} is for a run; a contest takes series and duels")
    return with_versus(parse_settings(own, parsers))
