"""Fires at the densest cell, and leans towards a checkerboard while it searches."""

import numpy as np

import simcli


class Lattice(simcli.Strategy):
    def __init__(self, bonus=0.1):
        self.bonus = bonus

    def shoot(self, position):
        density = position.density
        if not position.open_hits:
            diagonals = np.indices(density.shape).sum(axis=0)
            density = density * (1 + self.bonus * (diagonals % min(position.ships_afloat) == 0))
        return position.best(density)
