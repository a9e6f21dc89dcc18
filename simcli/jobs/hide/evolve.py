"""Searches by selection and small changes, with no model of what makes a layout good."""

import math

import numpy as np

from simcli.jobs.hide.arena import Arena
from simcli.jobs.hide.moves import crossed, moved
from simcli.jobs.hide.space import Layouts, first_of_each

_GENERATIONS = 100
_ODDS = (1, 1, 1, 1)
_PARENTS = 0.3
_CROSS = 0.3
_MOST_BRED = 4000
_MUTANTS = 0.1
_KEPT = 0.5


def evolve_steady(arena: Arena, budget: int, rng: np.random.Generator) -> Layouts:
    space = arena.space
    trials = budget // arena.exact_cost
    generations = max(1, min(_GENERATIONS, math.isqrt(trials)))
    brood = trials // generations
    seen = set()
    best, scores = np.zeros((0, len(space.options)), np.intp), np.zeros(0)
    young = space.uniform(brood, rng)
    for g in range(generations):
        young = space.canonical(young)
        young = young[first_of_each(young)]
        young = young[[row.tobytes() not in seen for row in young]][:brood]
        seen.update(row.tobytes() for row in young)
        if len(young):
            best, scores = (
                np.concatenate([best, young]),
                np.concatenate([scores, arena.exact(young)]),
            )
        order = np.argsort(-scores, kind="stable")[:4000]
        arena.leaders = best = best[order]
        scores = scores[order]
        pool = best[: max(1, int(brood * _PARENTS))]
        a, b = pool[rng.integers(len(pool), size=(2, 2 * brood))]
        young = moved(space, a, b, _ODDS, rng)
        mates = space.mirrors[rng.integers(len(space.mirrors), size=(len(b), 1)), b]
        young = np.where(rng.random((len(a), 1)) < _CROSS, crossed(space, a, mates, rng), young)
    return best


def evolve_noisy(arena: Arena, budget: int, rng: np.random.Generator) -> Layouts:
    space = arena.space
    generations = max(1, min(_GENERATIONS, math.isqrt(budget // 20)))
    games = math.ceil(budget // generations / _MOST_BRED)
    size = budget // generations // games
    layouts = space.uniform(size, rng)
    for _ in range(generations):
        order = np.argsort(-arena.sample(layouts, games), kind="stable")
        parents = layouts[order[: math.ceil(size * _KEPT)]]
        shares = np.bincount(parents.ravel(), minlength=len(space.lengths))
        arena.leaders = space.distinct(
            parents[np.argsort(-np.log(shares[parents]).sum(axis=1), kind="stable")]
        )
        a, b = parents[rng.integers(len(parents), size=(2, size))]
        layouts = crossed(space, a, b, rng)
        mutants = int(size * _MUTANTS)
        layouts[:mutants] = moved(space, layouts[:mutants], b[:mutants], _ODDS, rng)
    return arena.leaders
