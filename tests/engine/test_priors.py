"""The odds under a prior, against plain enumeration."""

import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings

from simcli.game.placer import Placer
from simcli.game.referee import Referee
from simcli.game.rules import SUNK, TOUCHING, Board, Rules
from simcli.game.sea import sea_for
from tests import reference
from tests.support import game_log, small_positions


def weights_for(rules):
    draw = random.Random(1)
    ships = (ship for n in sorted(set(rules.fleet)) for ship in reference.placements(rules, n))
    return {ship: 2.0 ** draw.randint(-4, 4) for ship in ships}


def enumerated(rules, shots):
    """The number of layouts that answer the shots alike, and each cell's chance."""
    weights, sea = weights_for(rules), sea_for(rules)
    bits = {ship: reference.bitboard(rules, ship.cells) for ship in weights}
    halos = dict(pair for n in set(rules.fleet) for pair in reference.candidates(rules, n, ()))
    by_length = (
        itertools.combinations(reference.placements(rules, n), rules.fleet.count(n))
        for n in dict.fromkeys(rules.fleet)
    )
    count, total, covering = 0, 0, np.zeros(rules.board.cells)
    for layout in (sum(parts, ()) for parts in itertools.product(*by_length)):
        if any(bits[a] & halos[bits[b]] for a, b in itertools.combinations(layout, 2)):
            continue
        referee = Referee(rules, layout)
        if all(referee.answer(shot.cell) == shot for shot in shots):
            weight = math.prod(map(weights.get, layout))
            count, total = count + 1, total + weight
            covering[[sea.indices[cell] for ship in layout for cell in ship.cells]] += weight
    return count, covering / total


def odds(rules, shots, budget, samples=1):
    sea = sea_for(rules)
    prior = sea.build.Prior(sea.tables, {sea.ends_of(s): w for s, w in weights_for(rules).items()})
    layouts, chances, exact, _ = sea.position(shots).odds(budget, samples, 0, prior)
    return layouts, np.array(chances), exact


@settings(max_examples=60)
@given(small_positions(max_ships=3, max_side=4))
def test_a_count_agrees_with_enumeration(position):
    (count, chances), (layouts, found, exact) = enumerated(*position), odds(*position, 10**7)
    assert (layouts, exact) == (count, True)
    assert found == pytest.approx(chances, abs=1e-9)


@pytest.mark.parametrize(("touching", "sunk"), [*itertools.product(TOUCHING, SUNK)])
@pytest.mark.parametrize("fired", [0, 9])
def test_a_sample_agrees_with_enumeration(touching, sunk, fired):
    rules = Rules(Board(5, 4), (3, 2, 2), touching, sunk)
    shots = game_log("hunt", rules, 3)[:fired]
    worth, found, exact = odds(rules, shots, 0, 50_000)
    assert not exact
    assert 1000 < worth <= 50_000
    assert found == pytest.approx(enumerated(rules, shots)[1], abs=2 / math.sqrt(worth))


@pytest.mark.parametrize("name", ["human", "guarded"])
def test_the_prior_of_a_weighted_placer_foretells_its_layouts(name):
    sea, games = sea_for(Rules(Board(6, 5), (4, 3, 2))), 5000
    _, chances, exact, _ = sea.position().odds(10**7, 1, 0, sea.prior(Placer(name)))
    dealt = [c for g in range(games) for s in sea.deal(0, g, Placer(name)) for c in s.cells]
    shares = np.bincount(list(map(sea.index_of, dealt))) / games
    assert exact
    assert shares == pytest.approx(chances, abs=0.025)


def test_the_density_under_a_prior_is_exact_for_the_last_ship():
    rules = Rules(Board(6, 5), (3,))
    sea, log = sea_for(rules), game_log("hunt", rules, 2)
    player = sea.build.Player(sea.tables, "champion", {})
    for fired, shot in enumerate(log):
        counted = sea.position(log[:fired]).odds(10**6, 1, 0)[1]
        unshot = [
            i for i, cell in enumerate(sea.cells) if cell not in {s.cell for s in log[:fired]}
        ]
        chances = np.array(counted)[unshot]
        assert np.array(player.belief())[unshot] == pytest.approx(chances, abs=0.002)
        player.record(sea.fields_of(shot))
