"""Decides which games a bot forfeits, from its faults in the order of the games."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field

from simcli.players.faults import FAULTS_BEFORE_FORFEIT, Fault
from simcli.workers.batch import Batch


def forfeit(game: int, reason: str) -> Fault:
    return Fault(game, None, "forfeit", reason)


@dataclass(frozen=True)
class Forfeits:
    """All that later games depend on. Both are by entry."""

    streaks: Mapping[int, range] = field(default_factory=dict)  # the latest faults in a row
    first: Mapping[int, Fault] = field(default_factory=dict)  # the first game that is forfeit

    def after(self, batch: Batch) -> "Forfeits":
        """The same whether or not the batch has been through `enforce`."""
        streaks, first = dict(self.streaks), dict(self.first)
        for entry, fault in batch.noted(Fault):
            if entry in first or fault.kind == "forfeit":
                first.setdefault(entry, fault)
                continue
            last, game = streaks.get(entry, range(0)), fault.game
            streaks[entry] = range(last.start if game == last.stop else game, game + 1)
            if len(streaks[entry]) == FAULTS_BEFORE_FORFEIT:
                first[entry] = forfeit(game + 1, f"after {FAULTS_BEFORE_FORFEIT} faults in a row")
        return Forfeits(streaks, first)

    def enforce(self, batch: Batch, cells: int) -> Batch:
        """Puts a forfeit in place of whatever was played in each of those games."""
        if not self.first:
            return batch
        first, games, shots = self.first, batch.units, batch.table.copy()
        notes = [(e, n) for e, n in batch.notes if e not in first or n[0] < first[e].game]
        for entry, fault in first.items():
            played = max(0, fault.game - games.start)
            shots[entry, played:] = cells
            notes += ((entry, fault._replace(game=game)) for game in games[played:])
        notes.sort(key=lambda pair: (pair[1][0], pair[0]))
        return dataclasses.replace(batch, table=shots, notes=tuple(notes))
