"""The lanes of a run or a contest, as work for the schedule."""

from collections.abc import Callable

from simcli.jobs.run.unit import Duels, Games
from simcli.players.luck import trust_for
from simcli.settings.config import BaseConfig, Config
from simcli.settings.contest import Contest
from simcli.workers.records import Work


def _games(config: Config, lane: int, _: range | None) -> Games:
    entry, with_moves = config.entries[lane], not config.no_games_csv
    return Games(
        *(entry, config.seed, config.limits, len(config.entries), with_moves, config.record),
        trust=trust_for(entry.rules) if config.adjust_luck else None,
    )


def _duels(contest: Contest, lane: int, duels: range | None) -> Duels:
    return Duels(contest.only(lane), len(contest.strategy), duels)


_PLAYS: dict[str, Callable[..., Games | Duels]] = {"run": _games, "contest": _duels}


def works_of(config: BaseConfig, duels: range | None = None) -> list[Work]:
    """With `duels`, no other duels of a series need be played."""
    works = []
    for lane, specs in enumerate(config.lanes):
        seat, *_ = config.only(lane).seats
        name = f"{config.number_columns[0]} {{}} of {config.describe(seat)}"
        is_costly = any(spec.source for spec in specs)
        works.append(Work(_PLAYS[config.kind](config, lane, duels), name, is_costly))
    return works
