"""The win rates of matches.csv, as a square for each placer and touching rule."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from simcli.base.tables import Row


class Matrix(NamedTuple):
    rates: list[list[float | None]]  # [first][second]
    duels: int  # behind each rate
    margin: float  # the farthest that a 95% interval reaches from its rate


def win_matrix(
    matches: Iterable[Row], names: Sequence[str], placer: str, touching: str
) -> Matrix | None:
    """None if no duel was played. The firing rule changes no winner, so either will do."""
    played = {
        (match["first"], match["second"]): match
        for match in matches
        if match["first_placer"] == match["second_placer"] == placer
        and match["touching"] == touching
        and match["duels"]
    }
    found = [[played.get((first, second)) for second in names] for first in names]
    known = [match for row in found for match in row if match]
    if not known:
        return None
    return Matrix(
        [
            [match["first_wins"] / match["duels"] if match else None for match in row]
            for row in found
        ],
        known[0]["duels"],
        max(abs(m[end] - m["win_rate"]) for m in known for end in ("ci_low", "ci_high")),
    )
