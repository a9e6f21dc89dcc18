import copy
import warnings

import numpy as np
import pytest

import simcli
from simcli.game.layouts import read_layout
from simcli.game.notation import layout_text
from simcli.gym import duel_env

SMALL = {"board": "4x3", "fleet": "2,2"}


def play(env, actions):
    env.reset()
    for action in actions:
        env.step(action)
    return env


@pytest.mark.parametrize("rules", [{}, {"firing": "salvo", "equal_turns": True, **SMALL}])
def test_it_passes_pettingzoos_checker(rules):
    with warnings.catch_warnings(action="ignore"):  # it frowns on any observation with a mask
        from pettingzoo.test import api_test

        env = duel_env(**rules)
        for seed, agent in enumerate(env.possible_agents):
            env.action_space(agent).seed(seed)
        api_test(env, num_cycles=300)


@pytest.mark.parametrize(
    "rules",
    [
        {"board": "4x3", "fleet": "4,3,3,2"},
        pytest.param({"rules": "german"}, marks=pytest.mark.slow),
    ],
)
def test_the_mask_never_leaves_a_fleet_without_room(rules):
    env, rng = duel_env(**rules), np.random.default_rng(0)
    terms = simcli.Game(**rules).position.rules
    for _ in range(10):
        env.reset()
        for _ in 2 * terms.fleet:
            env.step(rng.choice(np.flatnonzero(env.last()[0]["action_mask"])))
        assert not any(env.terminations.values())
        for fleet in env._fleets:
            assert read_layout(layout_text([berth.ship for berth in fleet]), terms)


FLEETS = [0, 12 + 3, 4, 8]  # A1-B1 and D1-D2, and then A2-B2 and A3-B3


def test_an_agent_sees_its_own_fleet_and_nothing_of_the_others():
    seen = play(duel_env(**SMALL), [*FLEETS, 4, 1]).observe("player_0")["observation"]
    assert seen.reshape(5, -1).tolist() == [
        [0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0],
        [0] * 12,
        [2, 2, 0, 2, 0, 0, 0, 2, 0, 0, 0, 0],
        [0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        [0] * 12,
    ]
    other = play(duel_env(**SMALL), [0, 15, 4, 10, 4, 1]).observe("player_0")["observation"]
    assert (other == seen).all()


@pytest.mark.parametrize(
    ("rules", "shots", "rewards"),
    [
        ({}, [4, 0, 5, 1, 8, 3, 9], [1, -1]),
        ({"equal_turns": True}, [4, 0, 5, 1, 8, 3, 9, 7], [0, 0]),
        ({"firing": "again"}, [0, 0, 1, 3, 7], [-1, 1]),
        ({"firing": "salvo"}, [4, 5, 0, 8, 9], [1, -1]),
        ({}, [4, 0, 4], [-1, 1]),
    ],
)
def test_the_firing_rule_decides_the_turns_and_the_winner(rules, shots, rewards):
    env = play(duel_env(**SMALL, **rules), [*FLEETS, *shots])
    assert all(env.terminations.values())
    assert list(env.rewards.values()) == rewards


def test_a_copy_goes_on_alone():
    env = play(duel_env(**SMALL), [*FLEETS, 4, 0, 5, 1, 8, 3])
    (twin := copy.deepcopy(env)).step(9)
    assert (twin.rewards["player_0"], env.rewards["player_0"]) == (1, 0)


def test_what_is_no_action_or_no_duel_is_refused():
    with pytest.raises(simcli.InputError, match="from 0 to 23"):
        play(duel_env(**SMALL), [24])
    with pytest.raises(simcli.InputError, match="solo games"):
        duel_env(shot_limit=30)


def test_on_a_crowded_sea_the_mask_forbids_a_place_that_is_not_shown_to_leave_room():
    env = duel_env(board="9x9", fleet="5,4,4,3,3,3,2,2,2,2", touching="apart")
    env.reset()
    env.step(12)
    assert not env.last()[0]["action_mask"][118]
    while env.agent_selection == "player_0" and not env.terminations["player_0"]:
        env.step(int(env.last()[0]["action_mask"].nonzero()[0][-1]))
    assert not env.terminations["player_0"]
