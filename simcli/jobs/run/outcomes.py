"""`run` and `contest`, from their settings to the rows that they print."""

from collections.abc import Sequence
from typing import NamedTuple

from simcli.base import textio
from simcli.base.textio import Row
from simcli.jobs.run.session import Finished, play_all
from simcli.settings.config import Config, Contest
from simcli.settings.parsing import Setting
from simcli.stats.duels import DuelTally, pairing_rows
from simcli.stats.standings import placer_standings, standings
from simcli.stats.sweeps import Curve, find_curves, find_sweeps
from simcli.stats.tally import Tally, match_rows, summary_rows, too_lucky, warn_of_peeking
from simcli.store.manifest import read_entrants, read_manifest


class Outcome(NamedTuple):
    finished: Finished
    standings: list[Row]
    placers: list[Row]
    versus: str | None
    curves: list[Curve]


def run_tournament(settings: Sequence[Setting]) -> Outcome:
    config, _, tally, *_ = finished = play_all("run", settings)
    assert isinstance(config, Config)
    assert isinstance(tally, Tally)
    if tally.luck is not None:
        warn_of_peeking(too_lucky(config, tally.luck))
    summary = list(summary_rows(config, tally))
    ranked = standings(summary, match_rows(config, tally), config.versus)
    placers, curves = placer_standings(summary, match_rows(config, tally)), list[Curve]()
    if config.versus:
        sweeps = find_sweeps(read_entrants(read_manifest(finished.folder)))
        curves += find_curves(sweeps, map(textio.rounded, match_rows(config, tally)), config.versus)
    return Outcome(finished, ranked, placers, config.versus, curves)


def run_contest(settings: Sequence[Setting]) -> tuple[Finished, list[Row]]:
    """With the rows of pairings.csv."""
    contest, _, tally, *_ = finished = play_all("contest", settings)
    assert isinstance(contest, Contest)
    assert isinstance(tally, DuelTally)
    return finished, list(map(textio.rounded, pairing_rows(contest, tally)))
