"""The engine, set up for one set of rules: it deals layouts, and tells whether a fleet fits."""

import functools
import hashlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from simcli import engine
from simcli.base.background import interruptible
from simcli.base.errors import InputError
from simcli.game.notation import Cell, Layout, Placement, Shot
from simcli.game.placer import ADAPTIVE, FALLBACK, UNIFORM, Placer
from simcli.game.rules import Firing, Rules, firing_fields, fleet_text

if TYPE_CHECKING:
    from simcli.engine import binding

MAX_ENGINE_SEED = 2**64 - 1
SECRET_SEED_BYTES = 16


def is_secret(seed: int) -> bool:
    """Whether a seed is too long for the engine, and so too long for a bot to search for."""
    return seed > MAX_ENGINE_SEED


def engine_seed(seed: int, game: int, purpose: str = "") -> int:
    """Returns the seed that the engine is given for one game.

    The engine's generator can be inverted, so a secret seed only keys a hash. One game, or one
    purpose, then tells nothing of another.
    """
    if not is_secret(seed):
        return seed
    key, message = seed.to_bytes(SECRET_SEED_BYTES), f"{game} {purpose}".encode()
    return int.from_bytes(hashlib.blake2b(message, key=key, digest_size=8).digest())


def bits_of(indices: Iterable[int]) -> int:
    """Returns the bitboard of these cells."""
    return sum(1 << index for index in indices)


class Sea:
    """The engine's tables for one set of rules. Get one from `sea_for`, which shares them."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.build = engine.build_for(rules.board.cells)
        self.tables = self.build.Sea(
            rules.board.width,
            rules.board.height,
            rules.fleet,
            rules.touching == "apart",
            rules.sunk,
            rules.shot_limit or 0,
            rules.equal_turns,
        )
        rows, columns = range(rules.board.height), range(rules.board.width)
        self.cells = [Cell(column, row) for row in rows for column in columns]
        self.names = list(map(str, self.cells))
        self.indices = {cell: index for index, cell in enumerate(self.cells)}
        self.numbers = {name: index for index, name in enumerate(self.names)}
        self.misses = [Shot(cell, "miss") for cell in self.cells]
        # Cached, because a bot's speed is mostly the cost of these conversions.
        self.shot_from = functools.cache(self._shot_from)
        self.placement_at = functools.cache(self._placement_at)
        self._ship_bits = functools.cache(lambda ship: bits_of(map(self.index_of, ship.cells)))
        # Cached, because on a crowded board making one takes up to a second.
        self.dealer = functools.lru_cache(maxsize=64)(self._dealer)
        self.prior = functools.lru_cache(maxsize=4)(self._prior)

    def deal(self, seed: int, game: int, placer: Placer = UNIFORM) -> Layout:
        """Returns a game's layout, longest ship first. The placer must pass `check_dealable`."""
        ships = self.dealer(placer).deal(engine_seed(seed, game), game)
        return tuple(map(self.placement_at, ships))

    def position(self, shots: Iterable[Shot] = ()) -> "binding.Position":
        position = self.build.Position(self.tables)
        for shot in shots:
            position.record(self.fields_of(shot))
        return position

    def index_of(self, cell: Cell) -> int:
        try:
            return self.indices[cell]
        except KeyError:
            hint = "; rows count from 1" * (cell.row == -1)
            raise InputError(f"{cell} is off the {self.rules.board} board{hint}") from None

    def ends_of(self, ship: Placement) -> "binding.Ends":
        return self.index_of(ship.bow), self.index_of(ship.stern)

    def _placement_at(self, ends: "binding.Ends") -> Placement:
        return Placement(self.cells[ends[0]], self.cells[ends[1]])

    def fleet_bits(self, layout: Layout) -> int:
        return sum(map(self._ship_bits, layout))

    def cells_text(self, indices: Sequence[int]) -> str:
        return " ".join([self.names[index] for index in indices])

    def fields_of(self, shot: Shot) -> "binding.ShotFields":
        ends = self.ends_of(shot.ship) if shot.ship else None
        return self.index_of(shot.cell), shot.answer, shot.length, ends

    def _dealer(self, placer: Placer) -> "binding.Placer":
        placer = FALLBACK if placer == ADAPTIVE else placer
        return self.build.Placer(self.tables, placer.name, placer.ends)

    def _prior(self, placer: Placer) -> "binding.Prior | None":
        return None if placer == UNIFORM else self.build.Prior(self.tables, self.dealer(placer))

    def _shot_from(self, fields: "binding.ShotFields") -> Shot:
        index, answer, length, ends = fields
        return Shot(self.cells[index], answer, length, self.placement_at(ends) if ends else None)


