"""A whole search: finds the layouts, then measures them on fresh games beside uniform ones."""

import contextlib
import dataclasses
import logging
import math
import time
from pathlib import Path

import numpy as np

from simcli.base.errors import InputError
from simcli.base.textio import Row, rounded
from simcli.base.values import counted
from simcli.game.placer import UNIFORM
from simcli.jobs.hide.methods import SearchPlan
from simcli.jobs.hide.space import Evaluator, Layouts, Scores, Space, TooManyFaults, first_of_each
from simcli.jobs.run.progress import Bar
from simcli.jobs.run.session import open_workers
from simcli.jobs.run.startup import approximations, start_failures
from simcli.players.bots.copies import Copies
from simcli.settings.config import Config
from simcli.stats.inference import mean_interval, wilson_interval
from simcli.stats.standings import CLEARED_COLUMNS

_FRESH_SHARE = 0.05  # of the budget, for the layouts found; and as much for uniform ones
_INTERRUPTED_SECONDS = 0.3  # of fresh games after Ctrl-C


def _figures(shots: Scores, limit: int | None) -> Row:
    """Returns the mean shots and any share cleared, over the games without a fault."""
    clean = shots[~np.isnan(shots)]
    games, low, high = len(clean), None, None
    mean = float(clean.mean()) if games else None
    if mean is not None and games > 1:
        low, high = mean_interval(mean, float(clean.std(ddof=1)), games)
    figures = {"mean_shots": mean, "ci_low": low, "ci_high": high, "games": games}
    if limit and games:
        share = float((clean <= limit).mean())
        figures |= zip(CLEARED_COLUMNS, (share, *wilson_interval(share, games)), strict=True)
    return rounded(figures | {"faults": len(shots) - games})


def _chosen(space: Space, ranked: Layouts, count: int) -> Layouts:
    """Returns the best `count` layouts, with mirror images if there are too few others."""
    layouts = np.concatenate(list(space.images(space.distinct(ranked)[:count])))
    return layouts[first_of_each(layouts)][:count]


class _SearchRun:
    """A search and the fresh games after it. If it is stopped, it reports the best so far."""

    def __init__(self, config: Config, count: int, method: str, evaluator: Evaluator) -> None:
        self._config, self._count, self._evaluator = config, count, evaluator
        self._fresh = count * max(2, int(config.games * _FRESH_SHARE / count))
        budget = config.games - 2 * self._fresh
        self._plan = SearchPlan(evaluator, method, count, budget, config.seed)
        self._found: Layouts | None = None
        self._pieces = [np.zeros((2, 0))]  # of the fresh games: on those found, and uniform
        self._interrupted, self._fault_limit = False, ""

    def play(self) -> None:
        try:
            try:
                self._evaluator.leaders = self._plan.best()
                self._measure()
            except KeyboardInterrupt:
                self._interrupted = True
                if not len(self._evaluator.leaders):
                    raise
                if self._found is None:
                    with contextlib.suppress(KeyboardInterrupt):
                        self._measure(time.monotonic() + _INTERRUPTED_SECONDS)
        except TooManyFaults as limit:
            self._fault_limit = str(limit)

    def _best(self) -> Layouts:
        return _chosen(self._evaluator.space, self._evaluator.leaders, self._count)

    def _measure(self, deadline: float = math.inf) -> None:
        self._found = self._best()
        for shots in self._evaluator.games(
            [self._evaluator.in_turn(self._found), UNIFORM], self._fresh
        ):
            self._pieces.append(shots)
            if time.monotonic() > deadline:
                break

    def rows(self) -> list[Row]:
        found = self._best() if self._found is None else self._found
        listed, uniform = np.hstack(self._pieces)
        usual = _figures(uniform, limit := self._config.shot_limit)
        beside = {"uniform_shots": usual["mean_shots"]}
        beside |= {f"uniform_{end}": usual[end] for end in ("ci_low", "ci_high")}
        games = [listed[place :: len(found)] for place in range(len(found))]
        floors = [self._evaluator.scores(shots).mean() if len(shots) else 0 for shots in games]
        return [
            {
                "layout": self._evaluator.space.text(found[place]),
                **_figures(games[place], limit),
                **beside,
            }
            for place in sorted(range(len(found)), key=lambda place: -floors[place])
        ]

    def facts(self) -> Row:
        return {
            "rules": str(self._config.first_rules),
            "against": self._config.strategy[0].name,
            "seed": self._config.seed,
            "method": self._plan.method,
            "budget": self._config.games,
            "games": self._evaluator.played,
            "faults": self._evaluator.faults.total(),
            "interrupted": self._interrupted,
            "complete": not (self._interrupted or self._fault_limit),
            "uniform": _figures(np.hstack(self._pieces)[1], self._config.shot_limit),
        }

    def warnings(self) -> list[str]:
        evaluator, name, lines = self._evaluator, self._config.strategy[0].name, []
        if evaluator.faults:
            kinds = ", ".join(
                f"{kind} {count:,}" for kind, count in sorted(evaluator.faults.items())
            )
            lines.append(
                f"{name} faulted in {counted(evaluator.faults.total(), 'game')} ({kinds}), which "
                f"no figure includes. The first: {evaluator.first_fault}"
            )
        if self._fault_limit or self._interrupted:
            how = f"Stopped by {self._fault_limit}" if self._fault_limit else "Interrupted"
            lines.append(f"{how} after {evaluator.played:,} of {self._config.games:,} games.")
            if len(evaluator.leaders):
                lines.append(
                    "This is the best so far; each figure names the fresh games behind it."
                )
        elif (found := len(self._best())) < self._count:
            lines.append(f"The search met only {counted(found, 'layout')}.")
        return lines


def search(config: Config, count: int, method: str) -> tuple[list[Row], Row, list[str]]:
    """Searches within a budget of `config.games`. Returns the rows, facts and warnings."""
    [spec] = config.strategy
    # The engine turns the board at random for each game of a built-in, but not its prior.
    space = Space(config.first_rules, symmetric=not (spec.source or spec.prior))
    with (
        Copies([spec], Path.cwd(), config.trust) as copies,
        open_workers(config, Path.cwd(), copies) as workers,
    ):
        [spec], config = copies.specs, dataclasses.replace(config, strategy=copies.specs)
        if reason := start_failures([spec], config, workers).get(spec.name):
            raise InputError(f"{spec.name} cannot start; `battlesim check` says more: {reason}")
        for notice in approximations(config):
            logging.getLogger(__name__).warning("%s", notice)
        with contextlib.closing(Bar(config, config.games)) as bar:
            session = _SearchRun(config, count, method, Evaluator(config, space, workers, bar))
            session.play()
    return session.rows(), session.facts(), session.warnings()
