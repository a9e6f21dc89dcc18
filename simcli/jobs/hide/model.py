"""Searches by a fitted model of the shots that a layout costs.

One game says little of its layout, but each says something of all layouts that share a placement
or a way for two ships to lie together. So it fits a term for each of those by ridge regression,
draws layouts that the fit favours, plays them and fits again, favouring them more each time.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import cg

from simcli.jobs.hide.arena import Arena
from simcli.jobs.hide.moves import weighted_choices
from simcli.jobs.hide.space import Layouts, Numbers, Scores, Space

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
