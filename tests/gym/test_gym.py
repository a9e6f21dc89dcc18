import copy
import itertools
import pickle
import runpy
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from hypothesis import given
from hypothesis import strategies as st

import simcli
from simcli import Game, InputError
from simcli.game.rules import SUNK, TOUCHING
from simcli.gym import observation
from tests.support import ROOT, small_rules

NAME = "simcli.gym:Battleship-v0"
SMALL = {"board": "4x3", "fleet": "2,2,1"}


@pytest.mark.parametrize(
    "rules", [{}, {"rules": "russian"}, {"board": "16x16", "sunk": "silent", "placer": "edge"}]
)
def test_it_passes_gymnasiums_checker(rules):
    check_env(gymnasium.make(NAME, **rules).unwrapped)


def assert_shows_the_runs_games(seed, **rules):
    """So it shows nothing that a bot is not told. All is compared only once the game is over."""
    env = gymnasium.make(NAME, **rules)
    env.action_space.seed(seed)
    for number in range(2):
        game = Game(seed, game=number, **rules)
        seen, info = env.reset(seed=None if number else seed)
        kept = [(seen, info["action_mask"], game.position)]
        while not game.over:
            action = env.action_space.sample(info["action_mask"])
            game.fire(simcli.Cell(*divmod(action, seen.shape[2])[::-1]))
            seen, *outcome, info = env.step(action)
            assert (outcome, list(info)) == ([-1, game.over, False], ["action_mask"])
            assert (env.unwrapped.action_masks() == info["action_mask"]).all()
            kept.append((seen, info["action_mask"], game.position))
        for seen, mask, position in kept:
            assert seen in env.observation_space
            assert seen.base is mask.base is None
            assert data_equivalence(seen, observation(position), exact=True)
            assert (mask == (position.grid.ravel() == 0)).all()
        seen, _, positions = zip(*kept, strict=True)
        assert data_equivalence(np.stack(seen), observation(positions), exact=True)


@pytest.mark.parametrize("given", [lambda position: position, lambda position: [position]])
def test_a_bots_observation_is_its_own(given):
    game = simcli.Game(seed=0)
    seen = observation(given(game.position))
    game.fire("A1")
    assert not seen.any()
    seen[:] = 3
    assert np.count_nonzero(game.position.grid) == 1


@given(small_rules(), st.integers(0, 99))
def test_it_shows_what_a_bot_sees_in_any_small_sea(rules, seed):
    assert_shows_the_runs_games(seed, rules=rules)


@pytest.mark.parametrize(("touching", "sunk"), [*itertools.product(TOUCHING, SUNK)])
def test_and_in_a_large_one(touching, sunk):
    assert_shows_the_runs_games(1, touching=touching, sunk=sunk, board="15x9", placer="human")


def test_a_repeated_shot_wastes_a_step_until_the_episode_is_cut_short():
    env = gymnasium.make(NAME, **SMALL)
    env.reset(seed=0)
    steps = [env.step(5) for _ in range(12)]
    assert [step[1:4] for step in steps] == [(-1, False, False)] * 11 + [(-1, False, True)]
    assert (steps[0][0] == steps[-1][0]).all()
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_writing_to_an_observation_changes_no_other():
    for env, action in ((gymnasium.make(NAME), 0), (gymnasium.make_vec(NAME, 1), [0])):
        seen, info = env.reset(seed=0)
        seen[:], info["action_mask"][:] = 1, 0
        seen, *_, info = env.step(action)
        assert (np.count_nonzero(seen), info["action_mask"].sum()) == (1, 99)


def test_unseeded_environments_differ():
    envs = gymnasium.make_vec(NAME, 20)
    envs.reset()
    seen = [envs.step(np.full(20, cell))[0] for cell in range(50)][-1]
    assert len(np.unique(seen, axis=0)) > 1


@pytest.mark.parametrize("seed", [3, [9, 2, 2, 0, 2**64 - 1]])
@pytest.mark.parametrize(("sunk", "limit"), [*zip(SUNK, [None, -1, 11, 12, 13], strict=True)])
def test_the_vector_form_is_gymnasiums_own(seed, sunk, limit):
    keywords = {"sunk": sunk, "max_episode_steps": limit, "disable_env_checker": True, **SMALL}
    both = [
        gymnasium.make_vec(NAME, 5, mode, render_mode="ansi", **keywords) for mode in (None, "sync")
    ]
    assert not isinstance(both[0], gymnasium.vector.SyncVectorEnv)
    assert both[0].observation_space == both[1].observation_space
    rng = np.random.default_rng(0)
    orders = np.concatenate([rng.permuted(np.tile(range(12), (5, 1)), axis=1).T for _ in range(9)])
    ours, theirs = (
        [
            *(envs.reset(seed=seed), *map(envs.step, orders)),
            *(envs.reset(), *map(envs.step, orders[:9])),
            *(envs.reset(seed=[1, None, None, 4, None]), *map(envs.step, orders[:5])),
            envs.reset(options={"reset_mask": np.arange(5) < 2}),
            *map(envs.step, orders[:30]),
        ]
        for envs in both
    )
    assert data_equivalence(tuple(ours), tuple(theirs), exact=True)
    assert np.any([step[2:4] for step in ours[1:100]], axis=(0, 2)).all()  # both ways to end
    assert both[0].render() == both[1].render()
    assert (both[0].action_masks() == ours[-1][-1]["action_mask"]).all()


