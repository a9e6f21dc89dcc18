"""The built-in strategies as the engine declares them, and the versions that decide their games."""

import functools
from dataclasses import dataclass

import simcli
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
    kind: BuiltIn(kind, summary, {it[0]: Option(*it) for it in options}, versions, learns)
    for kind, summary, options, versions, learns in engine.common.strategies()
}


# Rises when the same settings would give every strategy other games, as when a rule is mended. Each
# built-in has a version of its own besides.
PLAY_VERSION = 3


@functools.cache
def versions() -> dict[str, object]:
    return {
        "version": simcli.__version__,
        "stream_version": engine.common.STREAM_VERSION,
        "play_version": PLAY_VERSION,
        "luck_version": engine.common.LUCK_VERSION,
        **{f"{kind}'s version": max(built_in.versions) for kind, built_in in BUILT_INS.items()},
    }
