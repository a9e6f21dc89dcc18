"""The search methods: evolution, a regression model and successive halving, and which to use."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import cg

from simcli.jobs.hide.space import (
    Arena,
    Layouts,
    Numbers,
    Scores,
    Space,
    crossed,
    first_of_each,
    moved,
    weighted_choices,
)


def rounds_for(field: int, places: int) -> int:
    return max(1, math.ceil(math.log2(field / places)))


def race(arena: Arena, layouts: Layouts, places: int, budget: int) -> Layouts:
    """All of them, best first. Each round has an equal share of the games, and drops half."""
    layouts, totals, field = layouts.copy(), np.zeros(len(layouts)), len(layouts)
    for rounds_left in range(rounds_for(field, places), 0, -1):
        if field > 1 and (games := budget // rounds_left // field):
            budget -= games * field
            totals[:field] += games * arena.sample(layouts[:field], games)
            order = np.argsort(-totals[:field], kind="stable")
            layouts[:field], totals[:field] = layouts[order], totals[order]
            arena.leaders = layouts.copy()
        field = max(places, math.ceil(field / 2))
    return layouts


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


_ROUNDS, _MOST_DRAWN = 24, 1500
_FARTHEST = 4  # gaps from this one up are alike
_LIES = 2 * (_FARTHEST + 2) ** 2  # ways to lie together: two gaps, and whether they are parallel
_RIDGE = 1000.0  # each term begins as if so many games had shown it to be nothing
_MEMORY = 0.95  # of the earlier rounds, so that the fit is best where the search now is
_HOTTEST, _COLDEST = 0.45, 0.1  # in standard deviations of the fit over uniform layouts


def _numbered(keys: Numbers) -> Numbers:
    """From 0, without holes."""
    return np.unique(keys, return_inverse=True)[1]


def _relations(space: Space) -> NDArray[np.uint16]:
    """[placement, placement]: one number for their lengths and how they lie together."""
    size = _numbered(space.lengths).astype(np.uint16)
    sizes = np.maximum.outer(size, size) * (size.max() + 1) + np.minimum.outer(size, size)
    gaps = (space.gaps.clip(-1, _FARTHEST) + 1).astype(np.uint16)
    apart = np.minimum(*gaps.T) * (_FARTHEST + 2) + np.maximum(*gaps.T)
    return np.asarray(sizes * _LIES + 2 * apart + (space.upright[:, None] == space.upright))


class Model:
    def __init__(self, space: Space) -> None:
        self._space, self._relations, self._size = space, _relations(space), 0
        self._level: float | None = None  # the mean of the first games
        own = [] if space.symmetric else [np.arange(len(space.kin))]
        relations = np.arange(int(self._relations.max()) + 1)
        # The numbers of the terms: by placement, and by relation with and without the lengths.
        self._singles = [self._terms(keys) for keys in (space.kin, *own)]
        self._pairs = [self._terms(keys) for keys in (relations, relations % _LIES)]
        self._gram = sparse.csr_array((self._size, self._size))
        self._moments, self._weights = np.zeros(self._size), np.zeros(self._size)

    def _terms(self, keys: Numbers) -> Numbers:
        terms = self._size + _numbered(keys)
        self._size = int(terms.max()) + 1
        return terms

    def _terms_of(self, layouts: Layouts) -> Numbers:
        one, other = (layouts[:, ships] for ships in np.triu_indices(layouts.shape[1], 1))
        pairs = (terms[self._relations[one, other]] for terms in self._pairs)
        return np.hstack([*(terms[layouts] for terms in self._singles), *pairs])

    def predict(self, layouts: Layouts) -> Scores:
        """Up to a constant."""
        return np.asarray(self._weights[self._terms_of(layouts)].sum(axis=1))

    def learn(self, layouts: Layouts, means: Scores, games: int) -> None:
        terms = self._terms_of(layouts)
        rows = np.indices(terms.shape)[0].ravel()
        design = sparse.csr_array(
            (np.ones(terms.size), (rows, terms.ravel())), (len(terms), self._size)
        )
        if self._level is None:
            self._level = means.mean()
        self._gram = _MEMORY * self._gram + games * (design.T @ design)
        self._moments = _MEMORY * self._moments + games * (design.T @ (means - self._level))
        ridge = sparse.identity(self._size) * _RIDGE
        self._weights = cg(self._gram + ridge, self._moments, self._weights)[0]

    def redrawn(self, layouts: Layouts, temperature: float, rng: np.random.Generator) -> Layouts:
        """A sweep of Gibbs sampling: each ship in turn goes where the fit favours it."""
        layouts, space = layouts.copy(), self._space
        alone, related = (
            self._weights[terms].sum(axis=0) for terms in (self._singles, self._pairs)
        )
        for ship, options in enumerate(space.options):
            together = np.where(space.clashes[options], -np.inf, related[self._relations[options]])
            worth = np.tile(alone[options], (len(layouts), 1))
            for other in np.delete(layouts, ship, axis=1).T:
                worth += together[:, other].T
            weights = np.exp((worth - worth.max(axis=1, keepdims=True)) / temperature)
            layouts[:, ship] = options[weighted_choices(weights, rng)]
        return np.sort(layouts)


def by_model(arena: Arena, budget: int, rng: np.random.Generator) -> Layouts:
    """The layouts that the last fit likes best, in order."""
    space, model = arena.space, Model(arena.space)
    rounds = min(_ROUNDS, budget)
    games = math.ceil(budget // rounds / _MOST_DRAWN)
    best = uniform = layouts = space.uniform(budget // rounds // games, rng)
    for heat in np.geomspace(_HOTTEST, _COLDEST, rounds):
        model.learn(layouts, arena.sample(layouts, games), games)
        spread = model.predict(uniform).std() or 1.0
        layouts = model.redrawn(layouts, heat * spread, rng)
        best = np.concatenate([best, layouts, model.redrawn(layouts, heat * spread / 4, rng)])
        best = space.distinct(best[np.argsort(-model.predict(best), kind="stable")])[:_MOST_DRAWN]
        arena.leaders = best
    return best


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
