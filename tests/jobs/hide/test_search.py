"""What a search finds, and what its figures rest on."""

import itertools
import logging
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import simcli
from simcli.game.layouts import read_layout
from simcli.game.notation import layout_text
from simcli.game.placer import Placer
from simcli.game.rules import Board, Rules
from simcli.game.sea import sea_for
from simcli.jobs.run.work import Games
from tests import reference
from tests.players.bots.support import python_bot
from tests.support import player_for

TINY = {"board": "4x4", "fleet": "3,2", "workers": 1}
RULES = Rules(Board(4, 4), (3, 2))


def true_mean(strategy, layout, games, rules=RULES):
    ends = b"".join(bytes(sea_for(rules).ends_of(ship)) for ship in read_layout(layout, rules))
    return np.mean(player_for(strategy, rules).play(99, range(games), Placer("one", ends)).shots)


def every_layout():
    pairs = itertools.product(*(reference.placements(RULES, length) for length in RULES.fleet))
    return [layout_text(pair) for pair in pairs if set(pair[0].cells).isdisjoint(pair[1].cells)]


@pytest.mark.parametrize("strategy", ["hard", "normal"])
@pytest.mark.slow
def test_on_a_tiny_sea_it_finds_the_true_worst(strategy):
    found = simcli.hide(against=strategy, games=100_000, **TINY)
    means = {layout: true_mean(strategy, layout, 1000) for layout in every_layout()}
    assert (len(means), found.attrs["method"]) == (264, "list")
    rivals = sorted(means, key=means.get)[-24:]
    worst = max(true_mean(strategy, layout, 10_000) for layout in rivals)
    [row] = found.itertuples()
    assert true_mean(strategy, row.layout, 10_000) == pytest.approx(worst, abs=0.06)
    assert row.mean_shots == pytest.approx(worst, abs=0.1)
    assert row.uniform_shots == pytest.approx(np.mean(list(means.values())), abs=0.1)


@pytest.mark.slow
def test_a_bot_that_never_turns_the_board_is_beaten_in_its_last_corner():
    found = simcli.hide(against=python_bot("scan.py"), games=2000, count=3, **TINY)
    assert all("D4" in layout for layout in found.layout)
    assert list(found.mean_shots) == [16, 16, 16]


@pytest.mark.parametrize("method", ["evolve", "model"])
@pytest.mark.parametrize(("strategy", "least"), [("hard", 22.5), ("hard:mistakes=0.1", 21.5)])
def test_each_method_finds_a_blind_spot(method, strategy, least):
    sea = {"board": "6x6", "fleet": "4,3,2"}
    found = simcli.hide(against=strategy, method=method, games=12_000, workers=1, **sea)
    assert found.attrs["method"] == method
    assert found.uniform_shots[0] < 20
    assert true_mean(strategy, found.layout[0], 2000, Rules(Board(6, 6), (4, 3, 2))) > least


@pytest.mark.parametrize("method", ["auto", "evolve", "model"])
@pytest.mark.parametrize("budget", [40, 401, 1500])
def test_the_figures_come_from_new_games_within_the_budget(method, budget):
    with mock.patch.object(Games, "__call__", autospec=True, side_effect=Games.__call__) as play:
        found = simcli.hide(against="hard", method=method, games=budget, count=2, workers=1)
    chunks = [call.args for call in play.call_args_list]
    assert sum(len(games) for _, games in chunks) == found.attrs["games"] <= budget
    fresh = [n for work, games in chunks if work.entry.placer == Placer() for n in games]
    later = [n for _, games in chunks for n in games if n >= min(fresh)]
    assert sorted(later) == sorted(fresh * 2)
    assert found.games.sum() == len(fresh)


def test_mirror_images_only_make_up_the_number(caplog):
    line = {"against": "hard", "board": "4x1", "fleet": "2", "games": 2000, "workers": 1}
    assert list(simcli.hide(count=2, **line).layout) == ["A1-B1", "B1-C1"]
    assert list(simcli.hide(count=5, **line).layout) == ["A1-B1", "C1-D1", "B1-C1"]
    assert caplog.messages == ["The search met only 3 layouts."]


@pytest.mark.slow
def test_a_fault_is_no_hiding_place(caplog):
    """It scans from A1, and crashes where it would come to D4: on its worst layouts."""
    Path("shy.py").write_text(
        "import simcli\n"
        "class Shy(simcli.Strategy):\n"
        "    def shoot(self, position):\n"
        "        return position.unshot[:-1][0]\n"
    )
    found = simcli.hide(against="py:shy.py", board="4x2", fleet="2", games=200, workers=1)
    assert (found.layout[0], found.mean_shots[0]) in {("B2-C2", 7), ("C1-C2", 7)}
    assert found.attrs["faults"] > found.attrs["uniform"]["faults"] > 0
    assert found.uniform_shots[0] < 7
    assert "raised IndexError" in caplog.text


def test_a_slow_search_names_a_smaller_budget(monkeypatch, caplog):
    clock = mock.Mock(monotonic=itertools.count(step=60).__next__)
    monkeypatch.setattr("simcli.jobs.hide.space.time", clock)
    with caplog.at_level(logging.WARNING):
        simcli.hide(against="hard", games=3000, **TINY)
    [message] = caplog.messages
    assert "at this pace, 3,000 games will take" in message
    assert "--games" in message


@pytest.mark.slow
@pytest.mark.parametrize(("strategy", "least"), [("hard", 67.0), ("normal", 51.3)])
def test_the_default_budget_finds_the_known_blind_spots(strategy, least):
    assert simcli.hide(against=strategy, sunk="length", workers=1).mean_shots[0] >= least


def test_under_a_shot_limit_it_seeks_the_layouts_that_are_cleared_least():
    tiny = {"against": "hard", "board": "4x4", "fleet": "3,2", "games": 60_000, "count": 30}
    found = simcli.hide(shot_limit=11, **tiny)
    assert not found.mean_shots.is_monotonic_decreasing
    assert (found.cleared.diff().dropna() > -0.05).all()
    assert found.cleared_ci_high[0] < found.attrs["uniform"]["cleared_ci_low"]
