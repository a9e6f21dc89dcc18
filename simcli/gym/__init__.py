"""Battleship as a Gymnasium environment. It needs the extra `[gym]`.

env = gymnasium.make("simcli.gym:Battleship-v0", touching="apart")
envs = gymnasium.make_vec("simcli.gym:Battleship-v0", num_envs=256)

The vector form steps all its games in one engine call.
"""

import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.layouts import ready
from simcli.game.placer import UNIFORM
from simcli.game.rules import Rules
from simcli.game.sea import MAX_ENGINE_SEED, sea_for
from simcli.gym.observations import METADATA, Observation, check_mode, observation, render
from simcli.pybot.position import SUNK
from simcli.settings.configfile import parse_keywords
from simcli.settings.parsing import DEALING_PARSERS, pop_rules

if TYPE_CHECKING:
    from pettingzoo import AECEnv

__all__ = ["duel_env", "observation"]

# As in the engine's episodes.h.
BEGUN, GOING, WON, CUT_SHORT, LOST = STAGES = range(5)
_ENDINGS = WON, LOST
STATES, LENGTHS = PLANES = range(2)

MAX_ENVS = 100_000
STEP_REWARD = -1.0


def duel_env(render_mode: str | None = None, **rules: object) -> "AECEnv[str, Any, Any]":
    """Returns a duel as a PettingZoo environment. It needs the extra `[pettingzoo]`."""
    from simcli.gym.duel import DuelEnv

    return DuelEnv(render_mode, **rules)


class _Setup:
    """An environment's keyword arguments, checked."""

    def __init__(self, render_mode: str | None, keywords: Mapping[str, object]) -> None:
        check_mode(render_mode)
        parsed = parse_keywords(keywords, DEALING_PARSERS)
        self.rules = rules = Rules(**pop_rules(parsed))
        self.placer = ready(parsed.get("placer", UNIFORM), rules)
        # By the stage that a step leads to. Under a shot limit, all that counts is to win.
        self.rewards = [
            float(stage == WON) if rules.shot_limit else STEP_REWARD if stage != BEGUN else 0.0
            for stage in STAGES
        ]
        self.shape = len(PLANES), rules.board.height, rules.board.width
        highest = np.full(self.shape, SUNK, np.int8)
        highest[LENGTHS] = rules.fleet[0]
        self.observation_space = spaces.Box(0, highest, dtype=np.int8)
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(rules.board.cells)

    def action_error(self, action: object) -> InputError:
        board = self.rules.board
        return InputError(
            f"an action is row * {board.width} + column, a whole number from 0 to "
            f"{board.cells - 1}; got {values.shown(action)}"
        )


