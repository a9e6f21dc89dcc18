"""The complete, checked settings of a run and of a contest."""

import abc
import functools
import hashlib
import itertools
import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.layouts import ready
from simcli.game.placer import UNIFORM, Placer, refuse_adaptive
from simcli.game.rules import FIRING, TOUCHING, Board, Firing, Rules, Sunk, Touching, fleet_text
from simcli.game.sea import SECRET_SEED_BYTES, is_secret
from simcli.players.faults import Limits, game_seconds
from simcli.players.player import Side, Terms
from simcli.players.spec import Spec, parse_specs, spec_named
from simcli.settings import parsing
from simcli.settings.pairings import pairings
from simcli.settings.parsing import CONTEST_PARSERS, PARSERS, Parsers, Setting, parse_settings

MAX_MATCHES = 10**6  # rows of matches.csv
MOST_MATCHED = 200  # strategies; the matches of more would cost more than their games
MAX_PAIRINGS = 50_000
MAX_ROUND = 10**6  # duels in one series of every pairing, which are held in memory together

FREE_KEYS = {
    *("trust", "workers", "scheduler", "out", "overwrite", "resume", "reuse", "quiet", "format")
}
_STORED_IF_UNSET = ("seed", "cross_placers", "keep_going", "no_games_csv")
# A run may go on with other values of these, if the games so far would be the same.
ADJUSTABLE = ("games", "series", "max_faults")
DEFAULT_FIELD = ("easy", "normal", "hard", "montecarlo", "exact", "expert")
Labels = tuple[str, ...]  # the fields that name a seat in the files

_log = logging.getLogger(__name__)


class LaneSeat(NamedTuple):
    """A seat's place in the work: a run's entry, or one side of a contest's pairing."""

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
    """Returns the spec with its placers' files read. Raises unless those placers can deal."""
    placer, prior = (own and ready(own, rules, directory) for own in (spec.placer, spec.prior))
    return replace(spec, placer=placer, prior=prior)


def refuse_own_placers(specs: Iterable[Spec]) -> None:
    for spec in specs:
        if spec.placer:
            raise InputError(
                f"{spec.name} has a placer of its own, which is for `battlesim contest`; in a run "
                "every strategy fires at the same layouts, those of --placer"
            )


