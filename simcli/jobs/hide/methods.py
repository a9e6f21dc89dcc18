"""The search methods: evolution, a regression model and successive halving, and which to use."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import cg

from simcli.jobs.hide.space import Evaluator, Layouts, Numbers, Scores, Space, first_of_each


def rounds_for(field: int, places: int) -> int:
    return max(1, math.ceil(math.log2(field / places)))


def successive_halving(evaluator: Evaluator, layouts: Layouts, places: int, budget: int) -> Layouts:
    """Ranks the layouts by successive halving (Karnin, Koren and Somekh, 2013)."""
    layouts, totals, field = layouts.copy(), np.zeros(len(layouts)), len(layouts)
    for rounds_left in range(rounds_for(field, places), 0, -1):
        if field > 1 and (games := budget // rounds_left // field):
            budget -= games * field
            totals[:field] += games * evaluator.sample(layouts[:field], games)
            order = np.argsort(-totals[:field], kind="stable")
            layouts[:field], totals[:field] = layouts[order], totals[order]
            evaluator.leaders = layouts.copy()
        field = max(places, math.ceil(field / 2))
    return layouts


_MOST_KEPT = 4000

_EXACT_GENERATIONS = 100
_EXACT_PARENTS = 0.3  # for each child
_CROSSED_SHARE = 0.3
_SPARE_BREEDING = 3  # many children have been met before
_CROWDING = 0.12  # in standard deviations of the scores of uniform layouts

_NOISY_GENERATIONS = 200
_NOISY_PARENTS = 0.05
_MOVED_SHARE = 0.25


def _weighted_choices(weights: Scores, rng: np.random.Generator) -> Numbers:
    """Draws a column for each row, with chances in proportion to the weights."""
    sums = weights.cumsum(axis=1)
    return np.asarray((sums > rng.random((len(sums), 1)) * sums[:, -1:]).argmax(axis=1))


def moved(space: Space, layouts: Layouts, mates: Layouts, rng: np.random.Generator) -> Layouts:
    """Returns the layouts with one ship of each moved, if it can be.

    With equal chances it goes anywhere, nearby, to an image of its place, or to one of its mate's.
    """
    layouts, ships = layouts.copy(), rng.integers(layouts.shape[1], size=len(layouts))
    for ship, options in enumerate(space.options):
        rows = np.flatnonzero(ships == ship)
        now = layouts[rows, ship]
        free = space.free(np.delete(layouts[rows], ship, axis=1), ship) & (options != now[:, None])
        images = (space.orbit[at, None] == space.orbit[options] for at in (now, mates[rows, ship]))
        kinds = (free & kind for kind in (free, space.touches[now][:, options], *images))
        weights = np.zeros(free.shape)
        for kind in kinds:
            weights += kind / np.maximum(1, kind.sum(axis=1, keepdims=True))
        chosen = options[_weighted_choices(weights, rng)]
        layouts[rows, ship] = np.where(free.any(axis=1), chosen, now)
    return np.sort(layouts)


def crossed(space: Space, layouts: Layouts, mates: Layouts, rng: np.random.Generator) -> Layouts:
    """Returns the layouts with about half their ships taken from their mates, where they fit."""
    layouts = layouts.copy()
    for ship in rng.permutation(layouts.shape[1]):
        clash = space.clashes[mates[:, ship, None], np.delete(layouts, ship, axis=1)].any(axis=1)
        taken = ~clash & (rng.random(len(layouts)) < 0.5)
        layouts[taken, ship] = mates[taken, ship]
    return np.sort(layouts)


def _crowding(space: Space, ranked: Layouts) -> Scores:
    """Returns how many better layouts share a placement with each, on average over its ships."""
    ahead = np.zeros(len(ranked))
    for places in space.orbit[ranked].T:
        order = np.argsort(places, kind="stable")
        ahead[order] += np.arange(len(order)) - np.searchsorted(places[order], places[order])
    return ahead / len(space.options)


def _offspring(space: Space, parents: Layouts, size: int, rng: np.random.Generator) -> Layouts:
    """Returns children that each have one ship moved, or several from another parent."""
    own, mates = parents[rng.integers(len(parents), size=(2, size))]
    mates = space.mirrors[rng.integers(len(space.mirrors), size=(size, 1)), mates]
    crossing = rng.random(size) < _CROSSED_SHARE
    own[crossing] = crossed(space, own[crossing], mates[crossing], rng)
    own[~crossing] = moved(space, own[~crossing], mates[~crossing], rng)
    return np.asarray(own)


def evolve_exact(evaluator: Evaluator, budget: int, rng: np.random.Generator) -> Layouts:
    """Evolves layouts whose scores are exact: none is played twice, and the best ever breed.

    Early on, layouts that resemble better ones are penalised, to keep the population diverse.
    """
    space, trials, seen = evaluator.space, budget // evaluator.exact_cost, set[bytes]()
    generations = min(_EXACT_GENERATIONS, math.isqrt(trials))
    size = trials // generations
    children = space.uniform(size, rng)
    best, scores, spread = children[:0], np.zeros(0), 0.0
    for crowding_weight in np.linspace(1, 0, generations):
        children = space.canonical(children)
        children = children[first_of_each(children)]
        children = children[[layout.tobytes() not in seen for layout in children]][:size]
        seen.update(layout.tobytes() for layout in children)
        if len(children):
            scores = np.append(scores, evaluator.exact(children))
            best = np.concatenate([best, children])
        spread = spread or scores.std()
        order = np.argsort(-scores, kind="stable")[:_MOST_KEPT]
        evaluator.leaders, scores = (best := best[order]), scores[order]
        fitness = scores - _CROWDING * spread * crowding_weight * np.sqrt(_crowding(space, best))
        parents = best[np.argsort(-fitness, kind="stable")[: math.ceil(size * _EXACT_PARENTS)]]
        children = _offspring(space, parents, _SPARE_BREEDING * size, rng)
    return best


def evolve_noisy(evaluator: Evaluator, budget: int, rng: np.random.Generator) -> Layouts:
    """Evolves layouts whose scores are mostly luck: each generation is played and replaced.

    Good placements spread though no one layout is known to be good. So the best layouts are taken
    to be those whose placements have become the most common.
    """
    space = evaluator.space
    generations = min(_NOISY_GENERATIONS, math.isqrt(budget // 8))
    games = math.ceil(budget // generations / _MOST_KEPT)
    size = budget // generations // games
    best = layouts = space.uniform(size, rng)
    for _ in range(generations):
        order = np.argsort(-evaluator.sample(layouts, games), kind="stable")
        parents = layouts[order[: math.ceil(size * _NOISY_PARENTS)]]
        commonness = np.log1p(np.bincount(parents.ravel(), minlength=len(space.lengths)))
        best = np.concatenate([parents, best])
        best = best[np.argsort(-commonness[best].sum(axis=1), kind="stable")]
        evaluator.leaders = best = best[first_of_each(best)][:_MOST_KEPT]
        own, mates = parents[rng.integers(len(parents), size=(2, size))]
        layouts, moving = crossed(space, own, mates, rng), math.ceil(size * _MOVED_SHARE)
        layouts[:moving] = moved(space, layouts[:moving], mates[:moving], rng)
    return space.distinct(best)


_ROUNDS, _MOST_DRAWN = 24, 1500
_FARTHEST = 4  # gaps from this one up are alike
# The ways in which two ships can lie together: two gaps, and whether they are parallel.
_RELATIONS = 2 * (_FARTHEST + 2) ** 2
_RIDGE = 1000.0  # the penalty: as if so many games had shown each term to be zero
_DECAY = 0.95  # of the earlier rounds, so that the fit is best where the search now is
# In standard deviations of the fit over uniform layouts.
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 0.45, 0.1


def _numbered(keys: Numbers) -> Numbers:
    """Renumbers the keys from 0, without holes."""
    return np.unique(keys, return_inverse=True)[1]


def _relations(space: Space) -> NDArray[np.uint16]:
    """Returns a number for each pair of placements, for their lengths and relative position."""
    size = _numbered(space.lengths).astype(np.uint16)
    sizes = np.maximum.outer(size, size) * (size.max() + 1) + np.minimum.outer(size, size)
    gaps = (space.gaps.clip(-1, _FARTHEST) + 1).astype(np.uint16)
    apart = np.minimum(*gaps.T) * (_FARTHEST + 2) + np.maximum(*gaps.T)
    return np.asarray(sizes * _RELATIONS + 2 * apart + (space.upright[:, None] == space.upright))


class Model:
    """A ridge regression of shots on a layout's placements and on how its ships lie together.

    One game says little of its layout, but something of all layouts that share those terms.
    """

    def __init__(self, space: Space) -> None:
        self._space, self._relations, self._size = space, _relations(space), 0
        self._level: float | None = None  # the mean of the first games
        own = [] if space.symmetric else [np.arange(len(space.orbit))]
        relations = np.arange(int(self._relations.max()) + 1)
        # The numbers of the terms: by placement, and by relation with and without the lengths.
        self._singles = [self._terms(keys) for keys in (space.orbit, *own)]
        self._pairs = [self._terms(keys) for keys in (relations, relations % _RELATIONS)]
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
        """Returns the predicted shots, up to a constant."""
        return np.asarray(self._weights[self._terms_of(layouts)].sum(axis=1))

    def learn(self, layouts: Layouts, means: Scores, games: int) -> None:
        terms = self._terms_of(layouts)
        rows = np.indices(terms.shape)[0].ravel()
        design = sparse.csr_array(
            (np.ones(terms.size), (rows, terms.ravel())), (len(terms), self._size)
        )
        if self._level is None:
            self._level = means.mean()
        self._gram = _DECAY * self._gram + games * (design.T @ design)
        self._moments = _DECAY * self._moments + games * (design.T @ (means - self._level))
        ridge = sparse.identity(self._size) * _RIDGE
        self._weights = cg(self._gram + ridge, self._moments, self._weights)[0]

    def redrawn(self, layouts: Layouts, temperature: float, rng: np.random.Generator) -> Layouts:
        """Makes a sweep of Gibbs sampling, which moves each ship to where the fit favours it."""
        layouts, space = layouts.copy(), self._space
        alone, related = (
            self._weights[terms].sum(axis=0) for terms in (self._singles, self._pairs)
        )
        for ship, options in enumerate(space.options):
            together = np.where(space.clashes[options], -np.inf, related[self._relations[options]])
            scores = np.tile(alone[options], (len(layouts), 1))
            for other in np.delete(layouts, ship, axis=1).T:
                scores += together[:, other].T
            weights = np.exp((scores - scores.max(axis=1, keepdims=True)) / temperature)
            layouts[:, ship] = options[_weighted_choices(weights, rng)]
        return np.sort(layouts)


def by_model(evaluator: Evaluator, budget: int, rng: np.random.Generator) -> Layouts:
    """Alternately fits the model and plays what it favours. Returns its favourites, best first."""
    space, model = evaluator.space, Model(evaluator.space)
    rounds = min(_ROUNDS, budget)
    games = math.ceil(budget // rounds / _MOST_DRAWN)
    best = uniform = layouts = space.uniform(budget // rounds // games, rng)
    for heat in np.geomspace(_FIRST_TEMPERATURE, _LAST_TEMPERATURE, rounds):
        model.learn(layouts, evaluator.sample(layouts, games), games)
        spread = model.predict(uniform).std() or 1.0
        layouts = model.redrawn(layouts, heat * spread, rng)
        best = np.concatenate([best, layouts, model.redrawn(layouts, heat * spread / 4, rng)])
        best = space.distinct(best[np.argsort(-model.predict(best), kind="stable")])[:_MOST_DRAWN]
        evaluator.leaders = best
    return best


_PROBES = 32  # layouts that are played twice, to see whether the shooter is deterministic
_FINALISTS = 32
_HALVING_SHARE = 0.25
_FEWEST_FIRST_GAMES = 8  # games for each listed layout, before the first is dropped
_MOST_LISTED = 2_000_000


class SearchPlan:
    """Chooses the method from the size of the sea and the shooter, and shares out the games."""

    def __init__(
        self, evaluator: Evaluator, method: str, count: int, budget: int, seed: int
    ) -> None:
        self.method = method  # once `auto` has chosen, its choice
        self._evaluator, self._count, self._budget = evaluator, count, budget
        self._rng = np.random.default_rng(seed)
        self._probes = min(_PROBES, budget // (20 * evaluator.exact_cost))

    @property
    def _left(self) -> int:
        return self._budget - self._evaluator.played

    def _is_deterministic(self, layouts: Layouts) -> bool:
        """Whether `exact` gives the same scores twice."""
        twice = np.resize(layouts, (self._probes, layouts.shape[1]))
        return np.array_equal(self._evaluator.exact(twice), self._evaluator.exact(twice))

    def _listed(self, exact: bool, budget: int) -> Layouts | None:
        """Returns every layout, if the budget is enough to tell them all apart."""
        cost = self._evaluator.exact_cost
        layouts = self._evaluator.space.all_layouts(min(budget, _MOST_LISTED))
        if layouts is None:
            return None
        each = cost if exact else _FEWEST_FIRST_GAMES * rounds_for(len(layouts), self._count)
        return self._rng.permutation(layouts) if len(layouts) * each <= budget else None

    def best(self) -> Layouts:
        """Runs the search, and returns the layouts found, best first."""
        evaluator, rng, count = self._evaluator, self._rng, self._count
        space, probes = evaluator.space, self._probes
        exact = probes > 1 and self._is_deterministic(space.uniform(probes, rng))
        budget = self._left - exact * 2 * probes * evaluator.exact_cost
        if self.method == "auto" and (layouts := self._listed(exact, budget)) is not None:
            self.method = "list"
            if not exact:
                return successive_halving(evaluator, layouts, count, budget)
            layouts = layouts[np.argsort(-evaluator.exact(layouts), kind="stable")]
        elif exact and self.method != "model":
            self.method = "evolve"
            layouts = evolve_exact(evaluator, budget, rng)
        else:
            self.method = "evolve" if self.method == "evolve" else "model"
            explore = evolve_noisy if self.method == "evolve" else by_model
            layouts = explore(evaluator, budget - int(budget * _HALVING_SHARE), rng)
            exact = False
        evaluator.leaders = layouts
        if exact and self._is_deterministic(layouts):
            return layouts
        return successive_halving(
            evaluator, layouts[: max(_FINALISTS, 2 * count)], count, self._left
        )
