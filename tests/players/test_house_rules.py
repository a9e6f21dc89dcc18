"""The built-ins in crowded seas, and where a sinking tells little."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simcli
from simcli.game.notation import parse_shot
from simcli.game.rules import SUNK, TOUCHING, Board, Rules
from simcli.game.sea import sea_for
from simcli.players.catalogue import BUILT_INS
from tests.reference import bitboard
from tests.support import GERMAN, all_layouts, battlesim, game_log, player_for, small_rules


def shots(spec, rules, games):
    return np.array(player_for(spec, rules).play(0, range(games)).shots, float)


@settings(max_examples=60)
@given(small_rules(max_side=4, max_ships=4), st.sampled_from(list(BUILT_INS)))
def test_the_true_layout_is_always_among_the_possible_ones(rules, kind):
    sea, log = sea_for(rules), game_log(kind, rules, game=0)
    truth = bitboard(rules, (cell for ship in sea.deal(0, 0) for cell in ship.cells))
    for count in range(0, len(log) + 1, 2):
        possible = all_layouts(rules, log[:count])
        assert truth in possible
        assert sea.position(log[:count]).odds(10**6, 1, 0)[0] == len(possible)


@pytest.mark.parametrize("sunk", SUNK)
@pytest.mark.parametrize("kind", BUILT_INS)
def test_every_strategy_finishes_in_a_crowded_sea(kind, sunk):
    rules = Rules(GERMAN.board, GERMAN.fleet, "apart", sunk)
    assert sum(shot.answer != "miss" for shot in game_log(kind, rules, game=0)) == 30


@pytest.mark.parametrize("kind", ["normal", "hard"])
def test_in_silence_a_closed_line_of_hits_is_left_for_sunk(kind):
    player, beside = player_for(kind, Rules(sunk="silent")), 0
    for game in range(50):
        player.start(0, game)
        for line in ("A1 hit", "B1 hit", "C1 hit", "D1 miss"):
            player.record(parse_shot(line))
        beside += player.choose() in [(0, 1), (1, 1), (2, 1)]
    assert beside < 8  # a random search may come by here too


@pytest.mark.parametrize("kind", ["normal", "hard"])
def test_in_silence_a_line_is_taken_up_again_when_it_cannot_be_a_wreck(kind):
    # The 2-ship could lie on both hits, but then the 3-ship would have no room.
    player = player_for(kind, Rules(Board(3, 3), (3, 2), sunk="silent"))
    for line in ("A1 hit", "B1 hit", "C1 miss", "C2 miss", "C3 miss"):
        player.record(parse_shot(line))
    assert player.choose() in [(0, 1), (1, 1)]


@pytest.mark.parametrize("touching", TOUCHING)
@pytest.mark.parametrize("kind", ["normal", "hard"])
def test_silence_costs_only_a_few_shots(kind, touching):
    silent, reveal = (
        shots(kind, Rules(touching=touching, sunk=s), 2000) for s in ("silent", "reveal")
    )
    assert 1 < (silent - reveal).mean() < {"allowed": 5.5, "apart": 2.5}[touching]


@pytest.mark.slow
def test_expert_loses_little_when_only_lengths_are_told():
    length, reveal = (shots("expert", Rules(sunk=sunk), 2000) for sunk in ("length", "reveal"))
    assert (length - reveal).mean() < 0.1


@pytest.mark.parametrize(("preset", "samples"), [("russian", True), ("hasbro", False)])
def test_a_run_says_when_exact_has_to_sample(caplog, preset, samples):
    assert battlesim("run", preset, "--games", 1, "--workers", 1, "-s", "exact").code == 0
    assert ("exact will sample" in caplog.text) == samples


@pytest.mark.parametrize(
    ("preset", "fleet", "touching", "sunk"),
    [
        ("hasbro", "5+4+3+3+2", "allowed", "length"),
        ("boxed", "5+4+3+3+2", "allowed", "named"),
        ("russian", "4+3+3+2+2+2+1+1+1+1", "apart", "reveal"),
        ("german", "5+4+4+3+3+3+2+2+2+2", "apart", "reveal"),
    ],
)
def test_the_presets_play_their_rules(preset, fleet, touching, sunk):
    summary = simcli.run(preset, strategy="hard", games=2, workers=1).summary
    assert set(zip(summary.fleet, summary.touching, summary.sunk, strict=True)) == {
        (fleet, touching, sunk)
    }


@pytest.mark.slow
def test_expert_is_well_ahead_of_hard_with_the_russian_fleet():
    rules = Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="apart")
    assert shots("expert", rules, 1500).mean() < shots("hard", rules, 1500).mean() - 1.4


def test_in_silence_expert_does_not_fire_again_at_a_ship_of_one_cell():
    rules = Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="apart", sunk="silent")
    assert shots("expert", rules, 20).max() <= 100
