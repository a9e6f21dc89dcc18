"""Chooses how to search, from the size of the sea and the shooter's ways, and shares the games."""

import numpy as np

from simcli.jobs.hide.arena import Arena
from simcli.jobs.hide.evolve import evolve_noisy, evolve_steady
from simcli.jobs.hide.model import by_model
from simcli.jobs.hide.race import race, rounds_for
from simcli.jobs.hide.space import Layouts

_PROBES = 32  # layouts that are played twice, to see whether the shooter is steady
_FINALISTS = 32
_RACE_SHARE = 0.25
_FEWEST_HEATS = 8  # games for each listed layout, before the first is dropped
_MOST_LISTED = 2_000_000


class SearchPlan:
    def __init__(self, arena: Arena, method: str, count: int, budget: int, seed: int) -> None:
        self.method = method  # once `auto` has chosen, its choice
        self._arena, self._count, self._budget = arena, count, budget
        self._rng = np.random.default_rng(seed)
        self._probes = min(_PROBES, budget // (20 * arena.exact_cost))

    @property
    def _left(self) -> int:
        return self._budget - self._arena.played

    def _is_steady(self, layouts: Layouts) -> bool:
        """Whether `exact` gives the same scores twice."""
        twice = np.resize(layouts, (self._probes, layouts.shape[1]))
        return np.array_equal(self._arena.exact(twice), self._arena.exact(twice))

    def _listed(self, steady: bool, budget: int) -> Layouts | None:
        """Every layout, if the games can tell them all apart."""
        cost = self._arena.exact_cost
        layouts = self._arena.space.every(min(budget, _MOST_LISTED))
        if layouts is None:
            return None
        each = cost if steady else _FEWEST_HEATS * rounds_for(len(layouts), self._count)
        return self._rng.permutation(layouts) if len(layouts) * each <= budget else None

    def best(self) -> Layouts:
        """In order. Meanwhile the arena has the leaders."""
        arena, rng, count = self._arena, self._rng, self._count
        steady = self._probes > 1 and self._is_steady(arena.space.uniform(self._probes, rng))
        budget = self._left - steady * 2 * self._probes * arena.exact_cost
        if self.method == "auto" and (layouts := self._listed(steady, budget)) is not None:
            self.method = "list"
            if not steady:
                return race(arena, layouts, count, budget)
            layouts = layouts[np.argsort(-arena.exact(layouts), kind="stable")]
        elif steady and self.method != "model":
            self.method = "evolve"
            layouts = evolve_steady(arena, budget, rng)
        else:
            self.method = "evolve" if self.method == "evolve" else "model"
            explore = evolve_noisy if self.method == "evolve" else by_model
            layouts, steady = explore(arena, budget - int(budget * _RACE_SHARE), rng), False
        arena.leaders = layouts
        if steady and self._is_steady(layouts):
            return layouts
        return race(arena, layouts[: max(_FINALISTS, 2 * count)], count, self._left)
