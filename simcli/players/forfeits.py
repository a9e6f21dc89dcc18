"""Where a tournament stands between two games: all that its later games depend on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from simcli.workers.batch import Batch, Lead


def extend_streak(streak: range, game: int) -> range:
    """The latest games that faulted one after another, now that `game` has."""
    return range(streak.start if game == streak.stop else game, game + 1)


@dataclass(frozen=True)
class Bookmark:
    games: int = 0
    streaks: Mapping[int, range] = field(default_factory=dict)  # by entry
    forfeits: Mapping[int, str] = field(default_factory=dict)  # by entry: the reason
    leads: tuple[Lead, ...] = ()  # they only save playing again, and may begin before `games`

    def after(self, batch: Batch) -> "Bookmark":
        streaks, forfeits = dict(self.streaks), dict(self.forfeits)
        for entry, fault in batch.faults:
            if fault.kind == "forfeit":
                forfeits[entry] = fault.detail
            else:
                streaks[entry] = extend_streak(streaks.get(entry, range(0)), fault.game)
        return Bookmark(batch.games.stop, streaks, forfeits, batch.leads or self.leads)
