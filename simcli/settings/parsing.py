"""Checks each setting's value. Flags, config files and Python arguments all pass through here."""

import contextlib
import dataclasses
import logging
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.base.textio import FORMATS
from simcli.game import rules
from simcli.game.placer import Placer, parse_placers, refuse_adaptive
from simcli.game.sea import MAX_ENGINE_SEED, SECRET_SEED_BYTES
from simcli.players.faults import MAX_SECONDS
from simcli.players.names import name_among, name_key
from simcli.players.spec import Spec, parse_specs, submission_specs
from simcli.players.sweep import MAX_STRATEGIES

MAX_GAMES = 10**10
MAX_SERIES = 10**8
MAX_DUELS = 100_000
MAX_PLACERS = 50
MAX_SEED = 256**SECRET_SEED_BYTES - 1
MAX_WORKERS = 512
FEWEST_GAMES_EACH = 20  # for each layout that `hide` searches for

RULE_KEYS = ("board", "fleet", "touching", "sunk", "firing", "shot_limit", "equal_turns")
LIMIT_KEYS = ("move_timeout", "game_timeout", "memory_limit", "trust")

Parsers = Mapping[str, Callable[..., Any]]  # by the key of the setting

_ADDRESS = re.compile(r"([a-z]+://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>\d{1,5})", re.ASCII)


class Setting(NamedTuple):
    """A value as it was given, before it is checked."""

    key: str
    value: object
    source: str  # names it in a message: a flag, or a file and line
    base: Path = Path()  # what a relative path starts from
    is_preset: bool = False
    file: Path | None = None  # the config file that it is from


def _strategies(value: object, base: Path = Path()) -> tuple[Spec, ...]:
    given = values.several(value)
    specs = parse_specs(given[: MAX_STRATEGIES + 1], base)
    if not 0 < len(specs) <= MAX_STRATEGIES:
        raise InputError(
            f"expected 1 to {MAX_STRATEGIES:,} strategies, got {max(len(given), len(specs)):,}"
        )
    return specs


def _placers(value: object, base: Path = Path()) -> tuple[Placer, ...]:
    typed = map(values.text, values.several(value))
    placers = dict.fromkeys(placer for text in typed for placer in parse_placers(text, base))
    if len(placers) > MAX_PLACERS:
        raise InputError(f"expected 1 to {MAX_PLACERS} placers, got {len(placers):,}")
    return tuple(placers)


def _seconds(value: object) -> float:
    return values.real(value, 0.001, MAX_SECONDS)


def _memory(value: object) -> int:
    """Parses a size such as 512M or 2G into bytes, rounded down to whole MiB."""
    found = re.fullmatch(r"([\d.]+) ?([mgt])(i?b)?", values.folded(values.written(value)))
    with contextlib.suppress(InputError):
        if found:
            scale = 1024 ** "mgt".index(found[2])
            return int(scale * values.real(found[1], 1 / scale, 2**30 / scale)) << 20
    raise InputError(
        f"expected a size of 1M or more, such as 512M or 2G, got {values.shown(value)}"
    )


def _address(value: object) -> str:
    found = _ADDRESS.fullmatch(address := values.text(value))
    if not found or not 0 < int(found["port"]) < 1 << 16:
        raise InputError(f"expected an address such as tcp://HOST:8786, got {values.shown(value)}")
    return address


def _words(value: object) -> Iterable[str]:
    """Splits a value, or each value of a list, at commas."""
    return (word for item in values.several(value) for word in str(item).split(","))


def _choices(known: tuple[str, ...]) -> Callable[[object], tuple[str, ...]]:
    return lambda value: tuple(dict.fromkeys(values.choice(word, known) for word in _words(value)))


def parse_firings(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(rules.parse_firing, _words(value))))


def _solo_firings(
    value: object, duel: str = "`battlesim contest --firing {}`", solo: str = "a run"
) -> tuple[str, ...]:
    firings = parse_firings(value)
    if salvo := next(filter(rules.is_salvo, firings), None):
        raise InputError(
            f"{salvo} is played in live duels, as with {duel.format(salvo)}; {solo} plays solo "
            "games, under single or again"
        )
    return firings


def parse_path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or not str(value).strip() or "\0" in str(value):
        raise InputError(f"expected a path, got {values.shown(value)}")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path's own raises on a stray ~)


def just_one(parse: Callable[..., tuple[Any, ...]]) -> Callable[..., Any]:
    """Returns a parser that takes one value where `parse` takes several."""

    def parse_one(value: object, *base: Path) -> Any:
        found = parse(value, *base)
        if len(found) > 1:
            raise InputError(f"expected one value, got {len(found)}")
        return found[0]

    return parse_one


