import dataclasses
import itertools

import numpy as np
import pytest

from simcli.players.notes import Moves
from simcli.players.spec import parse_specs
from simcli.settings.config import Contest
from simcli.stats.duels import DuelTally, pairing_rows, series_record
from simcli.workers.records import Batch


@pytest.fixture
def bots():
    return Contest(strategy=parse_specs(["a=cmd:true", "b=cmd:true"]), duels=1)


def tally_of(contest, shots, cuts=(), notes=()):
    """Each series is one duel of so many shots, which the first player wins if they are odd."""
    table = np.zeros((1, len(shots)), series_record(contest.duels))
    table["shots"][0, :, 0] = np.array(shots)[:, None]
    table["won"][0, :, 0] = (np.array(shots)[:, None] + [0, 1]) % 2
    tally = DuelTally.empty(contest)
    for start, stop in itertools.pairwise([0, *cuts, len(shots)]):
        tally = tally.plus(Batch(range(start, stop), table[:, start:stop], np.zeros(1), notes))
    return tally


def distinct(contest, *arguments, **more):
    row = next(pairing_rows(contest, tally_of(contest, *arguments, **more)))
    return row["distinct_series"], row["distinct_wins"]


@pytest.mark.parametrize("cuts", [(), (1, 2, 300), range(1, 404)])
def test_repeats_are_found_however_the_series_arrive(bots, cuts):
    assert distinct(bots, [21, 22] * 200 + [23, 25, 21, 25], cuts) == (4, 3)


def test_the_tally_stops_growing(bots):
    sizes = [tally_of(bots, range(1, series)).recent.size for series in (500, 5000)]
    assert sizes[0] == sizes[1]


def test_series_that_differ_only_in_their_moves_are_distinct(bots):
    notes = tuple((0, Moves(series, "", f"A{series}")) for series in range(6))
    assert distinct(bots, [21] * 6, notes=notes) == (6, 6)


def test_forfeited_series_are_not_copies(bots):
    assert distinct(bots, [0] * 6) == (6, 0)


def test_series_that_are_equal_by_chance_all_count(bots):
    tiny, shots = dataclasses.replace(bots, fleet=(2,)), [3, 4, 3, 5, 6, 4]
    assert distinct(tiny, shots) == (6, 3)
    assert distinct(tiny, [3, 4] * 3) == (2, 1)
    assert distinct(Contest(strategy=parse_specs(["hard", "hunt"]), duels=1), [3, 4] * 3) == (6, 3)


def test_a_tally_from_before_repeats_were_counted_has_none(bots):
    tally = dataclasses.replace(tally_of(bots, [21, 22] * 3), recent=None, repeats=None)
    assert next(pairing_rows(bots, tally))["distinct_series"] == 6
