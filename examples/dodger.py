"""Fires as `hard` does, and hides where this opponent has fired late or never."""

from collections import Counter

import simcli


class Dodger(simcli.Strategy):
    def __init__(self):
        self.danger = Counter()

    def start_game(self, position):
        self.weight = 1.0

    def on_incoming(self, shot):
        self.danger[shot.cell] += self.weight
        self.weight *= 0.97

    def place_fleet(self, position):
        layouts = (position.random_layout() for _ in range(200))
        return min(layouts, key=lambda layout: sum(self.danger[cell] for cell in layout.cells))

    def shoot(self, position):
        return position.best(position.density)
