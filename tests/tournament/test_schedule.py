from concurrent.futures import Executor, Future

import numpy as np

from simcli.game.rules import Board
from simcli.strategies.player import BuiltInPlayer
from simcli.strategies.spec import parse_specs
from simcli.tournament.config import Config
from simcli.tournament.schedule import play_in_order

GAMES = 500_001
CONFIG = Config(
    games=GAMES, seed=4, strategy=parse_specs(["random", "hard"]), board=Board(3, 3), fleet=(2,)
)


class LastFirst(Executor):
    """Always finishes the newest chunk, so the oldest stalls for as long as it can."""

    def __init__(self):
        self.waiting, self.furthest = [], 0

    def submit(self, function, chunk):
        self.furthest = max(self.furthest, chunk.games.stop)
        self.waiting.append((Future(), function(chunk)))
        return self.waiting[-1][0]

    def wait(self, futures, return_when):
        future, result = self.waiting.pop()
        future.set_result(result)
        return type("Waited", (), {"done": [future]})


def test_games_come_back_in_order_and_work_waits_for_a_stalled_chunk(monkeypatch):
    executor = LastFirst()
    monkeypatch.setattr("simcli.tournament.schedule.wait", executor.wait)
    batches, ahead = [], 0
    for batch in play_in_order(CONFIG, {}, executor, workers=1):
        ahead = max(ahead, executor.furthest - batch.games.start)
        batches.append(batch)
    assert ahead < GAMES / 2
    assert all(batch.games.start % 2 == 0 for batch in batches)
    shots = np.concatenate([batch.shots for batch in batches], axis=1)
    for row, entry in zip(shots, CONFIG.entries, strict=True):
        assert (row == BuiltInPlayer(entry.spec, entry.rules).play(4, range(GAMES))).all()
