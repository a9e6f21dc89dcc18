"""`--versus`, the one strategy that a run's win rates are against."""

import contextlib
import logging
from collections.abc import Mapping
from typing import Any

from simcli.base.errors import InputError, blaming
from simcli.players.names import name_among, name_key
from simcli.players.spec import parse_specs
from simcli.players.sweep import MAX_STRATEGIES
from simcli.settings.config import Config


def with_versus(parsed: Mapping[str, Any]) -> dict[str, Any]:
    """Enters a built-in that it names, if need be. A stored field is left to the stored run."""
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