# The settings of a run. Each other command takes some of these, and adds its own.
PARSERS: Parsers = {
    "strategy": _strategies,
    "submissions": parse_path,
    "placer": _placers,
    "cross_placers": values.truth,
    "versus": values.text,
    "adjust_luck": values.truth,
    "touching": _choices(rules.TOUCHING),
    "firing": _solo_firings,
    "board": rules.parse_board,
    "fleet": rules.parse_fleet,
    "sunk": just_one(_choices(rules.SUNK)),
    "shot_limit": rules.parse_shot_limit,
    "equal_turns": values.truth,
    "games": lambda value: values.whole(value, 1, MAX_GAMES),
    "seed": lambda value: values.whole(value, 0, MAX_SEED),
    "move_timeout": _seconds,
    "game_timeout": _seconds,
    "memory_limit": _memory,
    "trust": values.truth,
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


one_strategy, _one_placer = just_one(_strategies), just_one(_placers)
_ONE_EACH: Parsers = {
    "placer": _one_placer,
    "touching": just_one(PARSERS["touching"]),
    "firing": just_one(parse_firings),  # it may be a salvo
}


def one_dealer(value: object) -> Placer:
    """Parses a placer that can deal with no opponent to watch."""
    return refuse_adaptive(_one_placer(value))


def game_parsers(*keys: str) -> Parsers:
    """Returns the parsers for one set of rules and these other keys, each with one value.

    The seed must fit the engine, and the key `rules` names a config file or a preset.
    """
    seed: Parsers = {"seed": lambda value: values.whole(value, 0, MAX_ENGINE_SEED)}
    known: Parsers = {**PARSERS, **_ONE_EACH, **seed, "rules": parse_path}
    return {key: known[key] for key in ("rules", *RULE_KEYS, *keys)}


_RUN_ONLY = ("games", "cross_placers", "versus", "adjust_luck", "shot_limit")

CONTEST_PARSERS: Parsers = {
    **{key: parse for key, parse in PARSERS.items() if key not in _RUN_ONLY},
    **_ONE_EACH,
    "series": lambda value: values.whole(value, 1, MAX_SERIES),
    "duels": lambda value: values.whole(value, 1, MAX_DUELS),
    "showdown": lambda value: values.choice(value, ("shown", "hidden")),
    "gauntlet": values.text,
    "opponents": lambda value: values.whole(value, 1, MAX_GAMES),
}

# The keywords of a Position, and those of a Game or a Gymnasium environment.
POSITION_PARSERS: Parsers = {**game_parsers(), "firing": parse_firings}
DEALING_PARSERS: Parsers = {
    **game_parsers(),
    "firing": lambda value: _solo_firings(value, "simcli.gym.duel_env(firing={!r})", "this"),
    "placer": one_dealer,
}


def from_arguments(arguments: Mapping[str, object], parsers: Parsers = PARSERS) -> list[Setting]:
    """Returns the settings in Python's keyword arguments. None means not given."""
    for key in arguments:
        values.choice(key, parsers, "argument")
    return [Setting(key.lower(), v, key) for key, v in arguments.items() if v is not None]


def from_flags(flags: Mapping[str, object]) -> list[Setting]:
    """Returns the settings in Click's values. None, False and () mean not given."""
    given = {k: v for k, v in flags.items() if v not in (None, ()) and v is not False}
    return [Setting(key, value, "--" + key.replace("_", "-")) for key, value in given.items()]


def parse_settings(settings: Iterable[Setting], parsers: Parsers = PARSERS) -> dict[str, Any]:
    """Returns the parsed values by key. A later setting replaces an earlier one whole."""
    parsed = {}
    for setting in settings:
        # A strategy or a placer in a config file may name a file that lies beside it.
        names_files = setting.key in ("strategy", "placer") and setting.base != Path()
        with blaming(setting.source):
            value = parsers[setting.key](setting.value, *[setting.base] if names_files else [])
        parsed[setting.key] = setting.base / value if isinstance(value, Path) else value
    return parsed


def pop_rules(parsed: dict[str, Any]) -> dict[str, Any]:
    """Takes out the settings that are fields of Rules."""
    return {f.name: parsed.pop(f.name) for f in dataclasses.fields(rules.Rules) if f.name in parsed}


def with_submissions(parsed: Mapping[str, Any]) -> dict[str, Any]:
    """Replaces `--submissions` with an entrant for each student, after any others."""
    parsed = dict(parsed)
    if export := parsed.pop("submissions", None):
        with blaming("--submissions"):
            others = parsed.get("strategy", ())
            parsed["strategy"] = field = (*others, *submission_specs(export, others))
            if len(field) > MAX_STRATEGIES:
                raise InputError(
                    f"{len(field):,} entrants are over the limit of {MAX_STRATEGIES:,}"
                )
    return parsed


def with_versus(parsed: Mapping[str, Any], default: tuple[Spec, ...]) -> dict[str, Any]:
    """Resolves `--versus` to an entrant's name, and enters the built-in if it is missing."""
    if "versus" not in parsed or (parsed.get("resume") and "strategy" not in parsed):
        return dict(parsed)
    field, typed = parsed.get("strategy", default), parsed["versus"]
    with contextlib.suppress(InputError):
        [spec, *more] = parse_specs([typed])
        is_new = name_key(spec.name) not in (name_key(entered.name) for entered in field)
        if is_new and not (spec.source or more) and len(field) < MAX_STRATEGIES:
            logging.getLogger(__name__).warning("%s plays too, for --versus", spec.name)
            field, typed = (*field, spec), spec.name
    with blaming("--versus"):
        return {**parsed, "strategy": field, "versus": name_among(typed, [s.name for s in field])}


def with_stored_letters(parsed: Mapping[str, Any], letters: object) -> dict[str, Any]:
    """Returns a stored run's settings with each layouts file read as it was then.

    `letters` is what `BaseConfig.letters` gave. Earlier releases read all letters as columns.
    """

    def as_read(placer: Any) -> Any:
        if isinstance(placer, tuple):
            return tuple(map(as_read, placer))
        if not (placer and placer.path):
            return placer
        rows = isinstance(letters, dict) and letters.get(placer.file) == "rows"
        return dataclasses.replace(placer, letters="rows" if rows else "columns")

    specs = tuple(
        dataclasses.replace(spec, placer=as_read(spec.placer), prior=as_read(spec.prior))
        for spec in parsed["strategy"]
    )
    return {**parsed, "placer": as_read(parsed["placer"]), "strategy": specs}
