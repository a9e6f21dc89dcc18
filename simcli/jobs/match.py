"""One match of `battlesim play`: its settings, the placing of the fleet, and the shots."""

import dataclasses
import functools
import itertools
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from simcli.base import values
from simcli.base.errors import InputError
from simcli.base.values import counted
from simcli.engine import MAX_CELLS
from simcli.game.log import Log
from simcli.game.notation import Cell, Layout, Placement, Shot
from simcli.game.odds import Odds, quick_odds
from simcli.game.placer import UNIFORM, Placer
from simcli.game.referee import Referee
from simcli.game.rules import SALVO, Cells, Firing, Rules, clashing, halo, is_salvo, placement_from
from simcli.game.sea import MAX_ENGINE_SEED, check_dealable, sea_for
from simcli.players.faults import BotFault, Limits, game_seconds
from simcli.players.spec import Spec, parse_spec
from simcli.settings import parsing
from simcli.settings.config import ready_spec
from simcli.settings.configfile import with_config
from simcli.settings.parsing import LIMIT_KEYS, RULE_KEYS, Parsers, Setting

Side = Literal["you", "opponent"]
SIDES: tuple[Side, ...] = get_args(Side)
OTHER: dict[Side, Side] = {"you": "opponent", "opponent": "you"}

# A match is the first block of a run with its seed: these are the games that each side plays.
GAME_OF: dict[Side, int] = {"you": 0, "opponent": 1}

_CONFIG_KEYS = (*RULE_KEYS, *LIMIT_KEYS)
_FRESH_SEEDS = 10**6  # short enough to type

PLAY_PARSERS: Parsers = {
    **parsing.game_parsers(*LIMIT_KEYS, "seed", "overwrite"),
    "strategy": parsing.one_strategy,
    "first": lambda value: values.choice(value, SIDES),
    "save": parsing.parse_path,
}


@dataclass(frozen=True)
class PlayRequest:
    rules: Rules
    seed: int
    strategy: Spec = parse_spec("normal")  # noqa: RUF009 (a Spec is frozen)
    firing: Firing = "single"
    first: Side = "you"
    move_timeout: float = Limits.move
    game_timeout: float | None = None
    memory_limit: int | None = None
    trust: bool = False
    save: Path | None = None
    overwrite: bool = False

    @property
    def limits(self) -> Limits:
        game = self.game_timeout or game_seconds(self.move_timeout, self.rules.board)
        return Limits(self.move_timeout, game, self.memory_limit, self.trust)

    @property
    def is_solo(self) -> bool:
        """Whether the person plays against the shot limit, and the opponent never fires."""
        return bool(self.rules.shot_limit)

    def layout(self, game: int, placer: Placer | None = None) -> Layout:
        """Deals a game's layout. A file's layouts come in turn, from one match to the next."""
        number = self.seed % 2**32 if placer and placer.path else game
        return sea_for(self.rules).deal(self.seed, number, placer or UNIFORM)

    def rematch(self) -> "PlayRequest":
        """Returns the next match's request, with its own seed so that --seed repeats it."""
        return dataclasses.replace(self, seed=(self.seed + 1) % (MAX_ENGINE_SEED + 1))


def resolve_play(config: Sequence[Setting], flags: Sequence[Setting]) -> PlayRequest:
    """Returns the request. It takes only the rules and the bots' limits from a config."""
    parsed = parsing.parse_settings(with_config(config, _CONFIG_KEYS, flags), PLAY_PARSERS)
    rules = Rules(**parsing.pop_rules(parsed))
    check_dealable(rules)
    needs_opponent = [f"--{key}" for key in ("strategy", "first") if key in parsed]
    needs_opponent += [f"--firing {SALVO}"] * (parsed.get("firing") == SALVO)
    if rules.shot_limit and needs_opponent:
        raise InputError(
            f"{needs_opponent[0]} is for a duel, and under a shot limit you play alone; leave it "
            "out, or give --shot-limit none"
        )
    if spec := parsed.get("strategy"):
        parsed["strategy"] = ready_spec(spec, rules)
    return PlayRequest(rules, **{"seed": secrets.randbelow(_FRESH_SEEDS), **parsed})