@dataclass(frozen=True)
class BaseConfig(abc.ABC):
    """What a run and a contest share. Each field is a key of a config file, and a flag."""

    kind: ClassVar[str]  # the command
    parsers: ClassVar[Parsers]  # one for each field
    unit_key: ClassVar[str]  # the field that counts the units of work
    game_noun: ClassVar[str]  # what a unit is made of
    label_columns: ClassVar[Labels]  # those that name a seat in the files
    seat_name: ClassVar[str]  # names it in a message, from those labels
    number_columns: ClassVar[tuple[str, ...]]  # those that number its games
    shared_keys: ClassVar[tuple[str, ...]]  # the settings that every lane's records depend on

    strategy: tuple[Spec, ...] = parse_specs(DEFAULT_FIELD)
    board: Board = Rules.board
    fleet: tuple[int, ...] = Rules.fleet
    sunk: Sunk = Rules.sunk
    equal_turns: bool = False
    seed: int = 0
    move_timeout: float = Limits.move
    game_timeout: float | None = None
    memory_limit: int | None = None
    max_faults: int | None = None
    keep_going: bool = False
    no_games_csv: bool = False
    record: bool = False

    # FREE_KEYS, which a folder never sets. So it cannot grant itself trust.
    trust: bool = False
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

    @classmethod
    @abc.abstractmethod
    def parse(cls, settings: Iterable[Setting]) -> dict[str, Any]:
        """Returns the parsed values by key. Raises for a key that only the other kind has."""

    @classmethod
    def build(cls, parsed: Mapping[str, Any]) -> Self:
        """Returns the config of these parsed values, without reading any layouts file."""
        return cls(**parsed)

    @classmethod
    def playable(cls, parsed: Mapping[str, Any]) -> Self:
        """Returns the config with its layouts files read. Raises unless it can be played."""
        return cls.build(parsed).ready()

    @property
    @abc.abstractmethod
    def lanes(self) -> list[tuple[Spec, ...]]:
        """The players of each lane. A lane is a run's entry or a contest's pairing."""

    @property
    @abc.abstractmethod
    def seats(self) -> dict[Labels, LaneSeat]:
        """Every seat by its labels, in the order of the lanes."""

    @abc.abstractmethod
    def labels(self, lane: int) -> Labels:
        """Returns those of a lane's first seat."""

    @abc.abstractmethod
    def only(self, lane: int) -> Self:
        """Returns the config that plays this lane alone, with the same results."""

    def describe(self, labels: Labels) -> str:
        return self.seat_name.format(*labels)

    @property
    @abc.abstractmethod
    def placers(self) -> list[Placer]: ...

    def ready(self, directory: Path = Path()) -> Self:
        """Returns it with its layouts files read from `directory`. Raises unless all can deal."""
        config = self
        for rules in self.all_rules:
            specs = tuple(ready_spec(spec, rules, directory) for spec in self.strategy)
            config = replace(config._with_ready_placers(rules, directory), strategy=specs)
        return config

    @abc.abstractmethod
    def _with_ready_placers(self, rules: Rules, directory: Path) -> Self: ...

    @property
    def file_placers(self) -> list[Placer]:
        """The placers and priors that come from layouts files."""
        own = (placer for spec in self.strategy for placer in (spec.placer, spec.prior) if placer)
        return [placer for placer in (*self.placers, *own) if placer.path]

    @property
    def letters(self) -> dict[str, str]:
        """The layouts files that were read with letters as rows, each mapped to "rows"."""
        return {p.file: p.letters for p in self.file_placers if p.letters == "rows"}

    @property
    def live_firing(self) -> Firing:
        """The firing rule that bots must support. A solo game asks for single shots."""
        return FIRING[0]

    @property
    @abc.abstractmethod
    def all_rules(self) -> list[Rules]: ...

    @property
    def first_rules(self) -> Rules:
        return self.all_rules[0]

    @property
    def units(self) -> int:
        return int(getattr(self, self.unit_key))

    def counted_units(self, count: int) -> str:
        return f"{count:,} {self.number_columns[0] if count == 1 else self.unit_key}"

    @property
    def unit_size(self) -> int:
        """The number of games or duels in a unit of work."""
        return 1

    @property
    def has_luck(self) -> bool:
        return bool(getattr(self, "adjust_luck", False))

    @property
    def limits(self) -> Limits:
        game = self.game_timeout or game_seconds(self.move_timeout, self.board)
        return Limits(self.move_timeout, game, self.memory_limit, self.trust)

    def keeps_moves(self, lane: tuple[Spec, ...]) -> bool:
        """Whether moves.csv holds the games of these players."""
        return self.record or (not self.no_games_csv and any(spec.source for spec in lane))

    def rules(self, touching: Touching) -> Rules:
        limit = getattr(self, "shot_limit", None)
        return Rules(self.board, self.fleet, touching, self.sunk, limit, self.equal_turns)

    def as_settings(self) -> dict[str, object]:
        """Returns the settings that decide the results, as a config file would give them."""
        given = {it.name: getattr(self, it.name) for it in fields(self)}
        given["fleet"], given["game_timeout"] = fleet_text(self.fleet), self.limits.game
        given["memory_limit"] = self.memory_limit and f"{self.memory_limit >> 20}M"
        return {
            key: _as_written(value)
            for key, value in given.items()
            if key not in (*FREE_KEYS, "versus") and (value or key in _STORED_IF_UNSET)
        }


def _as_written(value: object) -> object:
    match value:
        case tuple():
            return list(map(_as_written, value))
        case Spec(text=text) | Placer(name=text):
            return text
    return str(value) if isinstance(value, Board) else value


