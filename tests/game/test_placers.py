import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from simcli.game.placer import PLACERS, UNIFORM, Placer
from simcli.game.rules import TOUCHING, Board, Rules, halo, parse_rules
from simcli.game.sea import sea_for
from tests.reference import bitboard
from tests.support import GERMAN, RUSSIAN, all_layouts, small_rules

NAMED = [Placer(name) for name in PLACERS if ":" not in name]


def layouts_of(rules, name, games=300):
    return [sea_for(rules).deal(0, game, Placer(name)) for game in range(games)]


def gap(one, other):
    """The cells of water between two ships, a diagonal step counting as one."""
    pairs = itertools.product(one.cells, other.cells)
    return min(max(abs(a.column - b.column), abs(a.row - b.row)) for a, b in pairs) - 1


@pytest.mark.parametrize(
    ("rules", "method"),
    [
        ("6x1 3,2", "rejection"),
        ("4x4 3,2", "rejection"),
        ("4x4 2,2,1 apart", "rejection"),
        ("5x5 4,3,2,2 apart", "bounded rejection"),
        ("5x3 3,3,2,2,2,1,1", "bounded rejection"),
        ("4x5 4,3,3,2,2,2,2,1", "bounded rejection"),
        ("9x5 2,2,2,2,2,2,2,2,1,1,1 apart", "profile DP"),
    ],
)
@pytest.mark.slow
def test_every_legal_layout_is_equally_likely(rules, method):
    rules = Rules(**parse_rules(rules))
    assert sea_for(rules).dealer(UNIFORM).method == method
    expected = Counter(all_layouts(rules))
    games = max(3000, 15 * len(expected))
    dealt = Counter(
        bitboard(rules, (c for ship in layout for c in ship.cells))
        for layout in layouts_of(rules, "uniform", games)
    )
    assert dealt.keys() == expected.keys()
    shares = [games * expected[cells] / expected.total() for cells in dealt]
    assert chisquare(list(dealt.values()), shares).pvalue > 0.001


def test_the_36_ways_to_tile_a_board_with_eight_ships_are_equally_likely():
    layouts = layouts_of(Rules(Board(4, 4), (2,) * 8), "uniform", 3600)
    dealt = Counter(map(frozenset, layouts))
    assert len(dealt) == 36
    assert chisquare(list(dealt.values())).pvalue > 0.001


def test_bounded_rejection_agrees_with_the_markov_chain_on_the_german_fleet():
    sea, games = sea_for(GERMAN), 1000
    layouts = layouts_of(GERMAN, "uniform", games)
    dealt = np.bincount([sea.indices[c] for ships in layouts for ship in ships for c in ship.cells])
    sampler = sea.build.Sampler(sea.position(), 100_000, 0)
    samples = sampler.update()
    chances = np.array(sampler.covering()) / samples
    assert sampler.is_correlated()
    assert np.mean((dealt - games * chances) ** 2 / (games * chances * (1 - chances))) < 1.5


def test_a_sea_too_crowded_for_the_exact_methods_is_dealt_by_mcmc():
    rules = Rules(fleet=(*GERMAN.fleet, 1, 1, 1), touching="apart")
    assert sea_for(rules).dealer(UNIFORM).method == "MCMC"
    layouts = layouts_of(rules, "uniform", 200)
    assert len(set(map(frozenset, layouts))) == len(layouts)
    assert all(gap(*ships) >= 1 for ships in itertools.combinations(layouts[0], 2))


def test_a_layout_follows_from_the_seed_and_the_game_and_not_the_sunk_rule():
    layout = sea_for(Rules()).deal(0, 0)
    assert " ".join(map(str, layout)) == "E5-E9 F5-F8 A9-C9 H1-J1 H3-H4"
    assert sea_for(Rules(sunk="silent")).deal(0, 0) == layout
    assert layout not in (sea_for(Rules()).deal(1, 0), sea_for(Rules()).deal(0, 1))


@given(small_rules(max_side=6, max_ships=5) | st.sampled_from([RUSSIAN, GERMAN]), st.integers(0, 9))
def test_every_placer_deals_the_whole_fleet_without_a_clash(rules, game):
    for placer in NAMED:
        layout = sea_for(rules).deal(0, game, placer)
        assert tuple(len(ship.cells) for ship in layout) == rules.fleet
        for one, other in itertools.combinations(layout, 2):
            assert halo(one.cells, rules.touching).isdisjoint(other.cells)


def test_sequential_has_the_bias_of_placing_one_ship_after_another():
    dealt = Counter(layouts_of(Rules(Board(6, 1), (3, 2)), "sequential", 4000))
    shares = [1 / 8 if layout[0].bow.column in (0, 3) else 1 / 4 for layout in dealt]
    assert chisquare(list(dealt.values()), 4000 * np.array(shares)).pvalue > 0.001


@pytest.mark.parametrize("touching", TOUCHING)
def test_edge_lays_every_ship_along_the_border(touching):
    layouts = layouts_of(Rules(touching=touching), "edge")
    cells = {cell for layout in layouts for ship in layout for cell in ship.cells}
    assert cells == {cell for cell in sea_for(Rules()).cells if {0, 9} & set(cell)}


@pytest.mark.parametrize(("touching", "water"), [("allowed", 0), ("apart", 1)])
def test_cluster_lays_every_ship_against_an_earlier_one(touching, water):
    for layout in layouts_of(Rules(touching=touching), "cluster"):
        for count, ship in enumerate(layout[1:], 1):
            assert min(gap(ship, earlier) for earlier in layout[:count]) == water


@pytest.mark.parametrize("touching", TOUCHING)
def test_spread_keeps_two_cells_between_ships_and_turns_some(touching):
    for layout in layouts_of(Rules(touching=touching), "spread"):
        assert all(gap(*ships) >= 2 for ships in itertools.combinations(layout, 2))
        assert {ship.bow.row == ship.stern.row for ship in layout} == {True, False}


def test_two_placers_share_no_luck():
    uniform, sequential = (layouts_of(Rules(), name) for name in ("uniform", "sequential"))
    assert sum(one[0] == other[0] for one, other in zip(uniform, sequential, strict=True)) < 10
