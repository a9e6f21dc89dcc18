"""What a contest plays, checked and complete."""

import dataclasses
import functools
import hashlib
import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import Firing, Rules, Touching
from simcli.players.player import Side, Terms
from simcli.players.spec import Spec, parse_specs, spec_named
from simcli.settings.config import BaseConfig, Config, Labels, LaneSeat
from simcli.settings.parsing import ONE_FIRING, PARSERS, Parsers, WithBase, just_one

SHOWDOWNS = ("shown", "hidden")
MAX_PLAYERS = 100
MAX_SERIES = 10**8
MAX_DUELS = 100_000
MAX_ROUND = 10**6  # duels in one series of every pairing, which are held in memory together


def _one_placer(value: object, base: Path) -> Any:
    return just_one(lambda typed: PARSERS["placer"](typed, base))(value)  # type: ignore[call-arg]


CONTEST_PARSERS: Parsers = {
    **{
        key: parse
        for key, parse in PARSERS.items()
        if key not in ("games", "cross_placers", "versus", "adjust_luck")
    },
    "touching": just_one(PARSERS["touching"]),
    **ONE_FIRING,
    "placer": WithBase(_one_placer),
    "series": lambda value: values.whole(value, 1, MAX_SERIES),
    "duels": lambda value: values.whole(value, 1, MAX_DUELS),
    "showdown": lambda value: values.choice(value, SHOWDOWNS),
    "gauntlet": values.text,
}


@dataclass(frozen=True)
class Contest(BaseConfig):
    kind, unit_key, game_noun = "contest", "series", "duel"
    label_columns, number_columns = ("player", "opponent"), ("series", "duel")
    shared_keys = (*Config.shared_keys, "placer", "touching", "firing", "showdown", "duels")

    strategy: tuple[Spec, ...] = parse_specs(("hunt", "normal", "hard", "expert"))
    placer: Placer = UNIFORM
    touching: Touching = "allowed"
    firing: Firing = "single"
    showdown: str = "shown"
    gauntlet: str | None = None
    duels: int = 100
    series: int = 20

    @functools.cached_property
    def lanes(self) -> list[tuple[Spec, ...]]:
        """The pairings, in the order of every file."""
        pairs = itertools.combinations(self.strategy, 2)
        return [pair for pair in pairs if self.gauntlet in (None, *(spec.name for spec in pair))]

    @property
    def placers(self) -> list[Placer]:
        return [self.placer, *filter(None, (spec.hides_by for spec in self.strategy))]

    @functools.cached_property
    def seats(self) -> dict[Labels, LaneSeat]:
        return {
            (pair[side].name, pair[1 - side].name): LaneSeat(lane, side)
            for lane, pair in enumerate(self.lanes)
            for side in (0, 1)
        }

    def only(self, lane: int) -> Self:
        return dataclasses.replace(self, strategy=self.lanes[lane], gauntlet=None)

    def describe(self, labels: Labels) -> str:
        return "{} against {}".format(*labels)

    def with_placers(self, change: Callable[[Placer], Placer]) -> Self:
        for placer in self.placers[1:]:  # those of the players must be able to deal too
            change(placer)
        return dataclasses.replace(self, placer=change(self.placer))

    @property
    def all_rules(self) -> list[Rules]:
        return [self.rules(self.touching)]

    @property
    def live_firing(self) -> Firing:
        return self.firing

    @property
    def unit_size(self) -> int:
        return self.duels

    def own_settings(self) -> dict[str, object]:
        return {
            "placer": self.placer.name,
            "touching": self.touching,
            "firing": self.firing,
            "showdown": self.showdown,
            **({"gauntlet": self.gauntlet} if self.gauntlet else {}),
            "duels": self.duels,
        }

    def sides(self, series: int) -> list[Side]:
        """Of two players. Their seeds follow from the contest's, both names and the series."""

        def side(own: Spec, other: Spec) -> Side:
            key = f"{self.seed}\n{own.name}\n{other.name}\n{series}".encode()
            seed = int.from_bytes(hashlib.blake2b(key, digest_size=8).digest())
            return Side(own, own.hides_by or self.placer, seed)

        return [side(*self.strategy), side(*self.strategy[::-1])]

    def terms(self, series: int) -> Terms:
        games = range(series * self.duels, (series + 1) * self.duels)
        first = opener((spec.name for spec in self.strategy), series)
        return Terms(self.first_rules, self.firing, self.showdown == "shown", games, first)


def opener(names: Iterable[str], series: int) -> int:
    """The side that opens a series: in the first, that whose name sorts first."""
    one, other = names
    return (series + (other < one)) % 2


def contest_of(parsed: Mapping[str, Any]) -> Contest:
    """It reads no file of layouts."""
    contest = Contest(**parsed)
    if not 2 <= len(contest.strategy) <= MAX_PLAYERS:
        raise InputError(
            f"a contest takes 2 to {MAX_PLAYERS} players, each with its own -s; "
            f"got {len(contest.strategy)}"
        )
    if contest.gauntlet is not None:
        with blaming("--gauntlet"):
            name = spec_named(contest.gauntlet, contest.strategy).name
        contest = dataclasses.replace(contest, gauntlet=name)
    if (duels := len(contest.lanes) * contest.duels) > MAX_ROUND:
        raise InputError(
            f"one series of every pairing would be {duels:,} duels, and the limit is "
            f"{MAX_ROUND:,}; play more --series of fewer --duels"
        )
    return contest


def playable_contest(parsed: Mapping[str, Any]) -> Contest:
    return contest_of(parsed).ready()
