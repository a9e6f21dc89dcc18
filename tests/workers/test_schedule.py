"""The schedule, on units that have nothing to do with Battleship."""

import random
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np
import pytest

from simcli.base.errors import RunError
from simcli.workers.lane import Lane
from simcli.workers.pool import WorkerLost
from simcli.workers.records import Records, Work
from simcli.workers.schedule import Schedule
from tests.support import InlineWorkers

RECORD = np.dtype([("lane", "u1"), ("square", "u8")])
LANES = 4


class Squares(NamedTuple):
    """Notes each multiple of 1,000, and stops after one of `stop`."""

    lane: int
    seconds: float = 3e-6
    stop: int = 10**9

    def __call__(self, units):
        units = units[: self.stop - (units.start - 1) % self.stop]
        table = np.zeros(len(units), RECORD)
        table["lane"], table["square"] = self.lane, np.array(units) ** 2
        notes = tuple((unit, "round") for unit in units[-units.start % 1000 :: 1000])
        return Records(units, table.tobytes(), notes, self.seconds * len(units))


def schedule_of(units, workers, plays=None, leads=()):
    plays = plays or [Squares(lane) for lane in range(LANES)]
    works = [Work(play, f"unit {{}} of lane {play.lane}", costly=True) for play in plays]
    return Schedule(works, RECORD, units, workers, leads)


def assert_all_units(batches, count):
    table = np.concatenate([np.zeros((LANES, 0), RECORD), *(b.table for b in batches)], axis=1)
    assert table["square"].tolist() == [[unit**2 for unit in range(count)]] * LANES
    assert table["lane"].tolist() == [[lane] * count for lane in range(LANES)]
    notes = [(lane, (unit, "round")) for unit in range(0, count, 1000) for lane in range(LANES)]
    assert [note for batch in batches for note in batch.notes] == notes


class LastFirst(InlineWorkers):
    """Always finishes the newest chunk, so the oldest stalls for as long as it can."""

    def __init__(self):
        self.waiting, self.furthest = [], 0

    def submit(self, play, units):
        self.furthest = max(self.furthest, units.stop)
        self.waiting.append((Future(), play(units)))
        return self.waiting[-1][0]

    def wait(self, futures, timeout, return_when):
        future, result = self.waiting.pop()
        future.set_result(result)
        return type("Waited", (), {"done": [future]})


def test_units_come_back_in_order_and_work_waits_for_a_stalled_chunk(monkeypatch):
    workers, count = LastFirst(), 500_001
    monkeypatch.setattr("simcli.workers.schedule.wait", workers.wait)
    batches, ahead = [], 0
    for batch in schedule_of(range(count), workers).batches():
        ahead = max(ahead, workers.furthest - batch.units.start)
        batches.append(batch)
    assert ahead < count / 2
    assert_all_units(batches, count)


def test_what_a_chunk_leaves_over_is_played_later():
    plays = [Squares(lane, stop=7 + 100 * lane) for lane in range(LANES)]
    assert_all_units(list(schedule_of(range(3000), InlineWorkers(), plays).batches()), 3000)


def test_a_lead_is_not_played_again_and_a_retired_lane_not_at_all():
    class Unplayable(Squares):
        def __call__(self, units):
            raise AssertionError(units)

    leads = [(0, Squares(0)(units)) for units in (range(2), range(2, 6), range(6, 99))]
    schedule = schedule_of(range(4, 9), InlineWorkers(), [Unplayable(0), Unplayable(1)], leads)
    schedule.retire([1])
    [batch] = schedule.batches()
    assert batch.table["square"].tolist() == [[16, 25, 36, 49, 64], [0] * 5]


class Mortal(InlineWorkers):
    def __init__(self, dies):
        self.dies = dies

    def submit(self, play, units):
        def risk():
            if self.dies(play, units):
                raise WorkerLost("fell")
            return play(units)

        return super().submit(risk)


def test_workers_that_die_now_and_then_change_no_record():
    rng = random.Random(1)
    workers = Mortal(lambda *_: rng.random() < 0.1)
    assert_all_units(list(schedule_of(range(100_000), workers).batches()), 100_000)


