"""Searches by selection and small changes, with no model of what makes a layout good."""

import math

import numpy as np

from simcli.jobs.hide.arena import Arena
from simcli.jobs.hide.moves import crossed, moved
from simcli.jobs.hide.space import Layouts, Scores, Space, first_of_each

_MOST_KEPT = 4000

_STEADY_GENERATIONS = 100
_STEADY_PARENTS = 0.3  # for each child
_CROSSED_SHARE = 0.3
_SPARE_BREEDING = 3  # many children have been met before
_CROWDING = 0.12  # in standard deviations of the scores of uniform layouts

_NOISY_GENERATIONS = 200
_NOISY_PARENTS = 0.05
_MOVED_SHARE = 0.25


def _crowding(space: Space, ranked: Layouts) -> Scores:
    """How many better layouts have a ship where this one has, on average over its ships."""
    ahead = np.zeros(len(ranked))
    for places in space.kin[ranked].T:
        order = np.argsort(places, kind="stable")
        ahead[order] += np.arange(len(order)) - np.searchsorted(places[order], places[order])
    return ahead / len(space.options)


def _brood(space: Space, parents: Layouts, size: int, rng: np.random.Generator) -> Layouts:
    """Each has one ship moved, or several from an image of another parent."""
    own, mates = parents[rng.integers(len(parents), size=(2, size))]
    mates = space.mirrors[rng.integers(len(space.mirrors), size=(size, 1)), mates]
    crossing = rng.random(size) < _CROSSED_SHARE
    own[crossing] = crossed(space, own[crossing], mates[crossing], rng)
    own[~crossing] = moved(space, own[~crossing], mates[~crossing], rng)
    return np.asarray(own)


def evolve_steady(arena: Arena, budget: int, rng: np.random.Generator) -> Layouts:
    """Where scores are exact: no layout is played twice, and the best of all time breed.

    Early on, those that resemble better ones give way, so that several peaks are climbed at once.
    """
    space, trials, seen = arena.space, budget // arena.exact_cost, set[bytes]()
    generations = min(_STEADY_GENERATIONS, math.isqrt(trials))
    size = trials // generations
    young = space.uniform(size, rng)
    best, scores, spread = young[:0], np.zeros(0), 0.0
    for youth in np.linspace(1, 0, generations):
        young = space.canonical(young)
        young = young[first_of_each(young)]
        young = young[[layout.tobytes() not in seen for layout in young]][:size]
        seen.update(layout.tobytes() for layout in young)
        if len(young):
            best, scores = np.concatenate([best, young]), np.append(scores, arena.exact(young))
        spread = spread or scores.std()
        order = np.argsort(-scores, kind="stable")[:_MOST_KEPT]
        arena.leaders, scores = (best := best[order]), scores[order]
        appeal = scores - _CROWDING * spread * youth * np.sqrt(_crowding(space, best))
        parents = best[np.argsort(-appeal, kind="stable")[: math.ceil(size * _STEADY_PARENTS)]]
        young = _brood(space, parents, _SPARE_BREEDING * size, rng)
    return best


def evolve_noisy(arena: Arena, budget: int, rng: np.random.Generator) -> Layouts:
    """Where one score is mostly luck: all play afresh in each generation, and all are replaced.

    Good placements spread though no one layout is known to be good. So the best layouts are taken
    to be those whose placements have become the most common.
    """
    space = arena.space
    generations = min(_NOISY_GENERATIONS, math.isqrt(budget // 8))
    games = math.ceil(budget // generations / _MOST_KEPT)
    size = budget // generations // games
    best = layouts = space.uniform(size, rng)
    for _ in range(generations):
        order = np.argsort(-arena.sample(layouts, games), kind="stable")
        parents = layouts[order[: math.ceil(size * _NOISY_PARENTS)]]
        commonness = np.log1p(np.bincount(parents.ravel(), minlength=len(space.lengths)))
        best = np.concatenate([parents, best])
        best = best[np.argsort(-commonness[best].sum(axis=1), kind="stable")]
        arena.leaders = best = best[first_of_each(best)][:_MOST_KEPT]
        own, mates = parents[rng.integers(len(parents), size=(2, size))]
        layouts, moving = crossed(space, own, mates, rng), math.ceil(size * _MOVED_SHARE)
        layouts[:moving] = moved(space, layouts[:moving], mates[:moving], rng)
    return space.distinct(best)
