"""What a report shows of a run: a panel for each placer and touching rule."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.tables import Row
from simcli.game.placer import FILE_PREFIX, UNIFORM
from simcli.players.names import name_among
from simcli.runfolder.entrants import read_entrants
from simcli.runfolder.folder import unfinished
from simcli.runfolder.manifest import Plan, read_manifest, read_plan
from simcli.runfolder.run import StoredRun, records
from simcli.runfolder.schema import HISTOGRAM, SUMMARY
from simcli.runfolder.settled import is_summed_up
from simcli.stats.hiding import placer_standings
from simcli.stats.levels import Curve, find_curves
from simcli.stats.matrix import Matrix, win_matrix
from simcli.stats.standings import is_adjusted, standings
from simcli.stats.sweeps import Entrant, find_sweeps
from simcli.views.terminal.standings import rule_words

# More could not be told apart in a chart. The tables list them all.
MOST_CHARTED = 24
MOST_CHARTED_PLACERS = 6

_TITLE_WIDTH = 30


@dataclass(frozen=True)
class Panel:
    placer: str
    touching: str
    words: tuple[str, ...]  # the touching rule, and the placer unless all layouts are uniform
    standings: list[Row]
    shares: dict[str, NDArray[np.float64]]  # of each strategy's games, finished in so many shots
    matrix: Matrix | None

    def title(self, between: str = "\n") -> str:
        """A long path keeps its end, which tells it from the others."""
        return between.join(
            line if len(line) <= _TITLE_WIDTH else "…" + line[1 - _TITLE_WIDTH :]
            for line in self.words
        )


@dataclass(frozen=True)
class Results:
    run: StoredRun
    plan: Plan
    entrants: list[Entrant]
    standings: list[Row]
    ranked: list[str]  # fewest shots first
    strategies: list[str]  # those charted
    panels: list[Panel]
    placers: list[Row]  # hardest to find first
    versus: str | None
    curves: list[Curve]


def read_results(run: StoredRun, versus: str | None = None) -> Results:
    """Without `versus`, win rates are against whom the run had them."""
    manifest = read_manifest(run.path)
    plan = read_plan(run.path)
    if not is_summed_up(run.path, plan.complete):
        raise InputError(unfinished(run.path))
    summary = run.summary.dropna(subset="mean_shots")
    if summary.empty:
        raise InputError(f"the run in {run.path} has no games")
    mean = "adjusted_shots" if is_adjusted(records(summary)) else "mean_shots"
    ranked = summary.groupby("strategy", sort=False)[mean].mean().sort_values(kind="stable")
    names = list(ranked.index[:MOST_CHARTED])

    counts = run.histogram.drop_duplicates(["strategy", "placer", "touching", "shots"])
    if not counts.shots.between(1, plan.board.cells).all() or (counts.games < 0).any():
        raise InputError(f"{run.path / HISTOGRAM}: holds a count that this board cannot give")
    if versus := versus or manifest.get("versus"):
        with blaming("--versus"):
            versus = name_among(values.text(versus), list(summary.strategy.unique()))
    matches, panels = records(run.matches), []
    ranks = standings(records(run.summary), matches, versus)
    placers = list(summary.placer.unique())
    charted = summary[summary.placer.isin(placers[:MOST_CHARTED_PLACERS])]
    for (placer, touching), rows in charted.groupby(["placer", "touching"], sort=False):
        here = counts[(counts.placer == placer) & (counts.touching == touching)]
        shares = {}
        for row in records(rows):
            name, games = row["strategy"], row["games"]
            own = here[here.strategy == name]
            if own.games.sum() != games:
                raise InputError(
                    f"{run.path / HISTOGRAM}: does not hold the {games:,} games of {name} in "
                    f"{SUMMARY}; it may be cut off"
                )
            finished = np.bincount(own.shots, own.games, plan.board.cells + 1)
            finished[-1] = max(0, finished[-1] - (row.get("faults") or 0))
            shares[str(name)] = finished / games
        rule = rule_words(str(touching))
        hidden = str(placer) if str(placer).startswith(FILE_PREFIX) else f"{placer} layouts"
        title = (rule,) if placers == [UNIFORM.name] else (rule, hidden)
        own_ranks = [row for row in ranks if (row["placer"], row["touching"]) == (placer, touching)]
        matrix = win_matrix(matches, names, str(placer), str(touching))
        panels.append(Panel(str(placer), str(touching), title, own_ranks, shares, matrix))
    hiding, entrants = placer_standings(records(run.summary), matches), read_entrants(manifest)
    curves = list(find_curves(find_sweeps(entrants), matches, versus)) if versus else []
    everyone = list(ranked.index)
    return Results(run, plan, entrants, ranks, everyone, names, panels, hiding, versus, curves)
