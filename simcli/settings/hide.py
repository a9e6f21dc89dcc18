"""What `hide` is asked: a placer's layouts, or a search against one strategy."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from simcli.base import values
from simcli.base.errors import InputError
from simcli.game.fit import check_dealable
from simcli.game.placer import UNIFORM, Placer, refuse_adaptive
from simcli.game.ready import ready
from simcli.game.rules import Rules
from simcli.settings.config import Config, ready_spec
from simcli.settings.configfile import RULES_PARSER, expand_rules
from simcli.settings.parsing import (
    ONE_FIRING,
    PARSERS,
    Parsers,
    Setting,
    just_one,
    parse_settings,
    pop_rules,
)

METHODS = ("auto", "evolve", "model")
GAMES = 600_000
MAX_GAMES = 10**8
MAX_DEALT = 10**6
MAX_FOUND = 1000
FEWEST_GAMES_EACH = 20

_SEARCH_KEYS = ("games", "method", "max_faults")
_PLAYING_KEYS = ("move_timeout", "game_timeout", "workers", "scheduler", "quiet")

HIDE_PARSERS: Parsers = {
    **RULES_PARSER,
    **{key: PARSERS[key] for key in ("board", "fleet", "sunk", "seed", "max_faults")},
    **{key: PARSERS[key] for key in _PLAYING_KEYS},
    **{key: just_one(PARSERS[key]) for key in ("touching", "placer")},
    **ONE_FIRING,
    "against": just_one(PARSERS["strategy"]),
    "count": lambda value: values.whole(value, 1, MAX_DEALT),
    "games": lambda value: values.whole(value, FEWEST_GAMES_EACH, MAX_GAMES),
    "method": lambda value: values.choice(value, METHODS),
}


@dataclass(frozen=True)
class Deal:
    rules: Rules
    placer: Placer
    seed: int
    count: int


@dataclass(frozen=True)
class Search(Config):
    """It has one strategy and one touching rule. Its `games` are the whole budget."""

    games: int = GAMES
    count: int = 1
    method: str = METHODS[0]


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
