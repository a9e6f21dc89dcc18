"""What one environment and a vector of them share: the rules, the spaces and the engine's games."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.placer import UNIFORM
from simcli.game.ready import ready
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.players.bots.position import SUNK, Position
from simcli.settings.parsing import MAX_SEED, pop_rules
from simcli.settings.practice import DEALING_PARSERS, parse_keywords

# As in the engine's episodes.h.
BEGUN, GOING, WON, CUT_SHORT = range(4)
STATES, LENGTHS = PLANES = range(2)

STEP_REWARD = -1.0
METADATA = {"render_modes": ["ansi"], "render_fps": 4}

Observation = NDArray[np.int8]


def observation(position: Position) -> Observation:
    """What the environment would show in this position, for a bot that plays a trained policy."""
    seen = np.zeros((len(PLANES), *(grid := position.grid).shape), np.int8)
    seen[STATES] = grid
    for shot in position.shots:
        seen[LENGTHS, shot.cell.row, shot.cell.column] = shot.length or 0
    return seen


class Setup:
    """An environment's keyword arguments, checked."""

    def __init__(self, render_mode: str | None, keywords: Mapping[str, object]) -> None:
        if render_mode is not None:
            values.choice(render_mode, ["ansi"], "render_mode")
        parsed = parse_keywords(keywords, DEALING_PARSERS)
        self.rules = rules = Rules(**pop_rules(parsed))
        self.placer = ready(parsed.get("placer", UNIFORM), rules)
        self.shape = len(PLANES), rules.board.height, rules.board.width

    def observation_space(self) -> spaces.Space[NDArray[Any]]:
        highest = np.full(self.shape, SUNK, np.int8)
        highest[LENGTHS] = self.rules.fleet[0]
        return spaces.Box(0, highest, dtype=np.int8)

    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(self.rules.board.cells)

    def refusal(self, action: object) -> InputError:
        board = self.rules.board
        return InputError(
            f"an action is row * {board.width} + column, a whole number from 0 to "
            f"{board.cells - 1}; got {values.shown(action)}"
        )

    def drawn(self, seen: Observation) -> str:
        from simcli.views.terminal.board import states_map

        return states_map(self.rules.board, seen[STATES].tolist()).plain + "\n"


class Episodes:
    """For each seed, the games of a run with that seed, in turn.

    The engine writes to `observations` and `unshot`, so only copies of them are handed out.
    """

    def __init__(self, setup: Setup, seeds: Sequence[int]) -> None:
        self._given, sea = (setup, seeds), sea_for(setup.rules)
        self.engine = sea.build.Episodes(sea.dealer(setup.placer), [s & MAX_SEED for s in seeds])
        self.observations = np.frombuffer(self.engine.observations, np.int8).reshape(
            -1, *setup.shape
        )
        self.unshot = np.frombuffer(self.engine.unshot, np.int8).reshape(len(seeds), -1)

    def __reduce__(self) -> tuple[Any, ...]:
        return Episodes, self._given, self.engine.games()

    def __setstate__(self, games: Sequence[tuple[int, bytes]]) -> None:
        self.engine.restore(games)


def begun(episodes: Episodes | None) -> Episodes:
    if episodes is None:
        raise ResetNeeded("call reset() first")
    return episodes


def refuse_options(options: Mapping[str, Any] | None) -> None:
    if options:
        raise InputError(f"reset takes no options, got {values.shown(options)}")
