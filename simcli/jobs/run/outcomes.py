"""`run` and `contest`, from their settings to the rows that they print."""

from collections.abc import Sequence
from typing import NamedTuple

from simcli.base import tables
from simcli.base.tables import Row
from simcli.jobs.run.session import Finished, play_all
from simcli.settings.config import Config
from simcli.settings.contest import Contest
from simcli.settings.parsing import Setting
from simcli.stats.duels import DuelTally, pairing_rows
from simcli.stats.hiding import placer_standings
from simcli.stats.results import match_rows, summary_rows
from simcli.stats.standings import standings
from simcli.stats.tally import Tally


class Outcome(NamedTuple):
    finished: Finished
    standings: list[Row]
    placers: list[Row]


def run_tournament(settings: Sequence[Setting]) -> Outcome:
    config, _, tally, *_ = finished = play_all("run", settings)
    assert isinstance(config, Config)
    assert isinstance(tally, Tally)
    summary = list(summary_rows(config, tally))
    ranked = standings(summary, match_rows(config, tally))
    return Outcome(finished, ranked, placer_standings(summary, match_rows(config, tally)))


def run_contest(settings: Sequence[Setting]) -> tuple[Finished, list[Row]]:
    """With the rows of pairings.csv."""
    contest, _, tally, *_ = finished = play_all("contest", settings)
    assert isinstance(contest, Contest)
    assert isinstance(tally, DuelTally)
    return finished, list(map(tables.rounded, pairing_rows(contest, tally)))
