"""What a tournament plays and where its results go, checked and complete."""

import abc
import dataclasses
import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from simcli.base.errors import InputError
from simcli.game.layouts import ready
from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import FIRING, TOUCHING, Board, Firing, Rules, Sunk, Touching, fleet_text
from simcli.players.faults import Limits
from simcli.players.spec import Spec, parse_specs

FREE_KEYS = {"workers", "scheduler", "out", "overwrite", "resume", "reuse", "quiet", "format"}
# A run may go on with other values of these, if the games so far would be the same.
ADJUSTABLE = ("games", "series", "max_faults")
DEFAULT_FIELD = ("easy", "normal", "hard", "montecarlo", "exact", "expert")
Labels = tuple[str, ...]  # the fields that name a seat in the files


class LaneSeat(NamedTuple):
    """Whoever fires: a run's entry, or one side of a pairing."""

    lane: int
    side: int


class Entry(NamedTuple):
    """One strategy against one placer's layouts. Its games serve every firing rule."""

    spec: Spec
    placer: Placer
    rules: Rules

    @property
    def labels(self) -> tuple[str, str, str]:
        """The columns that name it in a file: strategy, placer and touching."""
        return self.spec.name, self.placer.name, self.rules.touching


def ready_spec(spec: Spec, rules: Rules, directory: Path = Path()) -> Spec:
    """Raises unless its own placers can deal. Their files are read."""
    placer, prior = (own and ready(own, rules, directory) for own in (spec.placer, spec.prior))
    return dataclasses.replace(spec, placer=placer, prior=prior)


@dataclass(frozen=True)
class BaseConfig(abc.ABC):
    """What a run and a contest share. Each field is a key of a config file, and a flag."""

    kind: ClassVar[str]  # the command
    unit_key: ClassVar[str]  # the field that counts the units of work
    game_noun: ClassVar[str]  # what a unit is made of
    label_columns: ClassVar[Labels]  # those that name a seat in the files
    number_columns: ClassVar[tuple[str, ...]]  # those that number its games
    shared_keys: ClassVar[tuple[str, ...]]  # the settings that every lane's records depend on

    strategy: tuple[Spec, ...] = parse_specs(DEFAULT_FIELD)
    board: Board = Rules.board
    fleet: tuple[int, ...] = Rules.fleet
    sunk: Sunk = Rules.sunk
    seed: int = 0
    move_timeout: float = Limits.move
    game_timeout: float = Limits.game
    max_faults: int | None = None
    keep_going: bool = False
    no_games_csv: bool = False
    record: bool = False

    # FREE_KEYS, which change no result.
    workers: int | None = None
    scheduler: str | None = None
    out: Path | None = None
    overwrite: bool = False
    resume: bool = False
    reuse: Path | None = None
    quiet: bool = False
    format: str = "table"

    def __post_init__(self) -> None:
        if self.record and self.no_games_csv:
            raise InputError(
                "--record adds to moves.csv and --no-games-csv leaves it out; give one"
            )

    @property
    @abc.abstractmethod
    def lanes(self) -> list[tuple[Spec, ...]]:
        """Who plays in each lane of work."""

    @property
    @abc.abstractmethod
    def seats(self) -> dict[Labels, LaneSeat]:
        """In the order of the lanes."""

    @abc.abstractmethod
    def only(self, lane: int) -> Self:
        """The settings that play this lane alone, and to the same records."""

    @abc.abstractmethod
    def describe(self, labels: Labels) -> str:
        """Names a seat in a message."""

    @property
    @abc.abstractmethod
    def placers(self) -> list[Placer]: ...

    @abc.abstractmethod
    def with_placers(self, change: Callable[[Placer], Placer]) -> Self:
        """With `--placer` changed."""

    def ready(self, directory: Path = Path()) -> Self:
        """Raises unless every placer can deal. Their files are read, from `directory`."""
        config = self
        for rules in self.all_rules:
            specs = tuple(ready_spec(spec, rules, directory) for spec in self.strategy)
            config = config.with_placers(functools.partial(ready, rules=rules, directory=directory))
            config = dataclasses.replace(config, strategy=specs)
        return config

    @property
    def letters(self) -> dict[str, str]:
        """The layouts files that were read with letters as rows, each mapped to "rows"."""
        own = (placer for spec in self.strategy for placer in (spec.placer, spec.prior) if placer)
        return {str(p.path): p.letters for p in (*self.placers, *own) if p.letters == "rows"}

    @property
    def live_firing(self) -> Firing:
        """The rule that its bots must be able to fire by. A solo game asks for single shots."""
        return FIRING[0]

    @property
    @abc.abstractmethod
    def all_rules(self) -> list[Rules]: ...

    @property
    def first_rules(self) -> Rules:
        return self.all_rules[0]

    @abc.abstractmethod
    def own_settings(self) -> dict[str, object]: ...

    @property
    def units(self) -> int:
        return int(getattr(self, self.unit_key))

    def counted_units(self, count: int) -> str:
        return f"{count:,} {self.number_columns[0] if count == 1 else self.unit_key}"

    @property
    def unit_size(self) -> int:
        """In games or duels."""
        return 1

    @property
    def has_luck(self) -> bool:
        return bool(getattr(self, "adjust_luck", False))

    @property
    def limits(self) -> Limits:
        return Limits(self.move_timeout, self.game_timeout)

    def keeps_moves(self, lane: tuple[Spec, ...]) -> bool:
        """Whether moves.csv has its games."""
        return self.record or (not self.no_games_csv and any(spec.source for spec in lane))

    def rules(self, touching: Touching) -> Rules:
        return Rules(self.board, self.fleet, touching, self.sunk)

    def as_settings(self) -> dict[str, object]:
        """The settings that decide the files, as a config file would give them."""
        return {
            "strategy": [spec.text for spec in self.strategy],
            **self.own_settings(),
            "board": str(self.board),
            "fleet": fleet_text(self.fleet),
            "sunk": self.sunk,
            self.unit_key: self.units,
            "seed": self.seed,
            "move_timeout": self.move_timeout,
            "game_timeout": self.game_timeout,
            "keep_going": self.keep_going,
            "no_games_csv": self.no_games_csv,
            **({"max_faults": self.max_faults} if self.max_faults else {}),
            **({"record": True} if self.record else {}),
        }


