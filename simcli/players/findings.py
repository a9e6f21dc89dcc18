"""What a built-in that learns has noticed of its opponent."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Habit = Literal[
    "none", "spreading", "clustering", "edge", "inland", "places", "avoidance", "reuse", "adapting"
]

# What each of the engine's hypotheses is about, in the order of learning/opponent_model.h.
_HYPOTHESES: tuple[Habit, ...] = (
    *("none", "none", "places", "places", "places", "places"),
    *("avoidance", "avoidance", "reuse"),
)
_SURE = 0.6  # of the trust
_PLAIN_RATIO = 1.5


class Findings(NamedTuple):
    duels: int
    trust: Sequence[float]
    border: float  # its ships there, against uniform layouts
    closeness: float  # likewise, its ships as near each other as the rules allow
    wary: bool

    @property
    def habit(self) -> Habit:
        """The plainest."""

        def trusted(*habits: Habit) -> bool:
            shares = (t for t, kind in zip(self.trust, _HYPOTHESES, strict=True) if kind in habits)
            return sum(shares) > _SURE * sum(self.trust)

        # Where it looks last is mostly the border, so those two hypotheses share the credit.
        leans = trusted("places", "avoidance")
        signs: dict[Habit, bool] = {
            "adapting": self.wary,
            "reuse": trusted("reuse"),
            "spreading": self.closeness < 1 / _PLAIN_RATIO**2,
            "edge": leans and self.border > _PLAIN_RATIO,
            "inland": leans and self.border < 1 / _PLAIN_RATIO,
            "avoidance": trusted("avoidance"),
            "clustering": self.closeness > _PLAIN_RATIO,
            "places": trusted("places"),
        }
        return next((habit for habit, seen in signs.items() if seen), "none")
