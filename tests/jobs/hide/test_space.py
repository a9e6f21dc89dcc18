"""The arrays of a search agree with the rules."""

import numpy as np
import pytest
from hypothesis import given

from simcli.game.layouts import read_layout
from simcli.game.rules import Board, Rules
from simcli.game.sea import sea_for
from simcli.jobs.hide.methods import Model, crossed, moved
from simcli.jobs.hide.space import Space
from tests.support import RUSSIAN, all_layouts, small_rules


@given(small_rules(max_side=4, max_ships=3))
def test_the_list_is_that_of_plain_enumeration(rules):
    space, sea = Space(rules, symmetric=False), sea_for(rules)
    listed = [
        sea.fleet_bits(read_layout(space.text(row), rules)) for row in space.all_layouts(10**5)
    ]
    assert sorted(listed) == sorted(all_layouts(rules))
    assert space.all_layouts(len(listed) - 1) is None


@pytest.mark.parametrize("board", [Board(4, 4), Board(4, 3)])
def test_a_symmetric_list_has_one_of_each_set_of_images(board):
    rules = Rules(board, (3, 2))
    space = Space(rules, symmetric=True)
    listed = space.all_layouts(1000)
    images = [frozenset(map(tuple, own)) for own in space.images(listed).swapaxes(0, 1)]
    assert sum(map(len, images)) == len(set().union(*images)) == len(all_layouts(rules))


@pytest.mark.parametrize("rules", [Rules(Board(6, 5)), RUSSIAN], ids=str)
def test_every_change_leaves_a_legal_layout(rules):
    space, rng = Space(rules, symmetric=True), np.random.default_rng(0)
    own, mates = space.uniform(40, rng), space.uniform(40, rng)
    changes = moved(space, own, mates, rng), crossed(space, own, mates, rng)
    for changed in (*changes, Model(space).redrawn(own, 1, rng)):
        assert (changed != own).any(axis=1).mean() > 0.25
        for layout in changed:
            read_layout(space.text(layout), rules)