class _Episodes:
    """The engine's games in play. Each seed plays the games of a run with that seed, in turn.

    The engine writes to `observations` and `unshot`, so only copies of them are handed out.
    """

    def __init__(self, setup: _Setup, seeds: Sequence[int]) -> None:
        self._setup, self._seeds = setup, [seed & MAX_ENGINE_SEED for seed in seeds]
        sea = sea_for(setup.rules)
        self.engine = sea.build.Episodes(sea.dealer(setup.placer), self._seeds)
        planes = np.frombuffer(self.engine.observations, np.int8)
        self.observations = planes.reshape(-1, *setup.shape)
        self.unshot = np.frombuffer(self.engine.unshot, np.int8).reshape(len(seeds), -1)
        # For a single environment, where indexing would be much of a step's time.
        self.first_observation, self.first_mask = self.observations[0].copy, self.unshot[0].copy

    def begin(self, index: int, seed: int | None = None) -> None:
        """Deals one environment its next game, or with a seed the first game of that run."""
        if seed is not None:
            self._seeds[index] = seed = seed & MAX_ENGINE_SEED
        self.engine.begin_one(index, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Episodes, (self._setup, self._seeds), self.engine.games()

    def __setstate__(self, games: Sequence[tuple[int, bytes]]) -> None:
        self.engine.restore(games)


def _started(episodes: _Episodes | None) -> _Episodes:
    if episodes is None:
        raise ResetNeeded("call reset() first")
    return episodes


def _refuse_options(options: Mapping[str, Any] | None) -> None:
    if options:
        raise InputError(f"reset does not take the options {values.shown(options)}")


class BattleshipEnv(gymnasium.Env[Observation, np.int64]):
    """Sink a hidden fleet in few shots. The keyword arguments are the rules, and placer."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **rules: object) -> None:
        self._setup, self.render_mode = _Setup(render_mode, rules), render_mode
        self.observation_space = self._setup.observation_space
        self.action_space = self._setup.action_space
        self._episodes: _Episodes | None = None
        self._playing = False
        self._seeded: np.random.Generator | None = None  # the `np_random` that a seed last made

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        _refuse_options(options)
        super().reset(seed=seed)
        if seed is None and self._episodes and self.np_random is self._seeded:
            self._episodes.engine.begin()
        else:
            self._seeded = None if seed is None else self.np_random
            seed = int(self.np_random.integers(2**63)) if seed is None else seed
            self._episodes = _Episodes(self._setup, [seed])
        self._playing = True
        return self._episodes.first_observation(), {"action_mask": self._episodes.first_mask()}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not (self._playing and (episodes := self._episodes)):
            raise ResetNeeded("no game is in play; call reset()")
        try:
            stage = episodes.engine.step_first(operator.index(action))
        except (TypeError, ValueError, OverflowError):
            raise self._setup.action_error(action) from None
        self._playing = stage == GOING
        info = {"action_mask": episodes.first_mask()}
        reward, ended = self._setup.rewards[stage], stage in _ENDINGS
        return episodes.first_observation(), reward, ended, stage == CUT_SHORT, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns the mask, by the name that libraries with masked policies call."""
        return np.array(_started(self._episodes).unshot[0], np.bool_)

    def render(self) -> Any:
        mode = self.render_mode
        return mode and render(mode, _started(self._episodes).observations[0, STATES])


class BattleshipVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many environments that give what SyncVectorEnv would, for the same seeds and actions."""

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,  # `make_vec` passes it on; there is no checker
        **rules: object,
    ) -> None:
        with blaming("max_episode_steps"):
            limited = max_episode_steps not in (None, -1)
            self._limit = values.whole(max_episode_steps, 1, 2**63 - 1) if limited else None
        with blaming("num_envs"):
            self.num_envs = values.whole(num_envs, 1, MAX_ENVS)
        self._setup, self.render_mode = _Setup(render_mode, rules), render_mode
        self.metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = self._setup.observation_space
        self.single_action_space = self._setup.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._episodes: _Episodes | None = None
        self._seeded: np.random.Generator | None = None  # the `np_random` that a seed last made
        self._steps = np.zeros(self.num_envs, np.int64)  # of each episode, counted under a limit

    def _seeds(self, seed: object) -> Sequence[int | None]:
        """Returns each environment's seed, or None where it goes on with its run."""
        if seed is None:
            return [None] * self.num_envs
        with blaming("seed"):
            if not isinstance(seed, list | tuple | range | np.ndarray):
                return range(first := values.whole(seed, 0, MAX_ENGINE_SEED), first + self.num_envs)
            if len(seed) != self.num_envs:
                raise InputError(f"expected one number, or a list of {self.num_envs}")
            return [None if it is None else values.whole(it, 0, MAX_ENGINE_SEED) for it in seed]

    def _reset_mask(self, options: Mapping[str, Any]) -> NDArray[np.bool_]:
        _refuse_options({key: value for key, value in options.items() if key != "reset_mask"})
        mask = np.array(options.get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise InputError(f"reset_mask: expected an array of {self.num_envs} booleans")
        return mask

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        mask, seeds = self._reset_mask(options or {}), self._seeds(seed)
        goes_on = self._episodes and self.np_random is self._seeded
        if given := [each for each in seeds if each is not None]:
            super().reset(seed=given[0])
            self._seeded = self.np_random
        if not goes_on:
            drawn = self.np_random.integers(2**63, size=self.num_envs).tolist()
            seeds = [new if own is None else own for own, new in zip(seeds, drawn, strict=True)]
        episodes = self._episodes = self._episodes or _Episodes(self._setup, [0] * self.num_envs)
        for index in np.flatnonzero(mask).tolist():
            episodes.begin(index, seeds[index])
        self._steps[mask] = 0
        info = {"action_mask": episodes.unshot * mask[:, None], "_action_mask": mask}
        return episodes.observations.copy(), info

    def _apply_limit(self, episodes: _Episodes, stages: NDArray[np.int8]) -> NDArray[np.bool_]:
        """Begins the episodes that the limit ended a step ago, and returns those it ends now."""
        for index in np.flatnonzero((self._steps == self._limit) & (stages != BEGUN)).tolist():
            episodes.begin(index)
            stages[index] = BEGUN
        self._steps = np.where(stages == BEGUN, 0, self._steps + 1)
        return np.equal(self._steps, self._limit or 0)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        episodes, cells = _started(self._episodes), np.asarray(actions)
        if cells.shape != (self.num_envs,):
            raise InputError(f"expected {self.num_envs} actions, got the shape {cells.shape}")
        try:
            packed = cells.astype(np.int64, casting="same_kind", copy=False).tobytes()
            stages = np.frombuffer(episodes.engine.step(packed), np.int8)
        except (TypeError, ValueError):
            wrong = (a for a in cells.tolist() if a not in range(self._setup.rules.board.cells))
            raise self._setup.action_error(next(wrong, actions)) from None
        at_limit = self._limit is not None and self._apply_limit(episodes, stages)
        rewards = np.array(self._setup.rewards).take(stages)
        ends = (stages == WON) | (stages == LOST), (stages == CUT_SHORT) | at_limit
        info = {"action_mask": episodes.unshot.copy(), "_action_mask": np.ones(len(cells), bool)}
        return episodes.observations.copy(), rewards, *ends, info

    def action_masks(self) -> NDArray[np.bool_]:
        return _started(self._episodes).unshot.astype(np.bool_)

    def render(self) -> Any:
        seas = _started(self._episodes).observations[:, STATES] if self.render_mode else None
        return None if seas is None else tuple(render(self.render_mode, sea) for sea in seas)


gymnasium.register(
    "Battleship-v0",
    entry_point="simcli.gym:BattleshipEnv",
    vector_entry_point="simcli.gym:BattleshipVectorEnv",
)