@functools.lru_cache(maxsize=16)
def sea_for(rules: Rules) -> Sea:
    return Sea(rules)


class Hider:
    """Deals one side's fleets through a series. Only the adaptive placer has a memory."""

    def __init__(self, rules: Rules, placer: Placer, firing: Firing = "single") -> None:
        self._sea = sea = sea_for(rules)
        dealer, adapts = sea.dealer(placer), placer == ADAPTIVE
        self._adaptive = sea.build.AdaptivePlacer(dealer, firing_fields(firing)) if adapts else None
        self.dealer = self._adaptive or dealer
        self._dealt = False

    def deal(self, seed: int, game: int) -> Layout:
        self._dealt = True
        seed = engine_seed(seed, game, "hide")  # the opponent sees this side's shots
        return tuple(map(self._sea.placement_at, self.dealer.deal(seed, game)))

    def watch(self, cells: Sequence[int]) -> None:
        """Records the opponent's shots in the duel that has just ended."""
        if self._adaptive and self._dealt:
            self._adaptive.observe(cells)
        self._dealt = False


_SEARCH_BUDGET = 10_000_000  # about half a second
# Placing a ship prunes the candidates of every length, so past this many a step costs more.
_CHEAP_LENGTHS = 5


def _describe(rules: Rules) -> str:
    apart = " with ships apart" if rules.touching == "apart" else ""
    return f"the fleet {fleet_text(rules.fleet)} on a {rules.board} board{apart}"


def is_impossible(rules: Rules, shots: Iterable[Shot] = ()) -> bool:
    """Whether a bounded search proves that no layout gives these answers."""
    budget = _SEARCH_BUDGET * _CHEAP_LENGTHS // max(_CHEAP_LENGTHS, len(set(rules.fleet)))
    return interruptible(sea_for(rules).position(shots).is_possible, budget) is False


def _engine_placer(rules: Rules, placer: Placer = UNIFORM) -> "binding.Placer":
    """Returns the engine's placer. It is cached, so later deals do not wait for it."""
    return interruptible(sea_for(rules).dealer, placer)


def _check_sizes(rules: Rules) -> None:
    board, fleet = rules.board, rules.fleet
    if fleet[0] > max(board.width, board.height):
        raise InputError(f"a ship of length {fleet[0]} does not fit on a {board} board")
    if sum(fleet) > board.cells:
        raise InputError(
            f"the fleet needs {sum(fleet)} cells, and a {board} board has {board.cells}"
        )
    if rules.shot_limit and sum(fleet) > rules.shot_limit:
        raise InputError(
            f"the fleet takes {sum(fleet)} hits to sink, and the shot limit is {rules.shot_limit}"
        )
    # Ships that keep apart, each grown by a row and a column, tile a board grown the same way.
    too_wide = sum(2 * (ship + 1) for ship in fleet) > (board.width + 1) * (board.height + 1)
    if rules.touching == "apart" and too_wide:
        raise InputError(
            f"there is no way to place {_describe(rules)}: "
            "the ships and the water between them need more room than there is"
        )


def check_fits(rules: Rules) -> None:
    """Raises if no layout exists. A fleet that a bounded search cannot settle passes."""
    _check_sizes(rules)
    if _engine_placer(rules).method == "impossible":
        raise InputError(
            f"there is no way to place {_describe(rules)}: "
            "there are cells enough, but the ships clash in every arrangement"
        )


def check_dealable(rules: Rules, placer: Placer = UNIFORM) -> None:
    """Raises unless the placer can hide the fleet. A file's layouts are checked as it is read."""
    _check_sizes(rules)
    if placer.path or _engine_placer(rules, placer).deals:
        return
    check_fits(rules)
    if _engine_placer(rules).method == "undecided":
        raise InputError(
            f"could not decide whether there is a way to place {_describe(rules)}: the search "
            "found none within its budget; use a larger board or fewer ships"
        )
    other = Placer("sequential") if placer == UNIFORM else UNIFORM
    instead = other.name if _engine_placer(rules, other).deals else "file:PATH"
    raise InputError(
        f"{_describe(rules)} fits, but too tightly for the {placer.name} placer; use a larger "
        f"board, fewer ships or --placer {instead}"
    )
