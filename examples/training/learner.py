"""Learns where ships lie from its own shots, then plays as a bot and is compared with `normal`.

The policy is a table with a number for each pattern of the six cells in line with a cell. A cell's
chance of a hit is its row's number plus its column's, and the policy fires at the highest.
It needs the extra [gym]: python examples/training/learner.py
"""

import gymnasium
import numpy as np

import simcli

SIDE, REACH = 10, 3
KINDS = np.array([0, 1, 2, 1])  # of each state: a wreck blocks a ship as a miss does
STEPS = np.array([step for step in range(-REACH, REACH + 1) if step])


def patterns(grids):
    """From [game, row, column] to [direction, game, cell]. The edge blocks too."""
    sea = np.ones((len(grids), SIDE + 2 * REACH, SIDE + 2 * REACH), np.int16)
    inner = slice(REACH, REACH + SIDE)
    sea[:, inner, inner] = KINDS[grids]
    found = np.zeros((2, len(grids), SIDE, SIDE), np.int16)
    for step in STEPS:
        moved = slice(REACH + step, REACH + step + SIDE)
        found = 3 * found + (sea[:, inner, moved], sea[:, moved, inner])
    return found.reshape(2, len(grids), -1)


def train(steps=2000, games=256):
    envs = gymnasium.make_vec("simcli.gym:Battleship-v0", num_envs=games)
    seen, info = envs.reset(seed=1000)  # not the comparison's seed, so that its layouts are new
    rng, each = np.random.default_rng(0), np.arange(games)
    table, tries = np.zeros((2, 3 ** len(STEPS)))
    for _ in range(steps):
        around = patterns(seen[:, 0])
        chances = table[around].sum(axis=0)
        explored = chances + rng.random(chances.shape)
        cells = np.where(info["action_mask"], explored, -np.inf).argmax(axis=1)
        seen, rewards, _, _, info = envs.step(cells)
        fired = rewards < 0  # the step after a game's last only deals the next
        hits = seen[:, 0].reshape(games, -1)[each, cells] >= 2
        errors = (hits - chances[each, cells])[fired]
        for used in around[:, each, cells][:, fired]:
            np.add.at(tries, used, 1)
            np.add.at(table, used, errors / (tries[used] + 2))
    return table


class Learner(simcli.Strategy):
    def __init__(self, table):
        self.table = table

    def shoot(self, position):
        chances = self.table[patterns(np.array([position.grid]))].sum(axis=0)
        return position.best(chances.reshape(SIDE, SIDE))


if __name__ == "__main__":
    rivals = ["normal", Learner(train())]
    result = simcli.compare(strategy=rivals, touching="allowed", firing="single", games=2000)
    print(result.iloc[0].dropna().to_string())
