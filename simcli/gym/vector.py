"""Many environments, stepped in one call of the engine."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.gym.episodes import (
    BEGUN,
    CUT_SHORT,
    METADATA,
    STEP_REWARD,
    WON,
    Episodes,
    Observation,
    Setup,
    begun,
    refuse_options,
)
from simcli.settings.parsing import MAX_SEED

MAX_ENVS = 100_000


class BattleshipVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """It gives just what Gymnasium's SyncVectorEnv would, for the same seeds and actions."""

    def __init__(self, num_envs: int = 1, render_mode: str | None = None, **rules: object) -> None:
        with blaming("num_envs"):
            self.num_envs = values.whole(num_envs, 1, MAX_ENVS)
        self._setup, self.render_mode = Setup(render_mode, rules), render_mode
        self.metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = self._setup.observation_space()
        self.single_action_space = self._setup.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._episodes: Episodes | None = None

    def _seeds(self, seed: int | Sequence[int] | None) -> Sequence[int]:
        if seed is None:
            return list(map(int, self.np_random.integers(2**63, size=self.num_envs)))
        with blaming("seed"):
            seeds = [values.whole(each, 0, MAX_SEED) for each in values.several(seed)]
            if isinstance(seed, Sequence) and len(seeds) != self.num_envs:
                raise InputError(f"expected one number, or a list of {self.num_envs}")
        super().reset(seed=seeds[0])
        return seeds if len(seeds) > 1 else range(seeds[0], seeds[0] + self.num_envs)

    def _info(self, episodes: Episodes) -> dict[str, Any]:
        given = np.ones(self.num_envs, np.bool_)
        return {"action_mask": episodes.unshot.copy(), "_action_mask": given}

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        refuse_options(options)
        if seed is None and self._episodes:
            self._episodes.engine.begin()
        else:
            self._episodes = Episodes(self._setup, self._seeds(seed))
        return self._episodes.observations.copy(), self._info(self._episodes)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        episodes, cells = begun(self._episodes), np.asarray(actions)
        if cells.shape != (self.num_envs,):
            raise InputError(f"expected {self.num_envs} actions, got the shape {cells.shape}")
        try:
            packed = cells.astype(np.int64, casting="same_kind", copy=False).tobytes()
            stages = np.frombuffer(episodes.engine.step(packed), np.int8)
        except (TypeError, ValueError):
            wrong = (a for a in cells.tolist() if a not in range(self._setup.rules.board.cells))
            raise self._setup.refusal(next(wrong, actions)) from None
        rewards = np.where(stages == BEGUN, 0.0, STEP_REWARD)
        ends = stages == WON, stages == CUT_SHORT
        return episodes.observations.copy(), rewards, *ends, self._info(episodes)

    def action_masks(self) -> NDArray[np.bool_]:
        return begun(self._episodes).unshot.astype(np.bool_)

    def render(self) -> Any:
        return self.render_mode and tuple(
            map(self._setup.drawn, begun(self._episodes).observations)
        )
