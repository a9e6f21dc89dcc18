"""Deals layouts, or searches for those on which a strategy needs the most shots."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from simcli.base import values
from simcli.base.errors import InputError
from simcli.base.textio import MAX_BYTES, Row
from simcli.game.layouts import ready
from simcli.game.notation import layout_text
from simcli.game.placer import UNIFORM, refuse_adaptive
from simcli.game.rules import Rules
from simcli.game.sea import check_dealable, sea_for
from simcli.players.spec import Spec
from simcli.settings import parsing
from simcli.settings.config import Config, ready_spec
from simcli.settings.configfile import expand_rules
from simcli.settings.parsing import FEWEST_GAMES_EACH, LIMIT_KEYS, Parsers, Setting, game_parsers

SEARCH_GAMES = 600_000
_MAX_SEARCH_GAMES = 10**8
_MAX_DEALT = 10**6
_MAX_FOUND = 1000

HIDE_PARSERS: Parsers = {
    **game_parsers("placer", "seed", "max_faults", *LIMIT_KEYS, "workers", "scheduler", "quiet"),
    "against": parsing.one_strategy,
    "count": lambda value: values.whole(value, 1, _MAX_DEALT),
    "games": lambda value: values.whole(value, FEWEST_GAMES_EACH, _MAX_SEARCH_GAMES),
    "method": lambda value: values.choice(value, ("auto", "evolve", "model")),
}

_FIGURES = (
    *("mean_shots", "ci_low", "ci_high", "games", "faults"),
    *("uniform_shots", "uniform_ci_low", "uniform_ci_high"),
)


class HideResult(NamedTuple):
    rules: Rules
    rows: list[Row]  # each has a `layout`; after a search, its figures too
    facts: Row  # the rules, the seed, and the placer or the search
    warnings: Sequence[str] = ()

    @property
    def searched(self) -> bool:
        return "against" in self.facts

    @property
    def columns(self) -> list[str]:
        more = ("cleared", "cleared_ci_low", "cleared_ci_high") * bool(self.rules.shot_limit)
        return ["layout", *(*_FIGURES, *more) * self.searched]

    @property
    def interrupted(self) -> bool:
        return bool(self.facts.get("interrupted"))


def find_hiding(settings: Sequence[Setting]) -> HideResult:
    parsed = parsing.parse_settings(expand_rules(settings), HIDE_PARSERS)
    parsed.pop("firing", None)  # it changes no game's length
    rules, count = Rules(**parsing.pop_rules(parsed)), parsed.pop("count", 1)
    if spec := parsed.pop("against", None):
        return _searched(spec, rules, count, parsed)
    for setting in settings:
        if setting.key in ("games", "method", "max_faults"):
            raise InputError(f"{setting.source} is for a search; name its strategy with --against")
    # A fleet for a real game must not be the one that everybody else is dealt.
    seed = parsed.get("seed", secrets.randbits(32))
    placer = ready(refuse_adaptive(parsed.get("placer", UNIFORM)), rules)
    sea = sea_for(rules)
    rows = [{"layout": layout_text(sea.deal(seed, game, placer))} for game in range(count)]
    facts = {"rules": str(rules), "placer": placer.name, "seed": seed}
    too_long = sum(len(row["layout"]) + 1 for row in rows) > MAX_BYTES
    warning = f"As a file this is over the {MAX_BYTES >> 20} MiB that --placer file: reads."
    return HideResult(rules, rows, facts, [warning] * too_long)


def _searched(spec: Spec, rules: Rules, count: int, parsed: dict[str, Any]) -> HideResult:
    """Checks the remaining settings of a search, and runs it."""
    if "placer" in parsed:
        raise InputError("--placer deals layouts and --against searches for them; give one")
    if spec.placer:
        raise InputError("--against only shoots, so it takes no placer of its own")
    if count > _MAX_FOUND:
        raise InputError(f"--count: a search finds at most {_MAX_FOUND:,} layouts")
    if parsed.setdefault("games", SEARCH_GAMES) < (needed := FEWEST_GAMES_EACH * count):
        raise InputError(f"--count {count} needs --games {needed} or more")
    check_dealable(rules)
    method, specs = parsed.pop("method", "auto"), (ready_spec(spec, rules),)
    config = Config(specs, **{**vars(rules), "touching": (rules.touching,), **parsed})

    from simcli.jobs.hide.search import search  # dealing need not wait for SciPy

    return HideResult(rules, *search(config, count, method))