@dataclass(frozen=True)
class Config(BaseConfig):
    """The settings of `battlesim run`."""

    kind, unit_key, game_noun = "run", "games", "game"
    parsers, seat_name = PARSERS, "{} (placer {}, touching {})"
    label_columns, number_columns = ("strategy", "placer", "touching"), ("game",)
    shared_keys = ("board", "fleet", "sunk", "shot_limit", "equal_turns", "seed")

    placer: tuple[Placer, ...] = (UNIFORM,)
    cross_placers: bool = False
    touching: tuple[Touching, ...] = TOUCHING
    firing: tuple[Firing, ...] = FIRING
    games: int = 2000
    shot_limit: int | None = None
    adjust_luck: bool = False
    versus: str | None = None  # it changes the standings, and no CSV file

    @classmethod
    def parse(cls, settings: Iterable[Setting]) -> dict[str, Any]:
        settings = list(settings)
        for setting in settings:
            if setting.key not in PARSERS:
                raise InputError(f"{setting.source} is for `battlesim contest`, not for a run")
        return parsing.with_versus(parsing.with_submissions(parse_settings(settings)), cls.strategy)

    @classmethod
    def playable(cls, parsed: Mapping[str, Any]) -> Self:
        """Also drops the touching rule `apart` if it is impossible and was not asked for."""
        config = cls(**parsed)
        config._check()
        try:
            return config.ready()
        except InputError as error:
            if "touching" in parsed:
                raise
            allowed = replace(config, touching=("allowed",)).ready()
            _log.warning("%s; playing only with touching allowed", error)
            return allowed

    def _check(self) -> None:
        options = len(self.placer_pairs) * len(self.touching) * len(self.firing)
        if self.versus and not self.matched:
            raise InputError(
                f"--versus needs win rates, which a run of over {MOST_MATCHED} strategies leaves "
                f"out; afterwards, run: battlesim compare RUN --versus {self.versus}"
            )
        if (matches := len(self.matched) ** 2 * options) > MAX_MATCHES:
            ways = {
                "name fewer strategies or placers": True,
                "name one touching rule": len(self.touching) > 1,
                "name one firing rule": len(self.firing) > 1,
                "leave out --cross-placers": self.cross_placers,
            }
            raise InputError(
                f"these strategies and placers make {matches:,} matches, and the limit is "
                f"{MAX_MATCHES:,}; {', or '.join(way for way, open_ in ways.items() if open_)}"
            )
        refuse_own_placers(self.strategy)
        if self.adjust_luck and self.shot_limit:
            raise InputError(
                "--adjust-luck judges by the mean of shots, and a shot limit by the share of games "
                "cleared; leave out --adjust-luck, or give --shot-limit none"
            )
        for placer in self.placer:
            refuse_adaptive(placer)
            if self.adjust_luck and placer != UNIFORM:
                raise InputError(
                    f"--adjust-luck needs --placer uniform, not {values.printable(placer.name)}: "
                    "luck is told by each shot's true chances, which are known only for uniform "
                    "layouts"
                )
        if self.cross_placers and len(self.placer) == 1:
            _log.warning("--cross-placers changes nothing with one placer")

    @functools.cached_property
    def entries(self) -> list[Entry]:
        """Every entry, in the order of the files' rows."""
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

    def labels(self, lane: int) -> Labels:
        return self.entries[lane].labels

    def only(self, lane: int) -> Self:
        spec, placer, rules = self.entries[lane]
        return replace(
            self, strategy=(spec,), placer=(placer,), touching=(rules.touching,), versus=None
        )

    def _with_ready_placers(self, rules: Rules, directory: Path) -> Self:
        return replace(self, placer=tuple(ready(it, rules, directory) for it in self.placer))

    @property
    def all_rules(self) -> list[Rules]:
        return list(map(self.rules, self.touching))

    @property
    def matched(self) -> tuple[Spec, ...]:
        """The strategies whose duels with each other are worked out."""
        return self.strategy if len(self.strategy) <= MOST_MATCHED else ()

    @property
    def placer_pairs(self) -> list[tuple[int, int]]:
        """The indices in `placer` of a duel's first and second player, for each match."""
        pairs = itertools.product(range(len(self.placer)), repeat=2)
        return [(first, second) for first, second in pairs if self.cross_placers or first == second]


def resolve(settings: Iterable[Setting]) -> Config:
    return Config.playable(Config.parse(settings))


