"""Searches by a fitted model of the shots that a layout costs.

One game says little of its layout, but each says something of all layouts that share a placement
or a way for two ships to lie together. So it fits a term for each of those by ridge regression,
draws layouts that the fit favours, plays them and fits again, favouring them more each time.
"""

import math

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from simcli.jobs.hide.arena import Arena
from simcli.jobs.hide.moves import weighted_choices
from simcli.jobs.hide.space import Layouts, Numbers, Scores, Space

_ROUNDS, _MOST_DRAWN = 24, 1500
_FARTHEST = 4  # gaps from this one up are alike
_RIDGE = 1000.0  # each term begins as if so many games had shown it to be nothing
_MEMORY = 0.95  # of the earlier rounds, so that the fit is best where the search now is
_HOTTEST, _COLDEST = 0.45, 0.1  # in standard deviations of the fit over uniform layouts


def _numbered(keys: Numbers, first: int) -> Numbers:
    """Small whole numbers, without the holes between them."""
    used = np.bincount(keys.ravel()) > 0
    return np.asarray((np.cumsum(used, dtype=np.int32) + (first - 1))[keys])


class Model:
    def __init__(self, space: Space) -> None:
        self._space, self._size = space, 0
        self._level: float | None = None  # the mean of the first games
        size = _numbered(space.lengths, 0)
        sizes = np.maximum.outer(size, size) * (size.max() + 1) + np.minimum.outer(size, size)
        gaps = np.sort(space.gaps.clip(-1, _FARTHEST) + 1).astype(np.int32)
        upright = space.corners[:, 0, 0] == space.corners[:, 1, 0]
        lie = (gaps[..., 0] * (_FARTHEST + 2) + gaps[..., 1]) * 2 + (upright[:, None] == upright)
        own = [] if space.symmetric else [np.arange(len(size))]
        # The number of a term, by placement and by two placements.
        self._singles = [self._terms(keys) for keys in (space.kin, *own)]
        self._pairs = [self._terms(keys) for keys in (lie, sizes * (lie.max() + 1) + lie)]
        self._gram = sparse.csr_array((self._size, self._size))
        self._moments, self._weights = np.zeros(self._size), np.zeros(self._size)

    def _terms(self, keys: Numbers) -> Numbers:
        terms = _numbered(keys, self._size)
        self._size = int(terms.max()) + 1
        return terms

    def _terms_of(self, layouts: Layouts) -> Numbers:
        one, other = (layouts[:, ships] for ships in np.triu_indices(layouts.shape[1], 1))
        return np.hstack(
            [*(t[layouts] for t in self._singles), *(t[one, other] for t in self._pairs)]
        )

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
        alone = np.sum([self._weights[terms] for terms in self._singles], axis=0)
        for ship, options in enumerate(space.options):
            together = np.sum([self._weights[terms[:, options]] for terms in self._pairs], axis=0)
            together[space.clashes[:, options]] = -np.inf
            worth = np.tile(alone[options], (len(layouts), 1))
            for other in np.delete(layouts, ship, axis=1).T:
                worth += together[other]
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
