import math

import pytest
from hypothesis import given, settings

from simcli.game.notation import parse_shot
from simcli.game.odds import COUNTING_BUDGET
from simcli.game.rules import Board, Rules
from simcli.game.sea import sea_for
from tests.support import CASES, all_layouts, covering, small_positions

RUSSIAN = (4, 3, 3, 2, 2, 2, 1, 1, 1, 1)


def count(rules, shots=(), budget=10**7):
    layouts, chances, exact, _ = sea_for(rules).position(shots).odds(budget, 1, 0)
    return (layouts, [round(chance * layouts) for chance in chances]) if exact else None


@pytest.mark.parametrize("case", CASES, ids=str)
def test_every_known_position_to_the_last_digit(case):
    assert count(case.rules, case.shots) == (case.layouts, case.covering)


@pytest.mark.parametrize(
    ("rules", "layouts"),
    [
        (Rules(), 15_046_987_768),
        (Rules(touching="apart"), 1_925_751_392),
        (Rules(Board(8, 8)), 571_126_760),
        (Rules(Board(12, 10)), 50_916_393_352),
    ],
    ids=str,
)
def test_empty_boards(rules, layouts):
    total, cells = count(rules)
    assert (total, sum(cells)) == (layouts, 17 * layouts)


def test_a_corner_and_the_centre_of_the_classic_board():
    _, cells = count(Rules())
    assert (cells[0], cells[44]) == (1_203_741_932, 3_214_027_020)


@settings(max_examples=200)
@given(small_positions(max_ships=5, max_side=4) | small_positions(max_ships=3, max_side=6))
def test_agrees_with_brute_force(position):
    layouts = all_layouts(*position)
    assert count(*position) == (len(layouts), covering(position[0], layouts))


@pytest.mark.parametrize("board", [Board(16, 8), Board(16, 16)], ids=str)
def test_nothing_overflows_when_the_board_fills_its_bitboard(board):
    cells = board.cells
    assert (
        count(Rules(board, (1, 1, 1, 1)))[0]
        == cells * (cells - 1) * (cells - 2) * (cells - 3) // 24
    )
    for touching in ("allowed", "apart"):
        # A hit leaves the layouts through its cell, and has them counted another way.
        rules = Rules(board, (3, 2, 2, 2), touching, "silent")
        through = count(rules)[1]
        for cell in ("A1", "P8", "H4"):
            shot = parse_shot(f"{cell} hit")
            assert count(rules, [shot])[0] == through[sea_for(rules).index_of(shot.cell)]


def test_an_impossible_position_has_no_layouts():
    shots = map(parse_shot, ["A2 miss", "B1 miss", "A1 hit"])
    assert count(Rules(), shots) == (0, [0] * 100)


@pytest.mark.slow
def test_on_a_large_board_the_budget_pays_for_fewer_closed_forms():
    rules = Rules(Board(12, 12), (6, 6, 6, 2, 2, 2))  # over 200,000 forms, and few other steps
    assert count(rules, budget=2_000_000) is None
    assert count(rules, budget=COUNTING_BUDGET * 2)


@pytest.mark.parametrize("hits", [pytest.param(0, marks=pytest.mark.slow), 1, 2, 3, 4, 5])
def test_solve_counts_the_classic_fleet_on_the_largest_board(hits):
    shots = [parse_shot(f"{cell} hit") for cell in ("H8", "E5", "L6", "F12", "K11")[:hits]]
    assert count(Rules(Board(16, 16), sunk="silent"), shots, COUNTING_BUDGET)


def test_a_count_past_its_budget_gives_up():
    assert count(Rules(), budget=1000) is None
    assert count(Rules(fleet=RUSSIAN, touching="apart"), budget=100_000) is None


@pytest.mark.parametrize(
    ("fleet", "layouts"),
    [
        (RUSSIAN, 1_855_545_978_831_780),
        pytest.param((5, 4, 4, 3, 3, 3, 2, 2, 2, 2), 26_509_655_816_984, marks=pytest.mark.slow),
    ],
)
def test_ten_ships_on_the_empty_board(fleet, layouts):
    total, cells = count(Rules(fleet=fleet, touching="apart"), budget=1_000_000)
    assert (total, sum(cells)) == (layouts, sum(fleet) * layouts)
    assert cells == cells[::-1] == [cells[cell % 10 * 10 + cell // 10] for cell in range(100)]


@pytest.mark.parametrize("ships", [10, 12, 20])
def test_counts_past_53_and_64_bits_are_exact(ships):
    layouts, chances, exact, _ = (
        sea_for(Rules(Board(16, 16), (1,) * ships)).position().odds(COUNTING_BUDGET, 1, 0)
    )
    assert (layouts, exact) == (math.comb(256, ships), True)
    assert chances == pytest.approx([ships / 256] * 256, rel=1e-12)