_BY_LENGTH = {
    6: "battleship",
    5: "carrier",
    4: "heavy cruiser",
    3: "cruiser",
    2: "patrol boat",
    1: "dinghy",
}
_LONGER = "dreadnought"


def ship_names(fleet: tuple[int, ...]) -> list[str]:
    """Returns a distinct name for each ship. Ships of one kind are numbered."""
    kinds = [_BY_LENGTH.get(length, _LONGER) for length in fleet]
    if fleet.count(3) == 2:
        kinds[fleet.index(3) + 1] = "submarine"
    total = Counter(kinds)
    return [
        f"{kind} {kinds[: ship + 1].count(kind)}" if total[kind] > 1 else kind
        for ship, kind in enumerate(kinds)
    ]


def sunk_cells(log: Log) -> set[Cell]:
    """Returns the cells that the answers show to belong to sunk ships."""
    if log.rules.sunk == "named":
        return log.hits - log.named_hits.keys()
    sea = sea_for(log.rules)
    return {sea.cells[index] for index in sea.position(log.shots).sunk_cells()}


def known_water(log: Log) -> Cells:
    """Returns the unshot cells that the touching rule keeps clear of sunk ships."""
    return halo(sunk_cells(log), log.rules.touching).intersection(log.unshot)


@functools.lru_cache(maxsize=1 << 10)
def odds_in(log: Log) -> Odds | None:
    """Returns the odds, or None in a sea too crowded to solve. The review reuses the cache."""
    try:
        return quick_odds(log)
    except InputError:
        return None


class Placing:
    """A fleet that a person is placing. A held ship keeps its place until it is put down."""

    def __init__(self, request: PlayRequest) -> None:
        self._request, self._rules = request, request.rules
        self._sea = sea_for(request.rules)
        self._games = itertools.count(GAME_OF["opponent"])
        self.names = ship_names(request.rules.fleet)
        self.across = request.rules.fleet[0] <= request.rules.board.width
        self._places: dict[int, Placement] = {}
        self.held: int | None = 0

    @property
    def placed(self) -> dict[int, Placement]:
        return {ship: place for ship, place in self._places.items() if ship != self.held}

    @property
    def layout(self) -> Layout | None:
        """The fleet, or None until every ship is placed."""
        if len(self.placed) < len(self.names):
            return None
        return tuple(self._places[ship] for ship in range(len(self.names)))

    def ship_at(self, cell: Cell) -> int | None:
        return next((ship for ship, place in self.placed.items() if cell in place.cells), None)

    def held_at(self, bow: Cell) -> Placement:
        """Returns where the held ship would lie. It may reach off the board."""
        assert self.held is not None
        return placement_from(bow, self._rules.fleet[self.held], self.across)

    def problem(self, bow: Cell) -> str | None:
        """Returns why the held ship may not lie there, if it may not."""
        place = self.held_at(bow)
        if place.stern not in self._sea.indices:
            return "it would run off the board"
        names = {other: self.names[ship] for ship, other in self.placed.items()}
        if other := clashing(place, names, "allowed"):
            return f"it would overlap the {names[other]}"
        if other := clashing(place, names, self._rules.touching):
            return f"it would touch the {names[other]}"
        return None

    def room_from(self, start: Cell) -> Cell | None:
        """Returns the nearest bow at which the held ship may lie."""

        def distance(cell: Cell) -> int:
            return abs(cell.column - start.column) + abs(cell.row - start.row)

        nearest = sorted(self._sea.cells, key=distance)
        return next((cell for cell in nearest if not self.problem(cell)), None)

    def put_down(self, bow: Cell) -> None:
        """Places the held ship and takes up the next. An illegal spot changes nothing."""
        if self.held is not None and not self.problem(bow):
            self._places[self.held] = self.held_at(bow)
            self.put_back()

    def put_back(self) -> None:
        ships = range(len(self.names))
        self.held = next((ship for ship in ships if ship not in self._places), None)

    def pick_up(self, ship: int) -> Cell | None:
        """Holds a ship, and returns the bow of its old place."""
        self.held = ship
        if not (place := self._places.get(ship)):
            return None
        if place.bow != place.stern:
            self.across = place.bow.row == place.stern.row
        return place.bow

    def rotate(self) -> None:
        self.across = not self.across

    def clear(self) -> None:
        self._places, self.held = {}, 0

    def randomise(self) -> None:
        layout = self._request.layout(next(self._games))
        self._places, self.held = dict(enumerate(layout)), None


