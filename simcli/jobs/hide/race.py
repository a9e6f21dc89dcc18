"""Finds the best of some layouts by successive halving (Karnin, Koren and Somekh, 2013)."""

import math

import numpy as np

from simcli.jobs.hide.arena import Arena
from simcli.jobs.hide.space import Layouts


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
