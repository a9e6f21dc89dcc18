"""The checked settings of `hide`, `play` and `solve`, from flags or Python arguments."""

import dataclasses
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.layouts import ready
from simcli.game.log import Log, parse_log
from simcli.game.notation import Layout
from simcli.game.odds import MAX_SAMPLES, METHODS, SAMPLES
from simcli.game.placer import UNIFORM, Placer, refuse_adaptive
from simcli.game.rules import FIRING, Firing, Rules, fixed_shots, is_salvo, parse_shots
from simcli.game.sea import check_dealable, sea_for
from simcli.players.faults import Limits
from simcli.players.spec import Spec, parse_spec
from simcli.settings.config import Config, ready_spec
from simcli.settings.configfile import expand_rules, with_config
from simcli.settings.parsing import (
    DEALING_PARSERS,
    MAX_SEED,
    PARSERS,
    RULE_KEYS,
    Parsers,
    Setting,
    just_one,
    parse_path,
    parse_settings,
    pop_rules,
    single_parsers,
)

HIDE_METHODS = ("auto", "evolve", "model")
SEARCH_GAMES = 600_000
_MAX_SEARCH_GAMES = 10**8
MAX_DEALT = 10**6
MAX_FOUND = 1000
FEWEST_GAMES_EACH = 20

_SEARCH_KEYS = ("games", "method", "max_faults")
_PLAYING_KEYS = ("move_timeout", "game_timeout", "workers", "scheduler", "quiet")

HIDE_PARSERS: Parsers = {
    **single_parsers("rules", *RULE_KEYS, "placer", "seed", "max_faults", *_PLAYING_KEYS),
    "against": just_one(PARSERS["strategy"]),
    "count": lambda value: values.whole(value, 1, MAX_DEALT),
    "games": lambda value: values.whole(value, FEWEST_GAMES_EACH, _MAX_SEARCH_GAMES),
    "method": lambda value: values.choice(value, HIDE_METHODS),
}


@dataclass(frozen=True)
class Deal:
    """A request for the layouts that a placer deals."""

    rules: Rules
    placer: Placer
    seed: int
    count: int


@dataclass(frozen=True)
class Search(Config):
    """A search against one strategy under one touching rule. `games` is its whole budget."""

    games: int = SEARCH_GAMES
    count: int = 1
    method: str = HIDE_METHODS[0]


def _checked(search: Search) -> Search:
    if search.strategy[0].placer:
        raise InputError("--against only shoots, so it takes no placer of its own")
    if search.count > MAX_FOUND:
        raise InputError(f"--count: a search finds at most {MAX_FOUND:,} layouts")
    if search.games < (needed := FEWEST_GAMES_EACH * search.count):
        raise InputError(f"--count {search.count} needs --games {needed} or more")
    check_dealable(search.first_rules)
    return search


def resolve_hide(settings: Sequence[Setting]) -> Deal | Search:
    parsed = parse_settings(expand_rules(settings), HIDE_PARSERS)
    parsed.pop("firing", None)  # it changes no game's length
    rules = Rules(**pop_rules(parsed))
    if spec := parsed.pop("against", None):
        if "placer" in parsed:
            raise InputError("--placer deals layouts and --against searches for them; give one")
        sea = rules.board, rules.fleet, rules.sunk
        return _checked(
            Search((ready_spec(spec, rules),), *sea, touching=(rules.touching,), **parsed)
        )
    for setting in settings:
        if setting.key in _SEARCH_KEYS:
            raise InputError(f"{setting.source} is for a search; name its strategy with --against")
    # A fleet for a real game must not be the one that everybody else is dealt.
    seed = parsed.get("seed", secrets.randbits(32))
    placer = refuse_adaptive(parsed.get("placer", UNIFORM))
    return Deal(rules, ready(placer, rules), seed, parsed.get("count", 1))


Side = Literal["you", "opponent"]
SIDES: tuple[Side, ...] = get_args(Side)

# A match is the first block of a run with its seed: these are the games that each side plays.
GAME_OF: dict[Side, int] = {"you": 0, "opponent": 1}

_CONFIG_KEYS = (*RULE_KEYS, "move_timeout", "game_timeout")
_FRESH_SEEDS = 10**6  # short enough to type