@dataclass(frozen=True)
class Contest(BaseConfig):
    """The settings of `battlesim contest`."""

    kind, unit_key, game_noun = "contest", "series", "duel"
    parsers, seat_name = CONTEST_PARSERS, "{} against {}"
    label_columns, number_columns = ("player", "opponent"), ("series", "duel")
    shared_keys = (*Config.shared_keys, "placer", "touching", "firing", "showdown", "duels")

    strategy: tuple[Spec, ...] = parse_specs(("hunt", "normal", "hard", "expert"))
    placer: Placer = UNIFORM
    touching: Touching = "allowed"
    firing: Firing = "single"
    showdown: str = "shown"
    gauntlet: str | None = None
    opponents: int | None = None
    duels: int = 100
    series: int = 20

    @classmethod
    def parse(cls, settings: Iterable[Setting]) -> dict[str, Any]:
        whys = {
            "adjust_luck": "'s players hide as they like",
            "shot_limit": " has no solo games, and a duel goes on until a fleet is sunk",
        }
        own = []
        for setting in settings:
            why = whys.get(setting.key, " takes series and duels")
            if setting.key in CONTEST_PARSERS:
                own.append(setting)
            elif not setting.is_preset:
                raise InputError(f"{setting.source} is for a run; a contest{why}")
            elif setting.key == "shot_limit":
                _log.warning("the preset's shot limit is left out: a contest%s", why)
        return parsing.with_submissions(parse_settings(own, CONTEST_PARSERS))

    @classmethod
    def build(cls, parsed: Mapping[str, Any]) -> Self:
        contest = cls(**parsed)
        if len(contest.strategy) < 2:
            raise InputError("a contest takes at least 2 players, each with its own -s; got 1")
        if contest.gauntlet is not None and contest.opponents:
            raise InputError("--gauntlet and --opponents each choose the pairings; give one")
        if contest.gauntlet is not None:
            with blaming("--gauntlet"):
                name = spec_named(contest.gauntlet, contest.strategy).name
            contest = replace(contest, gauntlet=name)
        if len(contest.lanes) > MAX_PAIRINGS:
            raise InputError(
                f"these players make {len(contest.lanes):,} pairings, and the limit is "
                f"{MAX_PAIRINGS:,}; give each fewer, as with --opponents 20"
            )
        if (duels := len(contest.lanes) * contest.duels) > MAX_ROUND:
            raise InputError(
                f"one series of every pairing would be {duels:,} duels, and the limit is "
                f"{MAX_ROUND:,}; play more --series of fewer --duels"
            )
        return contest

    @functools.cached_property
    def lanes(self) -> list[tuple[Spec, ...]]:
        """The pairings, in the order of every file."""
        field = self.strategy
        pairs = pairings([spec.name for spec in field], self.seed, self.gauntlet, self.opponents)
        return [(field[one], field[other]) for one, other in pairs]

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

    def labels(self, lane: int) -> Labels:
        return tuple(spec.name for spec in self.lanes[lane])

    def only(self, lane: int) -> Self:
        return replace(self, strategy=self.lanes[lane], gauntlet=None, opponents=None)

    def _with_ready_placers(self, rules: Rules, directory: Path) -> Self:
        for placer in self.placers[1:]:  # those of the players must be able to deal too
            ready(placer, rules, directory)
        return replace(self, placer=ready(self.placer, rules, directory))

    @property
    def all_rules(self) -> list[Rules]:
        return [self.rules(self.touching)]

    @property
    def live_firing(self) -> Firing:
        return self.firing

    @property
    def unit_size(self) -> int:
        return self.duels

    def sides(self, series: int) -> list[Side]:
        """Returns a pairing's two sides, seeded by the contest's seed, names and series."""
        # Two built-ins have nobody to hide from, and short seeds let the engine play their series.
        is_long = is_secret(self.seed) and any(spec.source for spec in self.strategy)
        size = SECRET_SEED_BYTES if is_long else 8

        def side(own: Spec, other: Spec) -> Side:
            key = f"{self.seed}\n{own.name}\n{other.name}\n{series}".encode()
            seed = int.from_bytes(hashlib.blake2b(key, digest_size=size).digest())
            return Side(own, own.hides_by or self.placer, seed)

        return [side(*self.strategy), side(*self.strategy[::-1])]

    def terms(self, series: int) -> Terms:
        games = range(series * self.duels, (series + 1) * self.duels)
        first = opener((spec.name for spec in self.strategy), series)
        return Terms(self.first_rules, self.firing, self.showdown == "shown", games, first)


def opener(names: Iterable[str], series: int) -> int:
    """Returns the side that fires first in a series. In series 0, its name sorts first."""
    one, other = names
    return (series + (other < one)) % 2
