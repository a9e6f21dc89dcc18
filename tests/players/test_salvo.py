import statistics

import pytest

from simcli.game.notation import parse_cell, parse_shot
from simcli.game.rules import SUNK, TOUCHING, Rules
from simcli.jobs.benchmarks import turns_taken
from simcli.players.builtin import BuiltInPlayer
from simcli.players.catalogue import BUILT_INS
from simcli.players.player import Seat
from simcli.players.spec import parse_spec, parse_specs
from simcli.settings.config import Contest
from tests.support import RUSSIAN, play_series

SETWISE = ["wary", "hard", "montecarlo", "exact", "expert", "champion"]


def series(field, firing, in_engine=True, duels=4, **rules):
    contest = Contest(parse_specs(field), firing=firing, duels=duels, **rules)
    return play_series(contest, [0], in_engine)


def salvo_after(name, shots, count, seed=0, firing="salvo:5"):
    player = BuiltInPlayer(parse_spec(name), Rules())
    player.start(seed, 0, Seat(firing, True))
    for shot in shots:
        player.record(parse_shot(shot))
    return player.choose_salvo(count)


@pytest.mark.parametrize("name", [*BUILT_INS, "hard:mistakes=0.3"])
def test_a_salvo_of_one_plays_the_duels_of_single(name):
    field = [f"one={name}", "other=normal"]
    single, salvo = series(field, "single"), series(field, "salvo:1")
    assert (salvo.table, salvo.notes) == (single.table, single.notes)
    assert series(field, "salvo:1", in_engine=False).table == single.table


@pytest.mark.parametrize("name", [*BUILT_INS, "hard:mistakes=0.5"])
@pytest.mark.parametrize("firing", ["salvo", "salvo:4", "salvo:60"])
def test_the_engine_and_the_referee_in_python_play_the_same_duels(name, firing):
    field = [f"one={name}", "other=hard:placer=adaptive"]
    whole, stepped = series(field, firing, duels=3), series(field, firing, False, duels=3)
    assert (whole.table, whole.notes) == (stepped.table, stepped.notes)


@pytest.mark.parametrize("sunk", SUNK)
@pytest.mark.parametrize("touching", TOUCHING)
def test_a_kept_player_carries_nothing_into_the_next_series(sunk, touching):
    for field in (["exact", "expert"], ["wary", "champion"], ["montecarlo", "normal"]):
        first = series(field, "salvo", sunk=sunk, touching=touching, duels=2).table
        series(field, "salvo:3", sunk=sunk, touching=touching, duels=2)
        assert series(field, "salvo", sunk=sunk, touching=touching, duels=2).table == first


def test_a_large_fleet_fires_ten_shots_a_turn():
    played = series(["expert", "exact"], "salvo", duels=1, fleet=RUSSIAN.fleet, touching="apart")
    assert min(len(moves.cells.split()) for moves in played.notes) >= 20


@pytest.mark.parametrize("name", SETWISE[1:])
def test_an_opening_salvo_tests_no_ship_twice(name):
    cells = salvo_after(name, [], 5)
    near = [
        (a, b)
        for a in cells
        for b in cells
        if a < b and (a.row == b.row or a.column == b.column)
        if abs(a.row - b.row) + abs(a.column - b.column) < 4
    ]
    assert not near


@pytest.mark.parametrize("name", SETWISE)
def test_every_damaged_ship_gets_a_shot(name):
    hits = ["B2 hit", "C2 hit", "A2 miss", "H7 hit", "H8 hit", "H9 miss"]
    assert {parse_cell("D2"), parse_cell("H6")} <= set(salvo_after(name, hits, 4, firing="salvo"))


def test_expert_hurries_to_sink_only_when_that_costs_a_shot():
    def beside(firing):
        salvos = (salvo_after("expert", ["E5 hit"], 5, seed, firing) for seed in range(4))
        return sum(abs(c.row - 4) + abs(c.column - 4) == 1 for cells in salvos for c in cells)

    assert beside("salvo") > beside("salvo:5")


def test_the_levels_keep_their_order():
    names = ["random", "easy", "hunt", "normal", "hard", "expert"]
    turns = [statistics.fmean(turns_taken(name, "salvo:5", 600)) for name in names]
    assert turns == sorted(turns, reverse=True)
    assert turns[-2] < 10.81
    assert 9 < turns[-1] < 10.3
