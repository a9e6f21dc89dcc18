"""Reads a strategy as the user gives it: `[NAME=]KIND[:OPTION=VALUE,...]`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from simcli import values
from simcli.errors import InputError, blaming
from simcli.strategies.catalogue import BUILT_INS, BuiltIn

MAX_NAME_LENGTH = 100

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]*")
# Words that pandas or a spreadsheet would read as a missing value, a number or a truth value.
_VALUE_WORDS = {"na", "nan", "nat", "none", "null", "inf", "infinity", "true", "false"}
# A comma ends an option unless a digit follows it, as in samples=10,000.
_OPTION_END = re.compile(r",(?!\d)")


@dataclass(frozen=True)
class Spec:
    name: str
    kind: str
    options: tuple[tuple[str, float], ...]  # all of them, defaults included
    text: str  # reads back as this Spec


def _check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"the name {values.shown(name)} must start with a letter and hold only letters, "
            "digits, '_', '.' and '-'"
        )
    if name.lower() in _VALUE_WORDS:
        raise InputError(f"pandas or a spreadsheet would read the name '{name}' as a value")


def _parse_options(built_in: BuiltIn, details: str) -> dict[str, float]:
    given: dict[str, float] = {}
    for item in filter(None, _OPTION_END.split(details)):
        typed, equals, value = item.partition("=")
        name = values.choice(typed, built_in.options, f"{built_in.kind} option")
        option = built_in.options[name]
        if not equals:
            raise InputError(f"{name} needs a value, as in {built_in.kind}:{name}={option.default}")
        if name in given:
            raise InputError(f"{built_in.kind} option {name} is given twice")
        with blaming(f"{built_in.kind} option {name}"):
            given[name] = option.parse(value)
    return {name: given.get(name, option.default) for name, option in built_in.options.items()}


def parse_spec(value: object) -> Spec:
    text = re.sub(r" ?([=:,]) ?", r"\1", " ".join(values.text(value).split()))
    head, _, details = text.partition(":")
    name, equals, typed_kind = head.rpartition("=")
    if equals:
        _check_name(name)
    elif "," in head:
        raise InputError(f"{values.shown(head)} is not one strategy; give each on its own")
    built_in = BUILT_INS[values.choice(typed_kind, BUILT_INS, "strategy")]
    options = _parse_options(built_in, details)
    name = name or text
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"the name {values.shown(name)} is over {MAX_NAME_LENGTH} characters")
    return Spec(name, built_in.kind, tuple(options.items()), text)


def parse_specs(texts: Iterable[object]) -> tuple[Spec, ...]:
    specs: dict[str, Spec] = {}
    for spec in map(parse_spec, texts):
        if spec.name.lower() in specs:
            raise InputError(
                f"duplicate name '{spec.name}'; give each strategy its own, as in other={spec.kind}"
            )
        specs[spec.name.lower()] = spec
    return tuple(specs.values())
