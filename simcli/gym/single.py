"""One environment."""

import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from simcli.gym.episodes import (
    CUT_SHORT,
    GOING,
    METADATA,
    STEP_REWARD,
    WON,
    Episodes,
    Observation,
    Setup,
    begun,
    refuse_options,
)


class BattleshipEnv(gymnasium.Env[Observation, np.int64]):
    """Sink a hidden fleet in few shots. The keyword arguments are the rules, and placer."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **rules: object) -> None:
        self._setup, self.render_mode = Setup(render_mode, rules), render_mode
        self.observation_space = self._setup.observation_space()
        self.action_space = self._setup.action_space()
        self._episodes: Episodes | None = None
        self._playing = False

    def _take(self, episodes: Episodes) -> None:
        # A step is so quick that looking these up would be much of it.
        self._episodes, self._step = episodes, episodes.engine.step_first
        self._observation, self._mask = episodes.observations[0].copy, episodes.unshot[0].copy

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("_step", "_observation", "_mask")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._episodes:
            self._take(self._episodes)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        refuse_options(options)
        super().reset(seed=seed)
        if seed is None and self._episodes:
            self._episodes.engine.begin()
        else:
            seed = int(self.np_random.integers(2**63)) if seed is None else seed
            self._take(Episodes(self._setup, [seed]))
        self._playing = True
        return self._observation(), {"action_mask": self._mask()}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise ResetNeeded("no game is in play; call reset()")
        try:
            stage = self._step(operator.index(action))
        except (TypeError, ValueError, OverflowError):
            raise self._setup.refusal(action) from None
        self._playing = stage == GOING
        info = {"action_mask": self._mask()}
        return self._observation(), STEP_REWARD, stage == WON, stage == CUT_SHORT, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name by which libraries with masked policies ask for it."""
        return np.array(begun(self._episodes).unshot[0], np.bool_)

    def render(self) -> Any:
        return self.render_mode and self._setup.drawn(begun(self._episodes).observations[0])
