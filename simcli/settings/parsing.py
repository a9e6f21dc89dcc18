"""Turns settings into a Config. Flags, config files and Python arguments all pass through here."""

import contextlib
import dataclasses
import logging
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.textio import FORMATS
from simcli.game.placer import UNIFORM, Placer, parse_placers, refuse_adaptive
from simcli.game.rules import (
    SUNK,
    TOUCHING,
    Rules,
    parse_board,
    parse_firing,
    parse_fleet,
    refuse_salvo,
)
from simcli.players.names import name_among, name_key
from simcli.players.spec import Spec, parse_specs
from simcli.players.sweep import MAX_STRATEGIES
from simcli.settings.config import Config

MAX_GAMES = 10**10
MAX_MATCHES = 10**6  # rows of matches.csv
MAX_PLACERS = 50
MAX_SEED = 2**64 - 1
MAX_SECONDS = 1e6
MAX_WORKERS = 512

Parsers = Mapping[str, Callable[[object], Any]]

_ADDRESS = re.compile(r"([a-z]+://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>\d{1,5})", re.ASCII)

_log = logging.getLogger(__name__)


class Setting(NamedTuple):
    key: str
    value: object
    source: str  # names it in a message: a flag, or a file and line
    base: Path = Path()  # what a relative path starts from
    is_preset: bool = False


@dataclasses.dataclass(frozen=True)
class WithBase:
    """A parser that needs to know what relative paths start from, as to read or match files."""

    parse: Callable[[object, Path], Any]

    def __call__(self, value: object, base: Path = Path()) -> Any:
        return self.parse(value, base)


def _strategies(value: object, base: Path) -> tuple[Spec, ...]:
    given = values.several(value)
    specs = parse_specs(given[: MAX_STRATEGIES + 1], base)
    if not 0 < len(specs) <= MAX_STRATEGIES:
        raise InputError(
            f"expected 1 to {MAX_STRATEGIES} strategies, got {max(len(given), len(specs)):,}"
        )
    return specs


def _placers(value: object, base: Path) -> tuple[Placer, ...]:
    typed = map(values.text, values.several(value))
    placers = dict.fromkeys(placer for text in typed for placer in parse_placers(text, base))
    if len(placers) > MAX_PLACERS:
        raise InputError(f"expected 1 to {MAX_PLACERS} placers, got {len(placers):,}")
    return tuple(placers)


def _seconds(value: object) -> float:
    return values.real(value, 0.001, MAX_SECONDS)


def _address(value: object) -> str:
    found = _ADDRESS.fullmatch(address := values.text(value))
    if not found or not 0 < int(found["port"]) < 1 << 16:
        raise InputError(f"expected an address such as tcp://HOST:8786, got {values.shown(value)}")
    return address


def _each(parse: Callable[[str], str]) -> Callable[[object], tuple[str, ...]]:
    def parse_all(value: object) -> tuple[str, ...]:
        words = (word for item in values.several(value) for word in str(item).split(","))
        return tuple(dict.fromkeys(map(parse, words)))

    return parse_all


def _choices(known: Collection[str]) -> Callable[[object], tuple[str, ...]]:
    return _each(lambda word: values.choice(word, known))


def parse_path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or not str(value).strip() or "\0" in str(value):
        raise InputError(f"expected a path, got {values.shown(value)}")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path's own raises on a stray ~)


def just_one(parse: Callable[[object], tuple[Any, ...]]) -> Callable[[object], Any]:
    """Returns a parser that takes one value where `parse` takes several."""

    def parse_one(value: object) -> Any:
        found = parse(value)
        if len(found) > 1:
            raise InputError(f"expected one value, got {len(found)}")
        return found[0]

    return parse_one


PARSERS: Parsers = {
    "strategy": WithBase(_strategies),
    "placer": WithBase(_placers),
    "cross_placers": values.truth,
    "versus": values.text,
    "adjust_luck": values.truth,
    "touching": _choices(TOUCHING),
    "firing": _each(lambda word: refuse_salvo(parse_firing(word))),
    "board": parse_board,
    "fleet": parse_fleet,
    "sunk": just_one(_choices(SUNK)),
    "games": lambda value: values.whole(value, 1, MAX_GAMES),
    "seed": lambda value: values.whole(value, 0, MAX_SEED),
    "move_timeout": _seconds,
    "game_timeout": _seconds,
    "max_faults": lambda value: values.whole(value, 1, MAX_GAMES),
    "keep_going": values.truth,
    "no_games_csv": values.truth,
    "record": values.truth,
    "workers": lambda value: values.whole(value, 1, MAX_WORKERS),
    "scheduler": _address,
    "out": parse_path,
    "overwrite": values.truth,
    "resume": values.truth,
    "reuse": parse_path,
    "quiet": values.truth,
    "format": lambda value: values.choice(value, FORMATS),
}


# For the commands that play live duels, or that only pass over the firing rule of a config.
ANY_FIRINGS = _each(parse_firing)
ONE_FIRING: Parsers = {"firing": just_one(ANY_FIRINGS)}
# For the commands that play under one set of rules.
ONE_RULES: Parsers = {
    **{key: PARSERS[key] for key in ("board", "fleet", "sunk")},
    "touching": just_one(PARSERS["touching"]),
    **ONE_FIRING,
}