@dataclass(frozen=True)
class Config(BaseConfig):
    """Of `battlesim run`."""

    kind, unit_key, game_noun = "run", "games", "game"
    label_columns, number_columns = ("strategy", "placer", "touching"), ("game",)
    shared_keys = ("board", "fleet", "sunk", "seed")

    placer: tuple[Placer, ...] = (UNIFORM,)
    cross_placers: bool = False
    touching: tuple[Touching, ...] = TOUCHING
    firing: tuple[Firing, ...] = FIRING
    games: int = 2000
    adjust_luck: bool = False
    versus: str | None = None  # it changes the standings, and no CSV file

    @functools.cached_property
    def entries(self) -> list[Entry]:
        """In the order of the rows of every file."""
        parts = itertools.product(self.strategy, self.placer, self.all_rules)
        return list(itertools.starmap(Entry, parts))

    @functools.cached_property
    def lanes(self) -> list[tuple[Spec, ...]]:
        return [(entry.spec,) for entry in self.entries]

    @property
    def placers(self) -> list[Placer]:
        return list(self.placer)

    @functools.cached_property
    def seats(self) -> dict[Labels, LaneSeat]:
        return {entry.labels: LaneSeat(lane, 0) for lane, entry in enumerate(self.entries)}

    def only(self, lane: int) -> Self:
        spec, placer, rules = self.entries[lane]
        return dataclasses.replace(
            self, strategy=(spec,), placer=(placer,), touching=(rules.touching,), versus=None
        )

    def describe(self, labels: Labels) -> str:
        return "{} (placer {}, touching {})".format(*labels)

    def with_placers(self, change: Callable[[Placer], Placer]) -> Self:
        return dataclasses.replace(self, placer=tuple(map(change, self.placer)))

    @property
    def all_rules(self) -> list[Rules]:
        return list(map(self.rules, self.touching))

    @property
    def placer_pairs(self) -> list[tuple[int, int]]:
        """Places in `placer`: how the first player of a duel hides, and how the second does."""
        pairs = itertools.product(range(len(self.placer)), repeat=2)
        return [(first, second) for first, second in pairs if self.cross_placers or first == second]

    def own_settings(self) -> dict[str, object]:
        return {
            "placer": [placer.name for placer in self.placer],
            "cross_placers": self.cross_placers,
            "touching": list(self.touching),
            "firing": list(self.firing),
            **({"adjust_luck": True} if self.adjust_luck else {}),
        }
