"""The keyword arguments of a game, a position or an environment that a user makes."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from simcli.game.placer import refuse_adaptive
from simcli.game.rules import Rules
from simcli.settings.configfile import RULES_PARSER, expand_rules
from simcli.settings.parsing import (
    ANY_FIRINGS,
    PARSERS,
    Parsers,
    from_arguments,
    just_one,
    parse_settings,
)

POSITION_PARSERS: Parsers = {
    **RULES_PARSER,
    **{key: PARSERS[key] for key in ("board", "fleet", "sunk")},
    "firing": ANY_FIRINGS,
    "touching": just_one(PARSERS["touching"]),
}
DEALING_PARSERS: Parsers = {
    **POSITION_PARSERS,
    "placer": lambda value: refuse_adaptive(just_one(PARSERS["placer"])(value)),
}


def parse_keywords(keywords: Mapping[str, object], parsers: Parsers) -> dict[str, Any]:
    """`rules` is a preset, a config file or a position's own, and the others replace its values."""
    if isinstance(rules := keywords.get("rules"), Rules):
        fields = {field.name: getattr(rules, field.name) for field in dataclasses.fields(rules)}
        keywords = {**fields, **keywords, "rules": None}
    parsed = parse_settings(expand_rules(from_arguments(keywords, parsers)), parsers)
    parsed.pop("firing", None)  # it only shapes duels
    return parsed