@pytest.mark.parametrize("vector", [False, True])
def test_a_generator_that_is_set_decides_the_games_that_follow(vector):
    def games(earlier_seed, generator_seed):
        env = gymnasium.make_vec(NAME, 2) if vector else gymnasium.make(NAME)
        env.reset(seed=[earlier_seed, None] if vector else earlier_seed)
        env.np_random, seen = np.random.default_rng(generator_seed), []
        for _ in range(2):
            env.reset()
            seen += [env.step([cell] * 2 if vector else cell)[0].tolist() for cell in range(40)]
        return seen

    assert games(1, 7) == games(2, 7) == games(None, 7) != games(1, 8)


@pytest.mark.parametrize("action", [-1, 12, 2**70, 1.5, "A1", None])
def test_a_wrong_action_is_refused_and_changes_nothing(action):
    one, many = gymnasium.make(NAME, **SMALL).unwrapped, gymnasium.make_vec(NAME, 2, **SMALL)
    for env, actions in ((one, action), (many, [0, action])):
        env.reset(seed=0)
        with pytest.raises(InputError, match="a whole number from 0 to 11"):
            env.step(actions)
        assert env.action_masks().all()


def test_other_mistakes_are_explained():
    envs = gymnasium.make_vec(NAME, 2)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    envs.reset()
    for mistake, words in (
        (lambda: gymnasium.make(NAME, tuching="apart"), "did you mean 'touching'"),
        (lambda: gymnasium.make(NAME, board="2x2"), "does not fit"),
        (lambda: gymnasium.make_vec(NAME, 10**6), "num_envs: .* to 100,000"),
        (lambda: envs.step([0]), "expected 2 actions"),
        (lambda: envs.reset(seed=[1, 2, 3]), "a list of 2"),
        (lambda: envs.reset(options={"reset_mask": np.ones(3, bool)}), "2 booleans"),
        (lambda: envs.reset(options={"level": 1}), "does not take the options"),
        (lambda: gymnasium.make_vec(NAME, 2, max_episode_steps=0), "max_episode_steps"),
    ):
        with pytest.raises(InputError, match=words):
            mistake()


def test_a_solo_game_refuses_salvos_but_takes_the_other_rules_of_a_salvo_config(tmp_path):
    for make in Game, partial(gymnasium.make, NAME), partial(gymnasium.make_vec, NAME):
        with pytest.raises(InputError, match=r"duel_env\(firing='salvo:3'\)"):
            make(firing="salvo:3")
    (config := tmp_path / "cup.toml").write_text('firing = "salvo"\nboard = "3x3"\nfleet = "2"')
    assert len(Game(rules=config).position.unshot) == 9
    assert gymnasium.make(NAME, rules=config, firing="again").action_space.n == 9


def test_it_is_drawn_without_the_layout(tmp_path):
    (tmp_path / "one.txt").write_text("A1-B1 A3-B3 D2")
    env = gymnasium.make(NAME, render_mode="ansi", placer="file:one.txt", **SMALL)
    env.reset()
    for action in (0, 2, 7):
        env.step(action)
    assert env.render() == "   A  B  C  D\n1  X  .  o  .\n2  .  .  .  #\n3  .  .  .  .\n"


@pytest.mark.slow
def test_the_example_learns_to_beat_normal():
    example = runpy.run_path(str(ROOT / "examples/training/learner.py"), run_name="__main__")
    assert list(example["result"].verdict) == ["better"]


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("vector", [False, True])
def test_a_copy_at_any_step_goes_on_alone_as_the_environment_would(copied, vector):
    rules = {**SMALL, "sunk": "length", "placer": "edge"}
    env = (
        gymnasium.make_vec(NAME, 3, max_episode_steps=9, **rules)
        if vector
        else gymnasium.make(NAME, **rules)
    )
    env = copied(env)
    env.reset(seed=5)
    for action in np.random.default_rng(0).integers(12, size=(60, 3) if vector else 60):
        ahead, result = copied(env).step(action), env.step(action)
        assert data_equivalence(ahead, result)
        if not vector and any(result[2:4]):
            assert data_equivalence(copied(env).reset(), env.reset())
