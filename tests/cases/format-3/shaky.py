"""Faults in about one game of five. While there is a file `stall`, it hangs in a few."""

import os
import time

import simcli


class Shaky(simcli.Strategy):
    def start_game(self, position):
        self.lot = position.rng.random()
        while self.lot > 0.96 and os.access("stall", os.F_OK):
            time.sleep(0.1)

    def shoot(self, position):
        if self.lot < 0.2 and len(position.shots) == 3:
            print("about to fault")
            return position.shots[0].cell
        return position.unshot[0]
