"""The built-in strategies and their options, as the engine declares them."""

from dataclasses import dataclass

from simcli import engine
from simcli.base import values


@dataclass(frozen=True)
class Option:
    name: str
    summary: str
    lowest: float
    highest: float
    default: float  # an int when the option takes whole numbers

    def parse(self, value: object) -> float:
        if isinstance(self.default, int):
            return values.whole(value, int(self.lowest), int(self.highest))
        return values.real(value, self.lowest, self.highest)


@dataclass(frozen=True)
class BuiltIn:
    kind: str
    summary: str
    options: dict[str, Option]
    version: int


BUILT_INS = {
    kind: BuiltIn(kind, summary, {fields[0]: Option(*fields) for fields in options}, version)
    for kind, summary, options, version in engine.common.strategies()
}
