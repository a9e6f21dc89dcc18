"""A duel as a PettingZoo environment, in which both agents place their fleets and then fire."""

import functools
import operator
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import AECEnv

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.notation import Cell, Placement, Shot
from simcli.game.referee import Referee
from simcli.game.rules import FIRING, Cells, Rules, cells_of, placement_from, ship_halo
from simcli.game.sea import bits_of, check_fits, sea_for
from simcli.gym.observations import METADATA, check_mode, observation, render
from simcli.pybot.position import SUNK, History, Position
from simcli.settings.configfile import parse_keywords
from simcli.settings.parsing import POSITION_PARSERS, pop_rules

STATES, LENGTHS, OWN_SHIPS, INCOMING, TO_PLACE = PLANES = range(5)
_SEARCH_BUDGET = 100_000


class _Berth(NamedTuple):
    """A place for a ship. The sets of cells are bits."""

    ship: Placement
    cells: int
    closed: int  # to every other ship


@functools.cache
def _berths(rules: Rules, length: int) -> dict[int, _Berth]:
    """Returns them by action: the first cell's number, plus that of all cells if it runs down."""
    sea = sea_for(rules)

    def bits(cells: Cells) -> int:
        return bits_of(sea.indices[cell] for cell in cells if cell in sea.indices)

    ways = (True, False) if length > 1 else (True,)
    ships = (placement_from(bow, length, across) for across in ways for bow in sea.cells)
    return {
        action: _Berth(ship, bits(cells_of(ship)), bits(ship_halo(ship, rules.touching)))
        for action, ship in enumerate(ships)
        if ship.stern in sea.indices
    }


def _first_fit(rules: Rules, closed: int, placed: int) -> int | None:
    """Returns the cells of the ships still to place, each put where it first fits, or None."""
    taken = 0
    for length in rules.fleet[placed:]:
        free = (berth for berth in _berths(rules, length).values() if not berth.cells & closed)
        if not (berth := next(free, None)):
            return None
        taken, closed = taken | berth.cells, closed | berth.closed
    return taken


def _can_finish(rules: Rules, ships: list[Placement]) -> bool | None:
    """Asks the engine, to which these ships look like sunk ones. None if it cannot tell in time."""
    sea = sea_for(Rules(rules.board, rules.fleet, rules.touching))
    shots = [
        Shot(cell, "sunk", ship.length, ship) if cell == ship.stern else Shot(cell, "hit")
        for ship in ships
        for cell in ship.cells
    ]
    return sea.position(shots).is_possible(_SEARCH_BUDGET)


def _placing_actions(rules: Rules, fleet: list[_Berth]) -> list[int]:
    """Returns the places for the next ship that surely leave room for the rest, or else may."""
    closed = functools.reduce(operator.or_, (it.closed for it in fleet), 0)
    ships = [it.ship for it in fleet]
    rest = _first_fit(rules, closed, len(fleet) + 1)
    fits = {
        action: (rest is not None and not berth.closed & rest)
        or _first_fit(rules, closed | berth.closed, len(fleet) + 1) is not None
        or _can_finish(rules, [*ships, berth.ship])
        for action, berth in _berths(rules, rules.fleet[len(fleet)]).items()
        if not berth.cells & closed
    }
    return [*filter(fits.get, fits)] or [action for action in fits if fits[action] is None]


