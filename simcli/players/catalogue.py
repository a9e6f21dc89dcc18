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
    versions: tuple[int, ...]  # by the number of ships in the fleet
    learns: bool  # then it takes a prior, and hides by the adaptive placer


BUILT_INS = {
    kind: BuiltIn(
        kind, summary, {fields[0]: Option(*fields) for fields in options}, versions, learns
    )
    for kind, summary, options, versions, learns in engine.common.strategies()
}
