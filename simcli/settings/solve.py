"""What `solve` is asked. Flags and Python arguments both pass through here."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from simcli.base import values
from simcli.base.errors import InputError, blaming
from simcli.game.firing import FIRING, Firing, fixed_shots, is_salvo, parse_shots
from simcli.game.log import Log, parse_log
from simcli.game.odds import MAX_SAMPLES, METHODS, SAMPLES
from simcli.game.placer import UNIFORM, Placer, refuse_adaptive
from simcli.game.ready import ready
from simcli.players.spec import Spec, parse_spec
from simcli.settings.config import ready_spec
from simcli.settings.configfile import RULES_PARSER, expand_rules
from simcli.settings.parsing import (
    ONE_FIRING,
    PARSERS,
    Parsers,
    Setting,
    just_one,
    parse_path,
    parse_settings,
    pop_rules,
)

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
    **RULES_PARSER,
    **{key: PARSERS[key] for key in ("board", "fleet", "sunk", "seed", "overwrite")},
    "touching": just_one(PARSERS["touching"]),
    **ONE_FIRING,
    "shots": parse_shots,
    "strategy": _built_in,
    "method": lambda value: values.choice(value, METHODS),
    "samples": lambda value: values.whole(value, 1, MAX_SAMPLES),
    "plot": _picture,
    "prior": lambda value: refuse_adaptive(just_one(PARSERS["placer"])(value)),
}


def resolve_request(settings: Sequence[Setting], text: str, source: str) -> SolveRequest:
    """`text` is the shot log, and `source` names it in a message."""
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
