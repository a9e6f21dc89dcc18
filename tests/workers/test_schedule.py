import dataclasses
import random
from concurrent.futures import Future

import numpy as np
import pytest

from simcli.base.errors import RunError
from simcli.game.rules import Board
from simcli.players.builtin import BuiltInPlayer
from simcli.players.forfeits import Bookmark
from simcli.players.games import Played
from simcli.players.spec import parse_specs
from simcli.settings.config import Config
from simcli.workers.batch import Batch
from simcli.workers.pool import WorkerLost
from simcli.workers.schedule import play_in_order
from tests.support import InlineWorkers

GAMES = 500_001
CONFIG = Config(
    games=GAMES, seed=4, strategy=parse_specs(["random", "hard"]), board=Board(3, 3), fleet=(2,)
)


class LastFirst(InlineWorkers):
    """Always finishes the newest chunk, so the oldest stalls for as long as it can."""

    def __init__(self):
        self.waiting, self.furthest = [], 0

    def submit(self, function, chunk):
        self.furthest = max(self.furthest, chunk.games.stop)
        self.waiting.append((Future(), function(chunk)))
        return self.waiting[-1][0]

    def wait(self, futures, timeout, return_when):
        future, result = self.waiting.pop()
        future.set_result(result)
        return type("Waited", (), {"done": [future]})


def test_games_come_back_in_order_and_work_waits_for_a_stalled_chunk(monkeypatch):
    executor = LastFirst()
    monkeypatch.setattr("simcli.workers.schedule.wait", executor.wait)
    batches, ahead = [], 0
    for batch in play_in_order(CONFIG, Bookmark(), executor):
        ahead = max(ahead, executor.furthest - batch.games.start)
        batches.append(batch)
    assert ahead < GAMES / 2
    assert_all_games(batches, GAMES)


def assert_all_games(batches, games):
    shots = np.concatenate([batch.shots for batch in batches], axis=1)
    for row, entry in zip(shots, CONFIG.entries, strict=True):
        assert row.tolist() == BuiltInPlayer(entry.spec, entry.rules).play(4, range(games)).tolist()


class Mortal(InlineWorkers):
    def __init__(self, dies):
        self.dies = dies

    def submit(self, function, chunk):
        def play():
            if self.dies(chunk):
                raise WorkerLost("fell")
            return function(chunk)

        return super().submit(play)


def test_workers_that_die_now_and_then_change_no_game():
    rng, config = random.Random(1), dataclasses.replace(CONFIG, games=5000)
    workers = Mortal(lambda _: rng.random() < 0.05)
    assert_all_games(list(play_in_order(config, Bookmark(), workers)), 5000)


class SharedFate(Mortal):
    """As on a worker with threads, a death takes every chunk in play with it."""

    def submit(self, function, chunk):
        future = Future()
        future.outcome = super().submit(function, chunk)
        return future

    def wait(self, futures, timeout, return_when):
        death = next(filter(None, (future.outcome.exception() for future in futures)), None)
        for future in futures:
            future.set_exception(death) if death else future.set_result(future.outcome.result())
        return type("Waited", (), {"done": list(futures)})


@pytest.mark.parametrize("game", [0, 1, 4321])
def test_the_first_deadly_game_is_blamed_and_all_before_it_are_kept(game, monkeypatch):
    def deadly(chunk):
        return chunk.entry == CONFIG.entries[2] and (game in chunk.games or game + 9 in chunk.games)

    workers, batches = SharedFate(deadly), [Batch.empty(0, 4)]
    monkeypatch.setattr("simcli.workers.schedule.wait", workers.wait)
    with pytest.raises(RunError, match=rf"^game {game} of hard .* touching allowed.* fell"):
        batches.extend(play_in_order(CONFIG, Bookmark(), workers))
    assert_all_games(batches, game)


class Timed(InlineWorkers):
    """Plays nothing, but counts the time that a fast and a slow strategy would take."""

    clock = 0.0

    def submit(self, function, chunk):
        seconds = len(chunk.games) * (0.02 if chunk.entry.spec.kind == "expert" else 3e-6)
        self.clock += seconds
        return super().submit(Played, bytes(2 * len(chunk.games)), seconds)


@pytest.mark.parametrize(("fast", "slow"), [(1, 1), (40, 40)])
def test_games_come_out_every_few_seconds_whatever_the_mix_of_speeds(fast, slow):
    field = [f"s{n}={'hard' if n < fast else 'expert'}" for n in range(fast + slow)]
    config, workers = Config(strategy=parse_specs(field), games=100), Timed()
    times = [workers.clock for batch in play_in_order(config, Bookmark(), workers) if batch.games]
    assert max(np.diff([0, *times])) < 3
