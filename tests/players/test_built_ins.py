"""How each built-in plays."""

import itertools

import numpy as np
import pytest

from simcli.game.notation import parse_shot
from simcli.game.rules import Board, Rules
from tests import reference
from tests.support import CASES, damage, game_log, player_for


def choices_after(spec, log, rules=Rules()):  # noqa: B008 (Rules is frozen)
    player, cells = player_for(spec, rules), set()
    for game in range(60):
        player.start(0, game)
        for line in log.split(","):
            player.record(parse_shot(line))
        cells.add(str(player.choose()))
    return cells


def mean_shots(spec, games, touching="allowed"):
    return np.mean(player_for(spec, Rules(touching=touching)).play(0, range(games)).shots)


@pytest.mark.parametrize("touching", ["allowed", "apart"])
@pytest.mark.slow
def test_random_averages_the_known_value(touching):
    # One game's standard deviation is 4.8, so this allows 3.3 standard errors.
    assert mean_shots("random", 100_000, touching) == pytest.approx(17 * 101 / 18, abs=0.05)


def test_each_level_is_clearly_stronger_than_the_last():
    means = [mean_shots(kind, 3000) for kind in ("random", "easy", "hunt", "normal", "hard")]
    assert all(weaker > stronger + 3 for weaker, stronger in itertools.pairwise(means))


@pytest.mark.parametrize(("touching", "limit"), [("allowed", 44.45), ("apart", 39.05)])
@pytest.mark.slow
def test_hard_is_as_strong_as_documented(touching, limit):
    assert mean_shots("hard", 300_000, touching) <= limit


@pytest.mark.parametrize(("follow", "twin"), [(0, "random"), (1, "hunt")])
def test_follow_takes_easy_from_random_to_hunt(follow, twin):
    assert game_log(f"easy:follow={follow}", Rules(), 0) == game_log(twin, Rules(), 0)


@pytest.mark.parametrize("spec", ["hunt", "normal"])
def test_a_hit_is_followed_by_its_neighbours(spec):
    assert choices_after(spec, "E5 hit") == {"E4", "D5", "F5", "E6"}
    assert choices_after(spec, "J5 hit") == {"J4", "I5", "J6"}


@pytest.mark.parametrize(
    ("log", "cells"),
    [
        ("E5 hit, F5 hit", {"D5", "G5"}),
        ("E5 hit, F5 hit, G5 miss", {"D5"}),
        ("E5 hit, F5 hit, G5 miss, D5 miss", {"E4", "E6"}),
        ("E5 hit, F5 hit, G5 miss, D5 miss, E4 sunk E4-E5", {"F4", "F6"}),
        ("A1 hit, H8 hit", {"A2", "B1"}),
    ],
)
def test_normal_works_along_a_line_and_copes_when_it_is_several_ships(log, cells):
    assert choices_after("normal", log) == cells


def test_normal_searches_a_checkerboard():
    for game in range(30):
        search = itertools.takewhile(
            lambda s: s.answer == "miss", game_log("normal", Rules(), game)
        )
        assert len({sum(shot.cell) % 2 for shot in search}) <= 1


def test_normal_searches_wider_once_the_patrol_boat_is_gone():
    player = player_for("normal", Rules())
    for line in ("A1 hit", "B1 sunk A1-B1"):
        player.record(parse_shot(line))
    cells = []
    for _ in range(15):
        cells.append(player.choose())
        player.record(parse_shot(f"{cells[-1]} miss"))
    assert 1 in (len({(c + r) % 3 for c, r in cells}), len({(c - r) % 3 for c, r in cells}))


def test_hard_fires_where_the_most_placements_overlap():
    rules = Rules(Board(6, 6), (4, 3, 3))
    for game in range(10):
        log = game_log("hard", rules, game)
        for turn, shot in enumerate(log):
            before = log[:turn]
            afloat, wrecks, hits = damage(rules, before)
            ships = [c.cells for n in afloat for c in reference.candidates(rules, n, before)]
            density = {
                later.cell: sum(
                    100 ** (cells & hits).bit_count()
                    for cells in ships
                    if cells & reference.bitboard(rules, [later.cell]) and not cells & wrecks
                )
                for later in log[turn:]
            }
            assert density[shot.cell] == max(density.values())


@pytest.mark.parametrize("case", [case for case in CASES if 1 < case.layouts < 500], ids=str)
@pytest.mark.parametrize("spec", ["exact", "montecarlo:samples=100000"])
def test_exact_and_a_pool_that_lists_every_layout_fire_at_the_likeliest_cell(spec, case):
    player = player_for(spec, case.rules)
    for shot in case.shots:
        player.record(shot)
    width = case.rules.board.width
    shot = {s.cell.row * width + s.cell.column for s in case.shots}
    best = max(count for cell, count in enumerate(case.covering) if cell not in shot)
    column, row = player.choose()
    assert case.covering[row * width + column] == best


def test_exact_samples_a_large_fleet_and_still_ignores_its_memo():
    rules = Rules(fleet=(3, 2, 2, 2, 1, 1, 1, 1, 1, 1), board=Board(7, 7))
    assert (
        player_for("exact", rules).play(0, range(2)).shots
        == player_for("exact", rules, memo_size=0).play(0, range(2)).shots
    )


@pytest.mark.parametrize("case", [case for case in CASES if case.layouts > 10_000], ids=str)
def test_a_settled_cell_is_within_a_near_tie_of_the_best(case):
    player, width, losses = player_for("montecarlo", case.rules), case.rules.board.width, []
    shot = {s.cell.row * width + s.cell.column for s in case.shots}
    best = max(count for cell, count in enumerate(case.covering) if cell not in shot)
    for game in range(20):
        player.start(0, game)
        for known in case.shots:
            player.record(known)
        column, row = player.choose()
        losses.append((best - case.covering[row * width + column]) / case.layouts)
    assert sum(losses) / len(losses) < 0.02
