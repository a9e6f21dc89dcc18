"""The ways to hide a fleet, and how people name them."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from simcli import engine
from simcli.base import values
from simcli.base.errors import InputError
from simcli.system.portable import slashed

FILE_PREFIX = "file:"
PLACERS = {
    "uniform": "Every legal layout is equally likely.",
    **engine.common.heuristic_placers(),
    **engine.common.weighted_placers(),
    "adaptive": "Hides where this opponent has looked last. Only in live duels.",
    f"{FILE_PREFIX}PATH": "The layouts in a file, as lines, lists or grids, used in turn.",
}
# A placer's version rises when it alone deals other layouts. Those that are left out have 1.
PLACER_VERSIONS = {"guarded": 3, "adaptive": 4}


@dataclass(frozen=True)
class Placer:
    name: str = "uniform"
    # Of a file, once it is read: the end cells of every ship. They are sent to the workers.
    ends: bytes = field(default=b"", repr=False)
    # Of a file, once it is read or if a stored run has read it: whether its letters stand for
    # "columns" or "rows", which decides where a ship that is given by a direction lies.
    letters: str = ""

    @property
    def path(self) -> Path | None:
        if not self.name.startswith(FILE_PREFIX):
            return None
        return Path(os.path.expanduser(self.name.removeprefix(FILE_PREFIX)))  # noqa: PTH111

    @property
    def file(self) -> str:
        """The path as a run stores it, on any system."""
        return slashed(self.path or "")


UNIFORM = Placer()
ADAPTIVE = Placer("adaptive")
FALLBACK = Placer("guarded")  # what the adaptive placer deals as, until it has seen the opponent


def find_placer(name: str, known: Collection[str]) -> str | None:
    """Returns the known placer of this name, or the only one with the same file name."""
    if name in known:
        return name
    if not (path := Placer(name).path):
        return None
    alike = [k for k in known if (other := Placer(k).path) and other.name == path.name]
    return alike[0] if len(alike) == 1 else None


def _from_file(typed: str, base: Path) -> Placer:
    if not typed or not typed.isprintable():
        raise InputError(f"expected a path, as in file:layouts.txt, got {values.shown(typed)}")
    stands_alone = base == Path() or typed.startswith(("/", "~"))
    return Placer(FILE_PREFIX + slashed(typed if stands_alone else base / typed))


def parse_placers(text: str, base: Path) -> list[Placer]:
    """Parses names between commas. A file comes last, as its path may hold commas too."""
    name, _, rest = text.partition(",")
    kind, colon, path = text.partition(":")
    if colon and values.folded(kind) == "file":
        return [_from_file(path.strip(), base)]
    if values.folded(name) == "file" or "." in name or "/" in name:
        raise InputError(
            f"a file of layouts is given as in file:layouts.txt, not {values.shown(name)}"
        )
    placer = Placer(values.choice(name, PLACERS, "placer"))
    return [placer, *(parse_placers(rest, base) if rest else [])]


def refuse_adaptive(placer: Placer) -> Placer:
    if placer == ADAPTIVE:
        raise InputError(
            f"{ADAPTIVE.name} hides by what an opponent has done, so it only works in a contest "
            f"or in play; with no opponent to watch it deals as {FALLBACK.name}, so name that"
        )
    return placer