PLAY_PARSERS: Parsers = {
    **single_parsers(*_CONFIG_KEYS, "strategy", "seed", "overwrite"),
    "first": lambda value: values.choice(value, SIDES),
    "save": parse_path,
}


@dataclass(frozen=True)
class PlayRequest:
    rules: Rules
    seed: int
    strategy: Spec = parse_spec("normal")  # noqa: RUF009 (a Spec is frozen)
    firing: Firing = FIRING[0]
    first: Side = SIDES[0]
    move_timeout: float = Limits.move
    game_timeout: float = Limits.game
    save: Path | None = None
    overwrite: bool = False

    @property
    def limits(self) -> Limits:
        return Limits(self.move_timeout, self.game_timeout)

    def layout(self, game: int, placer: Placer | None = None) -> Layout:
        """Deals a game's layout. A file's layouts come in turn, from one match to the next."""
        number = self.seed % 2**32 if placer and placer.path else game
        return sea_for(self.rules).deal(self.seed, number, placer or UNIFORM)

    def rematch(self) -> "PlayRequest":
        """Returns the next match's request, with its own seed so that --seed repeats it."""
        return dataclasses.replace(self, seed=(self.seed + 1) % (MAX_SEED + 1))


def resolve_play(config: Sequence[Setting], flags: Sequence[Setting]) -> PlayRequest:
    """Returns the request. It takes only the rules and the time limits from a config."""
    parsed = parse_settings(with_config(config, _CONFIG_KEYS, flags), PLAY_PARSERS)
    rules = Rules(**pop_rules(parsed))
    check_dealable(rules)
    if spec := parsed.get("strategy"):
        parsed["strategy"] = ready_spec(spec, rules)
    return PlayRequest(rules, **{"seed": secrets.randbelow(_FRESH_SEEDS), **parsed})


_PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
_LEARNER = parse_spec("champion")


@dataclass(frozen=True)
class SolveRequest:
    log: Log
    method: str = METHODS[0]
    samples: int = SAMPLES
    seed: int = 0
    strategy: Spec = parse_spec("expert")  # noqa: RUF009 (a Spec is frozen)
    plot: Path | None = None
    overwrite: bool = False
    prior: Placer = UNIFORM
    firing: Firing = FIRING[0]
    shots: int | None = None  # of the salvo to advise


def _picture(value: object) -> Path:
    path = parse_path(value)
    if path.suffix.lower() not in _PICTURES:
        raise InputError(f"expected a .png, .svg, .pdf or .jpg file, got {values.shown(str(path))}")
    return path


def _built_in(value: object) -> Spec:
    spec: Spec = just_one(PARSERS["strategy"])(value)
    if spec.source:
        raise InputError("only a built-in can advise: a bot plays its games from the first shot")
    return spec


SOLVE_PARSERS: Parsers = {
    **single_parsers("rules", *RULE_KEYS, "seed", "overwrite"),
    "shots": parse_shots,
    "strategy": _built_in,
    "method": lambda value: values.choice(value, METHODS),
    "samples": lambda value: values.whole(value, 1, MAX_SAMPLES),
    "plot": _picture,
    "prior": DEALING_PARSERS["placer"],
}


def resolve_solve(settings: Sequence[Setting], text: str, source: str) -> SolveRequest:
    """Returns the request for the shot log `text`, which `source` names in a message."""
    parsed = parse_settings(expand_rules(settings), SOLVE_PARSERS)
    rules = pop_rules(parsed)
    request = SolveRequest(log := parse_log(text, source, rules), **parsed)
    if not request.shots and is_salvo(request.firing):
        shots = fixed_shots(request.firing) or len(log.rules.fleet)
        request = dataclasses.replace(request, shots=shots)
    spec = ready_spec(request.strategy, log.rules)
    if request.prior != UNIFORM:
        with blaming("--prior"):
            prior = ready(request.prior, log.rules)
        spec = spec if "strategy" in parsed else _LEARNER
        spec = dataclasses.replace(spec, prior=spec.prior or prior) if spec.learns else spec
    else:
        prior = spec.prior or UNIFORM
    return dataclasses.replace(request, strategy=spec, prior=prior)