class DuelEnv(AECEnv[str, dict[str, NDArray[np.int8]], Any]):  # type: ignore[misc]
    """`player_0` places its fleet, then `player_1`, and then `player_0` fires first."""

    metadata = {**METADATA, "name": "battleship_duel_v0", "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **keywords: object) -> None:
        super().__init__()
        check_mode(render_mode)
        parsed = parse_keywords(keywords, POSITION_PARSERS, solo=False)
        self.render_mode, self._firing = render_mode, parsed.get("firing", FIRING)[0]
        self._rules = rules = Rules(**pop_rules(parsed))
        if rules.shot_limit:
            raise InputError("a shot limit is for solo games; give shot_limit='none'")
        check_fits(rules)
        self._shape = len(PLANES), rules.board.height, rules.board.width
        highest = np.full(self._shape, rules.fleet[0], np.int8)
        highest[[STATES, INCOMING]] = SUNK
        self.possible_agents, actions = ["player_0", "player_1"], 2 * rules.board.cells
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, highest, dtype=np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.agents: list[str] = []
        self._keywords = keywords
        self._actions: list[Any] | None = None  # since the last reset

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy plays the same actions again, as the engine's referee cannot be copied."""
        return functools.partial(DuelEnv, self.render_mode, **self._keywords), (), [self._actions]

    def __setstate__(self, state: list[list[Any] | None]) -> None:
        if (actions := state[0]) is not None:
            self.reset()
            for action in actions:
                self.step(action)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Nothing in a duel is random, so the seed has no effect."""
        self.agents = agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._fleets: list[list[_Berth]] = [[], []]
        self._histories = [History(sea_for(self._rules), 0) for _ in agents]
        self._referee: Referee | None = None
        self._salvo: list[Cell] = []
        self._actions = []
        self._give_turn(0)

    def _to_place(self, seat: int) -> int:
        return [*self._rules.fleet, 0][len(self._fleets[seat])]

    def _give_turn(self, seat: int) -> None:
        self._seat, self.agent_selection = seat, self.possible_agents[seat]
        if self._to_place(seat):
            self._legal = _placing_actions(self._rules, self._fleets[seat])
        else:
            self._legal = list(Position(self._histories[seat], tuple(self._salvo))._unshot.values())
        if not self._legal:  # on a sea so crowded that the search could not tell in time
            self._end(1 - seat)

    def _end(self, winner: int | None) -> None:
        for seat, agent in enumerate(self.agents):
            self.rewards[agent] = 0.0 if winner is None else 1.0 if seat == winner else -1.0
            self.terminations[agent], self._legal = True, []
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        seat, board = self.possible_agents.index(agent), self._rules.board
        pending = tuple(self._salvo) if seat == self._seat else ()
        seen = np.zeros(self._shape, np.int8)
        seen[:OWN_SHIPS] = observation(Position(self._histories[seat], pending))
        seen[INCOMING] = observation(Position(self._histories[1 - seat]))[STATES]
        seen[TO_PLACE] = self._to_place(seat)
        for length, ((bow, stern), *_) in zip(self._rules.fleet, self._fleets[seat], strict=False):
            seen[OWN_SHIPS, bow.row : stern.row + 1, bow.column : stern.column + 1] = length
        mask = np.zeros(2 * board.cells, np.int8)
        mask[self._legal] = seat == self._seat
        return {"observation": seen, "action_mask": mask}

    def step(self, action: Any) -> None:
        """An action that the mask forbids loses the duel, as a fault does in a contest."""
        if self._actions is None or not self.agents:
            raise ResetNeeded("no duel is in play; call reset()")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
        elif not self.action_spaces[self.agent_selection].contains(action):
            most = 2 * self._rules.board.cells - 1
            raise InputError(
                f"an action is a whole number from 0 to {most}; got {values.shown(action)}"
            )
        elif action not in self._legal:
            self._end(1 - self._seat)
        elif self._referee:
            self._fire(self._referee, sea_for(self._rules).cells[action])
        else:
            self._place(_berths(self._rules, self._to_place(self._seat))[int(action)])
        self._actions.append(action)

    def _place(self, berth: _Berth) -> None:
        self._fleets[self._seat].append(berth)
        if not self._to_place(1):
            layouts = (tuple(it.ship for it in fleet) for fleet in self._fleets[::-1])
            self._referee = Referee(self._rules, *layouts, firing=self._firing)
        self._give_turn(int(not (self._referee or self._to_place(0))))

    def _fire(self, referee: Referee, cell: Cell) -> None:
        """A salvo takes a step for each cell, and is answered after the last."""
        self._salvo.append(cell)
        if len(self._salvo) == (state := referee.state).due:
            salvo, self._salvo = self._salvo, []
            for shot in referee.answer_salvo(salvo):
                self._histories[self._seat].record(shot)
        if state.won:
            self._end(None if state.drawn else state.seat)
        else:
            self._give_turn(state.seat)

    def render(self) -> Any:
        """Draws the sea that `player_0` fires at, above the one that `player_1` does."""
        seas = (observation(Position(history))[STATES] for history in self._histories)
        return self.render_mode and render(self.render_mode, *seas)

    def close(self) -> None:
        """It holds nothing to release."""
