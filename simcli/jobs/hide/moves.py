"""Small changes to layouts, which keep them legal."""

import numpy as np

from simcli.jobs.hide.space import Layouts, Numbers, Scores, Space


def weighted_choices(weights: Scores, rng: np.random.Generator) -> Numbers:
    """A column for each row."""
    sums = weights.cumsum(axis=1)
    return np.asarray((sums > rng.random((len(sums), 1)) * sums[:, -1:]).argmax(axis=1))


def moved(space: Space, layouts: Layouts, mates: Layouts, rng: np.random.Generator) -> Layouts:
    """One ship of each moves, if it can.

    With equal chances it goes anywhere, nearby, to an image of its place, or to one of its mate's.
    """
    layouts, ships = layouts.copy(), rng.integers(layouts.shape[1], size=len(layouts))
    for ship, options in enumerate(space.options):
        rows = np.flatnonzero(ships == ship)
        now = layouts[rows, ship]
        free = space.free(np.delete(layouts[rows], ship, axis=1), ship) & (options != now[:, None])
        images = (space.kin[at, None] == space.kin[options] for at in (now, mates[rows, ship]))
        kinds = (free & kind for kind in (free, space.touches[now][:, options], *images))
        weights = np.zeros(free.shape)
        for kind in kinds:
            weights += kind / np.maximum(1, kind.sum(axis=1, keepdims=True))
        chosen = options[weighted_choices(weights, rng)]
        layouts[rows, ship] = np.where(free.any(axis=1), chosen, now)
    return np.sort(layouts)


def crossed(space: Space, layouts: Layouts, mates: Layouts, rng: np.random.Generator) -> Layouts:
    """Each takes about half its ships from its mate, where they fit."""
    layouts = layouts.copy()
    for ship in rng.permutation(layouts.shape[1]):
        clash = space.clashes[mates[:, ship, None], np.delete(layouts, ship, axis=1)].any(axis=1)
        taken = ~clash & (rng.random(len(layouts)) < 0.5)
        layouts[taken, ship] = mates[taken, ship]
    return np.sort(layouts)