class SharedFate(Mortal):
    """As on a worker with threads, a death takes every chunk in play with it."""

    def submit(self, play, units):
        future = Future()
        future.outcome = super().submit(play, units)
        return future

    def wait(self, futures, timeout, return_when):
        death = next(filter(None, (future.outcome.exception() for future in futures)), None)
        for future in futures:
            future.set_exception(death) if death else future.set_result(future.outcome.result())
        return type("Waited", (), {"done": list(futures)})


@pytest.mark.parametrize("unit", [0, 1, 4321])
def test_the_first_deadly_unit_is_blamed_and_all_before_it_are_kept(unit, monkeypatch):
    workers = SharedFate(
        lambda play, units: play.lane == 2 and (unit in units or unit + 9 in units)
    )
    monkeypatch.setattr("simcli.workers.schedule.wait", workers.wait)
    batches = []
    with pytest.raises(RunError, match=rf"^unit {unit} of lane 2 keeps killing workers.* fell"):
        batches.extend(schedule_of(range(500_001), workers).batches())
    assert_all_units(batches, unit)


class Timed(InlineWorkers):
    """Counts the time that the chunks claim."""

    clock = 0.0

    def submit(self, play, units):
        self.clock += len(units) * play.seconds
        return super().submit(play, units)


@pytest.mark.parametrize(("fast", "slow"), [(1, 1), (40, 40)])
def test_units_come_out_every_few_seconds_whatever_the_mix_of_speeds(fast, slow):
    plays, workers = [Squares(n, 3e-6 if n < fast else 0.02) for n in range(fast + slow)], Timed()
    batches = schedule_of(range(100), workers, plays).batches()
    assert max(np.diff([0, *(workers.clock for batch in batches if batch.units)])) < 3


class Counts(NamedTuple):
    """A unit's record is how many the call has played before it. All but the last are reported."""

    lane: int = 0

    def __call__(self, units, report):
        table = np.zeros(len(units), RECORD)
        table["square"] = range(len(units))
        early, last = Records(units, table.tobytes()).split(units[-1])
        while early.units:
            one, early = early.split(early.units.start + 1)
            report(one)
        return last


class DiesMidBlock(InlineWorkers):
    def __init__(self, chance):
        self.rng, self.chance = random.Random(1), chance

    def submit_reporting(self, play, units, report):
        def risk(records):
            report(records)
            if self.rng.random() < self.chance:
                raise WorkerLost("fell")

        return self.submit(play, units, risk)


def blocks_of_ten(units, workers, leads=()):
    work = Work(
        Counts(), "unit {}", block=lambda unit: range(unit // 10 * 10, unit // 10 * 10 + 10)
    )
    batches = Schedule([work], RECORD, units, workers, leads).batches()
    return [count for batch in batches for count in batch.table["square"][0].tolist()]


@pytest.mark.parametrize("start", [0, 13, 20])
def test_a_block_is_played_from_its_start_whatever_is_lost_or_already_there(start):
    lead = Counts()(range(20, 24), lambda _: None)
    counts = blocks_of_ten(range(start, 205), DiesMidBlock(0.02), [(0, lead)])
    assert counts == [unit % 10 for unit in range(start, 205)]


def test_a_block_that_kills_workers_is_named_whole():
    with pytest.raises(
        RunError, match=r"^the block that begins with unit 10 keeps killing workers"
    ):
        blocks_of_ten(range(13, 99), DiesMidBlock(1))


def test_a_chunk_of_quick_units_with_large_records_holds_about_a_megabyte():
    lane, unit_bytes = Lane(Work(Squares(0), "unit {}"), range(10**6)), 14_000
    for _ in range(4):
        units = lane.next_chunk()
        lane.finish(units, Records(units, bytes(unit_bytes * len(units)), seconds=1e-6), 0.1)
    assert 1 << 20 < unit_bytes * len(lane.next_chunk()) < 2 << 20
