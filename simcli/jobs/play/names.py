"""What the ships are called."""

from collections import Counter

_BY_LENGTH = {
    6: "battleship",
    5: "carrier",
    4: "heavy cruiser",
    3: "cruiser",
    2: "patrol boat",
    1: "dinghy",
}
_LONGER = "dreadnought"


def ship_names(fleet: tuple[int, ...]) -> list[str]:
    """No two are the same: ships of one kind are numbered."""
    kinds = [_BY_LENGTH.get(length, _LONGER) for length in fleet]
    if fleet.count(3) == 2:
        kinds[fleet.index(3) + 1] = "submarine"
    total = Counter(kinds)
    return [
        f"{kind} {kinds[: ship + 1].count(kind)}" if total[kind] > 1 else kind
        for ship, kind in enumerate(kinds)
    ]
