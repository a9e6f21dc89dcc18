"""Whose shots are wanted, and what is known of them so far.

A place counts a run's games, or a pairing's duels through every series.
"""

import dataclasses
import functools
from collections.abc import Collection
from dataclasses import dataclass, field

from simcli.game.notation import parse_layout
from simcli.game.rules import Rules
from simcli.game.sea import Sea, sea_for
from simcli.jobs.replay.stored import retold
from simcli.players.spec import Spec
from simcli.runfolder.schema import ENTRY
from simcli.settings.config import BaseConfig, Config
from simcli.settings.contest import Contest

TOLD_BYTES = 3  # of a shot, as the engine retells it

# The columns that name a shooter, and those that number its games.
LABELS = {"run": ENTRY, "contest": ("player", "opponent")}
NUMBERS = {"run": ("game",), "contest": ("series", "duel")}


class _Reteller:
    """Answers the moves of one sea."""

    def __init__(self, sea: Sea) -> None:
        self._sea, self._indices = sea, {name: index for index, name in enumerate(sea.names)}
        self._ends = functools.cache(lambda ship: sea.ends_of(*parse_layout(ship)))

    def __call__(self, layout: str, cells: str) -> bytes:
        sea = self._sea
        try:
            ships = list(map(self._ends, layout.split()))
            return sea.tables.retell(ships, bytes(map(self._indices.__getitem__, cells.split())))
        except (KeyError, TypeError, ValueError):
            # It is not as it was written. The slow way reads any form, and explains what is wrong.
            fleet, log = retold(sea.rules, layout, cells)
            fired = bytes(sea.indices[shot.cell] for shot in log.shots)
            return sea.tables.retell(list(map(sea.ends_of, fleet)), fired) if fleet else b""


@functools.lru_cache(maxsize=4)
def _reteller(rules: Rules) -> _Reteller:
    return _Reteller(sea_for(rules))


@dataclass
class Shooter:
    """A run's entry, or one side of a pairing."""

    labels: tuple[str, ...]
    lane: BaseConfig  # of its lane alone
    side: int = 0
    told: dict[int, bytes] = field(default_factory=dict)  # by place, as are these:
    shots: dict[int, int] = field(default_factory=dict)  # as the folder has them
    faulted: set[int] = field(default_factory=set)  # on either side

    @functools.cached_property
    def _retell(self) -> _Reteller:
        return _reteller(self.lane.first_rules)

    def take(self, place: int, layout: str, cells: str) -> int:
        """Takes the fields of moves.csv, and returns the number of shots."""
        self.told[place] = told = self._retell(layout, cells)
        return len(told) // TOLD_BYTES

    def game(self, place: int) -> str:
        """Names it in a message."""
        if isinstance(self.lane, Contest):
            return "series {}, duel {} of {} against {}".format(
                *divmod(place, self.lane.duels), *self.labels
            )
        return "game {} of {} (placer {}, touching {})".format(place, *self.labels)


def shooters_of(config: BaseConfig, specs: Collection[Spec]) -> list[Shooter]:
    """In the order that they were entered."""
    if isinstance(config, Contest):
        sides = (
            Shooter((own.name, pair[1 - side].name), config.of_pairing(pair), side)
            for pair in config.lanes
            for side, own in enumerate(pair)
            if own in specs
        )
        names = [spec.name for spec in config.strategy]
        return sorted(sides, key=lambda shooter: list(map(names.index, shooter.labels)))
    assert isinstance(config, Config)
    alone = functools.partial(dataclasses.replace, config, cross_placers=False)
    return [
        Shooter(
            e.labels, alone(strategy=(e.spec,), placer=(e.placer,), touching=(e.rules.touching,))
        )
        for e in config.entries
        if e.spec in specs
    ]