class Move(NamedTuple):
    side: Side
    shot: Shot
    turn: int


class Match:
    def __init__(self, request: PlayRequest, layout: Layout) -> None:
        self.request = request
        # The fleet that each side fires at.
        self.targets: dict[Side, Layout] = {
            "you": request.layout(GAME_OF["you"], request.strategy.placer),
            "opponent": layout,
        }
        self.moves: list[Move] = []
        self.fault: BotFault | None = None  # the opponent's; it ends the match
        self._seats = [request.first, OTHER[request.first]][: 1 if request.is_solo else 2]
        self.hide(None)

    def hide(self, layout: Layout | None) -> None:
        """Replaces the opponent's dealt fleet with its own, if it gives one before any shot."""
        self.targets["you"] = layout or self.targets["you"]
        targets = (self.targets[side] for side in self._seats)
        self._referee = Referee(self.request.rules, *targets, firing=self.request.firing)

    @property
    def winner(self) -> Side | None:
        if self.fault:
            return "you"
        state = self._referee.state
        return self._seats[state.seat] if state.won and not state.drawn else None

    @property
    def over(self) -> bool:
        return bool(self.fault) or self._referee.state.won or self.log("you").shots_left == 0

    @property
    def to_fire(self) -> Side | None:
        return None if self.over else self._seats[self._referee.state.seat]

    @property
    def due(self) -> int:
        """The number of cells that the side to fire must name at once."""
        return min(self._referee.state.due, self.log("you").shots_left or MAX_CELLS)

    def turns(self, side: Side) -> list[list[Shot]]:
        """Returns the shots of each turn of `side`."""
        own = (move for move in self.moves if move.side == side)
        turns = itertools.groupby(own, key=lambda move: move.turn)
        return [[move.shot for move in moves] for _, moves in turns]

    def salvos(self, side: Side) -> list[list[Shot]]:
        """Returns the groups of shots that `side` named together."""
        if is_salvo(self.request.firing):
            return self.turns(side)
        return [[shot] for shot in self.log(side).shots]

    def log(self, side: Side) -> Log:
        """Returns the shots that `side` fired."""
        return Log(self.request.rules, tuple(shot for by, shot, _ in self.moves if by == side))

    def why_not_fire(self, cell: Cell) -> str | None:
        """Returns why the person's shot at this cell could tell nothing, if that is so."""
        log = self.log("you")
        if cell not in log.unshot:
            return f"{cell} is already shot"
        return f"{cell} is water, next to a sunk ship" if cell in known_water(log) else None

    def filled_up(self, cells: Sequence[Cell]) -> list[Cell]:
        """Returns the person's salvo, made up with known water once no other cell is left."""
        log = self.log("you")
        water = known_water(log)
        if len(cells) + len(water) < len(log.unshot):
            return list(cells)
        return [*cells, *sorted(water)[: max(0, self.due - len(cells))]]

    def fire(self, *cells: Cell) -> list[Shot]:
        """Fires for the side whose turn it is. An IllegalShot changes nothing."""
        side, turn = self.to_fire, self._referee.state.turn
        assert side
        shots = list(self._referee.answer_salvo(cells, self.due))
        self.moves += (Move(side, shot, turn) for shot in shots)
        return shots

    @property
    def outcome(self) -> str:
        name = self.request.strategy.name
        if self.fault:
            return f"You win: {name} faulted ({self.fault.kind}): {self.fault}"
        shots = counted(len(self.log(self.winner or "you").shots), "shot")
        if not self.over:
            against = "" if self.request.is_solo else f" against {name}"
            return f"You left the game{against} after {shots}."
        if self.request.is_solo:
            return f"You win, in {shots}." if self.winner else f"You lose: all {shots} are spent."
        if not self.winner:
            return f"You drew with {name}: both fleets sank in the same turn."
        if self.winner == "you":
            return f"You beat {name} in {shots}."
        return f"You lost to {name}, which took {shots}."
