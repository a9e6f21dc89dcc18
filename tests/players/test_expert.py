"""Small games are played on every layout, so their means are exact and need no tolerance."""

import functools
import itertools

import numpy as np
import pytest

from simcli.game.referee import Referee
from simcli.game.rules import Board, Rules
from simcli.players.catalogue import BUILT_INS
from tests import reference
from tests.support import play_game, player_for

TINY = Rules(Board(4, 4), (3, 2))


@functools.cache
def total_shots(spec, rules):
    player, total = player_for(spec, rules), 0
    for layout in itertools.product(*(reference.placements(rules, n) for n in rules.fleet)):
        if len({cell for ship in layout for cell in ship.cells}) == sum(rules.fleet):
            player.start(0, 0)
            total += len(list(play_game(player, Referee(rules, layout))))
    return total


@pytest.mark.parametrize("spec", [*BUILT_INS, "expert:effort=2", "expert:effort=3"])
def test_no_strategy_is_under_the_proven_optimum_over_all_264_layouts(spec):
    assert total_shots(spec, TINY) >= 2309


@pytest.mark.parametrize("sunk", ["reveal", "length"])
def test_playing_shots_out_improves_on_the_policy(sunk):
    rules = Rules(Board(6, 5), (3, 2), sunk=sunk)
    one, two, three = (total_shots(f"expert:effort={effort}", rules) for effort in (1, 2, 3))
    assert two <= one
    assert three < one


@pytest.mark.slow
def test_expert_is_stronger_than_exact_when_sinkings_are_silent_and_ships_apart():
    rules = Rules(touching="apart", sunk="silent")
    exact, expert = (
        np.mean(player_for(k, rules).play(0, range(2000)).shots) for k in ("exact", "expert")
    )
    assert expert < exact


def test_what_earlier_playouts_found_changes_no_choice():
    rules, spec = Rules(Board(6, 6), (4, 3, 2)), "expert:effort=2"
    together = player_for(spec, rules, memo_size=0).play(1, range(40)).shots.tolist()
    assert together == [
        player_for(spec, rules).play(1, range(g, g + 1)).shots[0] for g in range(40)
    ]


@pytest.mark.parametrize("touching", ["allowed", "apart"])
@pytest.mark.slow
def test_expert_is_clearly_stronger_than_the_likeliest_cell(touching):
    exact, expert = (
        np.array(player_for(kind, Rules(touching=touching)).play(0, range(8000)).shots, float)
        for kind in ("exact", "expert")
    )
    gain = exact - expert
    assert gain.mean() > 3 * gain.std() / np.sqrt(len(gain))