CONTEST_KEYS = ("series", "duels", "showdown", "gauntlet")  # settings/contest.py reads these


def from_arguments(arguments: Mapping[str, object], parsers: Parsers = PARSERS) -> list[Setting]:
    """Returns the settings in Python's keyword arguments. None means not given."""
    for key in arguments:
        values.choice(key, parsers, "argument")
    return [Setting(key.lower(), v, key) for key, v in arguments.items() if v is not None]


def from_flags(flags: Mapping[str, object]) -> list[Setting]:
    """Returns the settings in Click's values. None and an empty tuple mean not given."""
    given = {key: value for key, value in flags.items() if value not in (None, ())}
    return [Setting(key, value, "--" + key.replace("_", "-")) for key, value in given.items()]


def parse_settings(settings: Iterable[Setting], parsers: Parsers = PARSERS) -> dict[str, Any]:
    """Returns the parsed values by key. A later setting replaces an earlier one whole."""
    parsed = {}
    for setting in settings:
        parse = parsers[setting.key]
        with blaming(setting.source):
            base = [setting.base] if isinstance(parse, WithBase) else []
            value = parse(setting.value, *base)
        parsed[setting.key] = setting.base / value if isinstance(value, Path) else value
    return parsed


def pop_rules(parsed: dict[str, Any]) -> dict[str, Any]:
    """Takes out the settings that are fields of Rules."""
    return {f.name: parsed.pop(f.name) for f in dataclasses.fields(Rules) if f.name in parsed}


def resolve(settings: Iterable[Setting]) -> Config:
    return playable(parse_settings(settings))


def with_stored_letters(parsed: Mapping[str, Any], letters: object) -> dict[str, Any]:
    """Returns a stored run's settings with each layouts file read as it was then.

    `letters` is what `BaseConfig.letters` gave. Earlier releases read all letters as columns.
    """

    def as_read(placer: Any) -> Any:
        if isinstance(placer, tuple):
            return tuple(map(as_read, placer))
        if not (placer and placer.path):
            return placer
        rows = isinstance(letters, dict) and letters.get(str(placer.path)) == "rows"
        return dataclasses.replace(placer, letters="rows" if rows else "columns")

    specs = tuple(
        dataclasses.replace(spec, placer=as_read(spec.placer), prior=as_read(spec.prior))
        for spec in parsed["strategy"]
    )
    return {**parsed, "placer": as_read(parsed["placer"]), "strategy": specs}


def _check_size(config: Config) -> None:
    options = len(config.placer_pairs) * len(config.touching) * len(config.firing)
    if (matches := len(config.strategy) ** 2 * options) > MAX_MATCHES:
        ways = {
            "name fewer strategies or placers": True,
            "name one touching rule": len(config.touching) > 1,
            "name one firing rule": len(config.firing) > 1,
            "leave out --cross-placers": config.cross_placers,
        }
        raise InputError(
            f"these strategies and placers make {matches:,} matches, and the limit is "
            f"{MAX_MATCHES:,}; {', or '.join(way for way, open_ in ways.items() if open_)}"
        )


def refuse_own_placers(specs: Iterable[Spec]) -> None:
    for spec in specs:
        if spec.placer:
            raise InputError(
                f"{spec.name} has a placer of its own, which is for `battlesim contest`; in a run "
                "every strategy fires at the same layouts, those of --placer"
            )


def playable(parsed: Mapping[str, Any]) -> Config:
    """Returns a checked Config. It drops `apart` if that is impossible and was not asked for."""
    config = Config(**parsed)
    _check_size(config)
    refuse_own_placers(config.strategy)
    for placer in config.placer:
        refuse_adaptive(placer)
        if config.adjust_luck and placer != UNIFORM:
            raise InputError(
                f"--adjust-luck needs --placer uniform, not {values.printable(placer.name)}: luck "
                "is told by each shot's true chances, which are known only for uniform layouts"
            )
    if config.cross_placers and len(config.placer) == 1:
        _log.warning("--cross-placers changes nothing with one placer")
    try:
        return config.ready()
    except InputError as error:
        if "touching" in parsed:
            raise
        allowed = dataclasses.replace(config, touching=("allowed",)).ready()
        _log.warning("%s; playing only with touching allowed", error)
        return allowed


def with_versus(parsed: Mapping[str, Any]) -> dict[str, Any]:
    """Resolves `--versus` to an entrant's name, and enters the built-in if it is missing."""
    if "versus" not in parsed or (parsed.get("resume") and "strategy" not in parsed):
        return dict(parsed)
    field, typed = parsed.get("strategy", Config.strategy), parsed["versus"]
    with contextlib.suppress(InputError):
        [spec, *more] = parse_specs([typed])
        is_new = name_key(spec.name) not in (name_key(entered.name) for entered in field)
        if is_new and not (spec.source or more) and len(field) < MAX_STRATEGIES:
            logging.getLogger(__name__).warning("%s plays too, for --versus", spec.name)
            field, typed = (*field, spec), spec.name
    with blaming("--versus"):
        return {**parsed, "strategy": field, "versus": name_among(typed, [s.name for s in field])}
