"""The files of a contest."""

from collections.abc import Iterable, Iterator
from typing import Any

from numpy.typing import NDArray

from simcli.base import tables
from simcli.base.tables import Row
from simcli.players.faults import FAULT_KINDS
from simcli.players.notes import Fault, Moves
from simcli.runfolder.book import Book
from simcli.runfolder.duel_records import DuelRecords
from simcli.runfolder.extents import Lines
from simcli.runfolder.schema import (
    CELLS,
    DUEL_RECORDS,
    DUELS,
    FAULTS,
    LEARNING,
    MOVES,
    PAIRINGS,
    STANDINGS,
)
from simcli.settings.contest import Contest, opener
from simcli.stats import duels
from simcli.stats.duels import DuelTally
from simcli.stats.ratings import Ratings
from simcli.workers.batch import Batch


class ContestBook(Book):
    main = DUELS

    def __init__(self, contest: Contest) -> None:
        self._contest, self.record = contest, duels.series_record(contest)
        self._records = DuelRecords(contest)
        self._names = [[spec.name for spec in pairing] for pairing in contest.lanes]
        self._fields = [[tables.csv_line([n]).rstrip() for n in names] for names in self._names]

    def empty_tally(self) -> DuelTally:
        return DuelTally.empty(self._contest)

    def forfeit(self, records: NDArray[Any], side: int) -> None:
        records["fault"][:, side], records["won"][:, side] = FAULT_KINDS.index("forfeit"), 0
        records["won"][:, 1 - side] = records["fault"][:, 1 - side] == 0

    def summaries(self, tally: DuelTally) -> Iterator[tuple[str, Iterable[Row]]]:
        pairings = list(map(tables.rounded, duels.pairing_rows(self._contest, tally)))
        yield PAIRINGS, pairings
        yield LEARNING, duels.learning_rows(self._contest, tally)
        yield CELLS, duels.cell_rows(self._contest, tally)
        yield STANDINGS, Ratings(pairings).standings()

    def lines(self, batch: Batch) -> Lines:
        found = {FAULTS: self._faults(batch)}
        if not self._contest.no_games_csv:
            found |= {DUELS: self._duels(batch), MOVES: self._moves(batch)}
        texts = {name: "".join(lines).encode() for name, lines in found.items()}
        if not self._contest.no_games_csv:
            texts[DUEL_RECORDS] = self._records.pack(batch.table)
        return {name: text for name, text in texts.items() if text}

    def _start(self, pairing: int, note: Fault | Moves) -> str:
        names = self._fields[pairing]
        return f"{note.unit},{note.duel},{names[note.side]},{names[1 - note.side]},"

    def _faults(self, batch: Batch) -> Iterator[str]:
        for pairing, fault in batch.noted(Fault):
            yield self._start(pairing, fault) + tables.csv_line(fault[1:4])

    def _moves(self, batch: Batch) -> Iterator[str]:
        for pairing, moves in batch.noted(Moves):
            yield f"{self._start(pairing, moves)}{moves.layout},{moves.cells}\n"

    def _duels(self, batch: Batch) -> Iterator[str]:
        for place, series in enumerate(batch.units):
            for pairing, names in enumerate(self._fields):
                records, first = batch.table[pairing, place], opener(self._names[pairing], series)
                columns = (records[field].tolist() for field in ("won", "turns", "shots", "fault"))
                for duel, (won, turns, shots, faults) in enumerate(zip(*columns, strict=True)):
                    one, two, winner = first, 1 - first, won[1]
                    ending = f"{names[winner]},{turns[winner]}" if won[winner] else ","
                    yield (
                        f"{series},{duel},{names[one]},{names[two]},{ending},{shots[one]},"
                        f"{shots[two]},{FAULT_KINDS[faults[one]]},{FAULT_KINDS[faults[two]]}\n"
                    )
                    first = two
