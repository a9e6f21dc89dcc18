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

    def shoot_salvo(self, position, count):
        """Cells in line with one already named would mostly test the same ships again."""
        density = position.density
        worths = {cell: density[cell] for cell in position.unshot}
        for _ in range(count):
            yield (cell := max(worths, key=worths.get))
            del worths[cell]
            for other in worths:
                across, down = abs(other.column - cell.column), abs(other.row - cell.row)
                if across * down == 0 and across + down < 4:
                    worths[other] *= (across + down) / 4
