"""Small changes to layouts, which keep them legal."""

import numpy as np
from numpy.typing import NDArray

from simcli.jobs.hide.space import Layouts, Numbers, Space


def weighted_choices(weights: NDArray[np.floating], rng: np.random.Generator) -> Numbers:
    """A column for each row."""
    sums = weights.cumsum(axis=1, dtype=np.float64)
    return np.asarray((sums > rng.random((len(sums), 1)) * sums[:, -1:]).argmax(axis=1))


def moved(
    space: Space,
    layouts: Layouts,
    donors: Layouts,
    odds: tuple[float, ...],
    rng: np.random.Generator,
) -> Layouts:
    """One ship of each goes elsewhere: anywhere, nearby, to a mirror image, or a donor's place."""
    layouts, ships = layouts.copy(), rng.integers(layouts.shape[1], size=len(layouts))
    anywhere, nearby, mirrored, borrowed = odds
    for ship, options in enumerate(space.options):
        rows = np.flatnonzero(ships == ship)
        now = layouts[rows, ship]
        free = space.free(np.delete(layouts[rows], ship, axis=1), ship) & (options != now[:, None])
        near = (space.gaps[now[:, None], options] <= 1).all(axis=2)
        image = (space.mirrors[:, now, None] == options).any(axis=0)
        given = (space.mirrors[:, donors[rows, ship], None] == options).any(axis=0)
        weights = np.zeros(free.shape)
        for share, kind in (anywhere, free), (nearby, near), (mirrored, image), (borrowed, given):
            allowed = kind & free
            weights += share * allowed / np.maximum(1, allowed.sum(axis=1, keepdims=True))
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
