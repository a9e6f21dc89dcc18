"""Who meets whom in a contest."""

import hashlib
import itertools
from collections.abc import Sequence

from simcli.base.errors import InputError

Pair = tuple[int, int]  # two places in the field, the lower first


def _offsets(players: int, count: int) -> list[int]:
    """Returns distances around a ring, from 1. Growing ones link any two players in few steps."""
    base, most = max(2, round(players ** (1 / count))), (players - 1) // 2
    growing = itertools.takewhile(most.__ge__, (base**power for power in range(count)))
    return list(dict.fromkeys([*growing, *range(1, most + 1)]))[:count]


def _sparse(names: Sequence[str], seed: int, opponents: int) -> set[Pair]:
    """A circulant graph, on a ring whose order follows from the seed and the names.

    If both the players and the opponents are odd in number, one player must have one more.
    """
    if opponents < 2:
        raise InputError(
            "--opponents 1 leaves the players in separate pairs; give 2 or more, or 4 or more to "
            "rank them"
        )
    keys = [hashlib.blake2b(f"{seed}\n{name}".encode()).digest() for name in names]
    ring, count = sorted(range(len(names)), key=keys.__getitem__), len(names)
    offsets = _offsets(count - (opponents % 2), opponents // 2)
    links = [(at, at + step) for step in offsets for at in range(count)]
    if opponents % 2:
        links += [(at, at + count // 2) for at in range((count + 1) // 2)]
    ends = ((ring[one], ring[other % count]) for one, other in links)
    return {(min(pair), max(pair)) for pair in ends}


def pairings(
    names: Sequence[str], seed: int, gauntlet: str | None = None, opponents: int | None = None
) -> list[Pair]:
    """Returns the pairings, in the order of every file."""
    if opponents and opponents < len(names) - 1:
        return sorted(_sparse(names, seed, opponents))
    pairs = itertools.combinations(range(len(names)), 2)
    return [(a, b) for a, b in pairs if gauntlet in (None, names[a], names[b])]
