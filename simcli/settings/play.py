"""What `play` is asked: the rules, the opponent, and the seed of the first match."""

import dataclasses
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from simcli.base import values
from simcli.game.firing import FIRING, Firing
from simcli.game.fit import check_dealable
from simcli.game.notation import Layout
from simcli.game.placer import UNIFORM, Placer
from simcli.game.rules import Rules
from simcli.game.sea import sea_for
from simcli.players.faults import Limits
from simcli.players.spec import Spec, parse_spec
from simcli.settings.config import ready_spec
from simcli.settings.configfile import RULE_KEYS, with_config
from simcli.settings.parsing import (
    MAX_SEED,
    ONE_FIRING,
    PARSERS,
    Parsers,
    Setting,
    just_one,
    parse_path,
    parse_settings,
    pop_rules,
)

Side = Literal["you", "opponent"]
SIDES: tuple[Side, ...] = get_args(Side)

# A match is the first block of a run with its seed: these are the games that each side plays.
GAME_OF: dict[Side, int] = {"you": 0, "opponent": 1}

_CONFIG_KEYS = (*RULE_KEYS, "move_timeout", "game_timeout")
_FRESH_SEEDS = 10**6  # short enough to type

PLAY_PARSERS: Parsers = {
    **{key: PARSERS[key] for key in (*_CONFIG_KEYS, "seed", "overwrite")},
    **{key: just_one(PARSERS[key]) for key in ("strategy", "touching")},
    **ONE_FIRING,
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
        """A file's layouts come in turn, from one match to the next."""
        number = self.seed % 2**32 if placer and placer.path else game
        return sea_for(self.rules).deal(self.seed, number, placer or UNIFORM)

    def rematch(self) -> "PlayRequest":
        """With a seed of its own, so that --seed repeats any match."""
        return dataclasses.replace(self, seed=(self.seed + 1) % (MAX_SEED + 1))


def resolve_request(config: Sequence[Setting], flags: Sequence[Setting]) -> PlayRequest:
    """A config gives only its rules and time limits: the rest of it describes a tournament."""
    parsed = parse_settings(with_config(config, _CONFIG_KEYS, flags), PLAY_PARSERS)
    rules = Rules(**pop_rules(parsed))
    check_dealable(rules)
    if spec := parsed.get("strategy"):
        parsed["strategy"] = ready_spec(spec, rules)
    return PlayRequest(rules, **{"seed": secrets.randbelow(_FRESH_SEEDS), **parsed})
