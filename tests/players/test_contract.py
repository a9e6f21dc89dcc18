"""What every built-in must do. A new strategy is picked up from the catalogue."""

import numpy as np
import pytest
from hypothesis import given, settings

from simcli.game.referee import Referee
from simcli.game.rules import TOUCHING, Board, Rules
from simcli.game.sea import sea_for
from simcli.players.catalogue import BUILT_INS
from simcli.settings.config import resolve
from simcli.settings.configfile import read_config
from tests import reference
from tests.support import damage, game_log, play_game, player_for, small_rules

KINDS = list(BUILT_INS)
SMALL = Rules(Board(6, 6), (4, 3, 2))

every_kind = pytest.mark.parametrize("kind", KINDS)
both_rules = pytest.mark.parametrize("rules", [Rules(touching=rule) for rule in TOUCHING], ids=str)


@every_kind
@settings(max_examples=15)
@given(rules=small_rules(max_side=7, max_ships=5))
def test_finishes_with_legal_shots_under_any_rules(kind, rules):
    log = game_log(kind, rules, game=0)
    assert len({shot.cell for shot in log}) == len(log)
    assert sum(shot.answer != "miss" for shot in log) == sum(rules.fleet)


@every_kind
@both_rules
def test_plays_the_same_inside_the_engine_as_through_the_referee(kind, rules):
    refereed = [len(game_log(kind, rules, game, seed=9)) for game in range(5, 9)]
    assert player_for(kind, rules).play(9, range(5, 9)).shots.tolist() == refereed


@every_kind
@pytest.mark.parametrize("mistakes", [0, 0.2])
def test_carries_nothing_from_one_game_to_the_next(kind, mistakes):
    spec = f"{kind}:mistakes={mistakes}"
    together = player_for(spec, SMALL).play(1, range(60)).shots.tolist()
    assert together == [
        player_for(spec, SMALL).play(1, range(g, g + 1)).shots[0] for g in range(60)
    ]


@every_kind
@pytest.mark.parametrize("memo_size", [0, 50])
def test_plays_the_same_with_its_memo_on_off_or_full(kind, memo_size):
    with_memo = player_for(kind, SMALL).play(2, range(300)).shots
    assert player_for(kind, SMALL, memo_size=memo_size).play(2, range(300)).shots == with_memo


@every_kind
def test_fires_alike_at_any_layout_until_an_answer_differs(kind):
    player, logs = player_for(kind, Rules()), []
    for layout in range(4):
        player.start(0, 0)
        logs.append(list(play_game(player, Referee(Rules(), sea_for(Rules()).deal(0, layout)))))
    for log in logs[1:]:
        ours, theirs = next((a, b) for a, b in zip(logs[0], log, strict=False) if a != b)
        assert ours.cell == theirs.cell


@every_kind
def test_does_not_open_the_same_way_in_every_game(kind):
    player, openings = player_for(kind, SMALL), set()
    for game in range(20):
        player.start(0, game)
        openings.add(player.choose())
    assert len(openings) > 1


@every_kind
def test_mistakes_dial_it_down_to_random_fire(kind):
    means = [
        np.mean(player_for(f"{kind}:mistakes={p}", SMALL).play(0, range(1000)).shots)
        for p in (0, 0.6, 1)
    ]
    assert means[2] == pytest.approx(9 * 37 / 10, abs=0.35)
    assert kind == "random" or means[0] < means[1] < means[2]


@pytest.mark.parametrize("kind", KINDS[KINDS.index("normal") :])
@pytest.mark.parametrize("touching", TOUCHING)
@pytest.mark.slow
def test_from_normal_up_never_fires_at_known_water(kind, touching):
    rules = Rules(Board(7, 7), (4, 3, 2), touching)
    for game in range(6):
        log = game_log(kind, rules, game)
        for turn, shot in enumerate(log):
            before = log[:turn]
            afloat, wrecks, hits = damage(rules, before)
            assert any(
                cells & reference.bitboard(rules, [shot.cell])
                and not cells & wrecks
                and not halo & hits & ~cells
                for length in afloat
                for cells, halo in reference.candidates(rules, length, before)
            )


@pytest.mark.parametrize("preset", ["regression", "classic"])
def test_every_built_in_is_in_the_presets_that_hold_them_all(preset):
    assert {spec.kind for spec in resolve(read_config(preset)).strategy} == set(BUILT_INS)
