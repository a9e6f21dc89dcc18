from pathlib import Path

import pytest

import simcli
from simcli.game.log import Log
from simcli.game.notation import layout_text
from simcli.game.odds import Choice, find_odds
from simcli.game.rules import Board, Rules
from simcli.game.sea import sea_for
from simcli.jobs.games import GameRecord
from simcli.jobs.habits import SITUATIONS, Habits
from simcli.players.notes import Fault, Moves
from tests.support import game_log


def exact_costs(rules, shots):
    """Each situation's cost, by a full count before every shot."""
    costs = dict.fromkeys(SITUATIONS, 0)
    for place, shot in enumerate(shots):
        position = simcli.Position.from_log(shots[:place], rules=rules)
        after_sinking = place and shots[place - 1].answer == "sunk"
        situation = SITUATIONS[3 if after_sinking else min(2, len(position.open_hits))]
        costs[situation] += Choice.of(shot, find_odds(Log(rules, tuple(shots[:place])))).cost
    return list(costs.values())


@pytest.mark.parametrize(
    ("rules", "tolerance"),
    [
        (Rules(Board(5, 5), (3, 2)), 1e-4),
        (Rules(Board(6, 5), (3, 3, 2), "apart", "length"), 1e-4),
        (Rules(Board(6, 5), (3, 2, 2), sunk="named"), 1e-4),
        pytest.param(Rules(), 0.05, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_the_sums_are_those_of_a_full_count(rules, tolerance):
    habits, sea, expected = Habits(), sea_for(rules), []
    for game in range(4):
        shots = game_log("hunt", rules, game)
        moves = Moves(game, layout_text(sea.deal(0, game)), " ".join(str(it.cell) for it in shots))
        habits.add(rules, GameRecord((), game, moves=moves))
        expected.append(exact_costs(rules, shots))
    means = [sum(costs) / 4 for costs in zip(*expected, strict=True)]
    assert [habit.cost for habit in habits] == pytest.approx(means, tolerance)


@pytest.mark.parametrize("sunk", ["silent", "unnamed"])
def test_the_likeliest_shots_cost_nothing_where_sinkings_leave_doubt(sunk):
    habits, rules = Habits(), Rules(Board(7, 7), (4, 3, 3, 2), sunk=sunk)
    for seed in range(4):
        game = simcli.Game(seed, rules=rules)
        while not game.over:
            game.fire(game.position.best(game.position.probabilities))
        cells = " ".join(str(shot.cell) for shot in game.position.shots)
        habits.add(rules, GameRecord((), seed, moves=Moves(seed, game.layout, cells)))
    assert (habits.games, sum(habit.cost for habit in habits)) == (4, pytest.approx(0, abs=0.01))


def test_a_game_that_a_fault_cut_short_is_left_out():
    moves, habits = Moves(0, simcli.Game().layout, "A1 A2"), Habits()
    habits.add(Rules(), GameRecord((), 0, moves=moves, fault=Fault(0, 3, "crash", "")))
    assert not list(habits)


def test_a_page_shows_the_habit_that_a_bot_has():
    """It fires as well as can be, except that it looks away from a ship that it has just hit."""
    Path("shy.py").write_text(
        "def shoot(position):\n"
        "    odds, alone = position.probabilities, len(position.open_hits) == 1\n"
        "    is_new = alone and position.shots[-1].answer == 'hit'\n"
        "    return position.best(-odds if is_new else odds)\n"
    )
    simcli.run(strategy="py:shy.py", board="5x5", fleet="3,2", games=8, touching="apart", out="run")
    simcli.marks("run")
    page = Path("run/bots/shy.html").read_text()
    cells = [row.count("100%") for row in page.partition("wastes")[2].split("<tr>")[2:6]]
    assert cells[:3] == [0, 1, 0]
    assert page.count("it fired at") == page.count("One open hit: it fired at") == 1
