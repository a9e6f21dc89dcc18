"""Benchmarks of the Gymnasium environments, as `make` and `make_vec` return them, on one core."""

import importlib.util
import logging
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simcli.game.rules import Board
from simcli.jobs.bench.measure import Measurement, best_rate, on_cores

_NAME = "simcli.gym:Battleship-v0"
_POPGYM_RATE = 235_000  # the most that its authors state for their Battleship
_ENVS = 256

_log = logging.getLogger(__name__)


def single_rate(env: Any, actions: Sequence[object], seconds: float) -> float:
    """Steps a second of any environment, with its resets. An episode takes the actions in turn."""

    def episode() -> int:
        env.reset()
        for steps, action in enumerate(actions, 1):
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                return steps
        return len(actions)

    env.reset(seed=0)
    return best_rate(episode, seconds)


def vector_rate(envs: Any, seconds: float) -> float:
    """Each fires at every cell in an order of its own. A step that only resets is not counted."""
    cells = np.tile(np.arange(envs.single_action_space.n), (envs.num_envs, 1))
    batches = list(np.random.default_rng(0).permuted(cells, axis=1).T.copy())
    envs.reset(seed=0)
    return best_rate(lambda: -sum(envs.step(batch)[1].sum() for batch in batches), seconds)


def environments(scale: float) -> Iterator[Measurement]:
    if not importlib.util.find_spec("gymnasium"):
        _log.warning("the gym benchmark is left out: it needs the extra [gym]")
        return
    import gymnasium

    actions = list(np.random.default_rng(0).permutation(Board().cells))
    with on_cores(1):
        one = single_rate(gymnasium.make(_NAME), actions, scale)
        many = vector_rate(gymnasium.make_vec(_NAME, _ENVS), scale)
    yield Measurement("gym, one environment", one, "steps/s", _POPGYM_RATE)
    yield Measurement(
        "gym, vector", many, "steps/s", 10 * _POPGYM_RATE, note=f"{_ENVS} environments"
    )
