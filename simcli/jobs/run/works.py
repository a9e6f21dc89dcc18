"""The lanes of a run or a contest, as work for the schedule."""

from simcli.jobs.run.unit import Duels, Games
from simcli.players.luck import trust_for
from simcli.settings.config import BaseConfig, Config
from simcli.settings.contest import Contest
from simcli.workers.records import Work


def _of_run(config: Config) -> list[Work]:
    entries, with_moves = config.entries, not config.no_games_csv
    return [
        Work(
            Games(
                *(entry, config.seed, config.limits, len(entries), with_moves, config.record),
                trust=trust_for(entry.rules) if config.adjust_luck else None,
            ),
            "game {{}} of {} (placer {}, touching {})".format(*entry.labels),
            costly=bool(entry.spec.source),
        )
        for entry in entries
    ]


def _of_contest(contest: Contest) -> list[Work]:
    return [
        Work(
            Duels(contest.of_pairing(pairing), sharers=len(contest.strategy)),
            "series {{}} of {} against {}".format(*(spec.name for spec in pairing)),
            costly=any(spec.source for spec in pairing),
        )
        for pairing in contest.lanes
    ]


def works_of(config: BaseConfig) -> list[Work]:
    if isinstance(config, Contest):
        return _of_contest(config)
    assert isinstance(config, Config)
    return _of_run(config)
