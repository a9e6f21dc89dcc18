"""The files of a run."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcli import engine
from simcli.base import tables
from simcli.base.tables import Row
from simcli.game.notation import layout_text
from simcli.game.referee import shots_saved
from simcli.game.sea import sea_for
from simcli.players.faults import FAULT_KINDS
from simcli.players.notes import LUCK_UNIT, Fault, Moves
from simcli.runfolder.book import Book
from simcli.runfolder.extents import Lines
from simcli.runfolder.schema import FAULTS, GAMES, HISTOGRAM, MATCHES, MOVES, SUMMARY
from simcli.settings.config import Config
from simcli.stats.luck import luck_table
from simcli.stats.tally import (
    SHOTS,
    Tally,
    combinations,
    fault_codes,
    histogram_rows,
    match_rows,
    summary_rows,
)
from simcli.workers.batch import Batch


class RunBook(Book):
    main, record = GAMES, SHOTS

    def __init__(self, config: Config) -> None:
        self._config = config
        self._entries = config.entries
        self._names = [tables.csv_line([*e.labels, ""]).rstrip() for e in self._entries]
        self._labels = [
            (index, tables.csv_line([*row, ""]).rstrip().encode(), row.firing)
            for index, row in combinations(config)
        ]

    def empty_tally(self) -> Tally:
        return Tally.empty(self._config)

    def forfeit(self, records: NDArray[Any], side: int) -> None:
        records[:] = self._config.board.cells

    def summaries(self, tally: Tally) -> Iterator[tuple[str, Iterable[Row]]]:
        yield HISTOGRAM, histogram_rows(self._config, tally)
        yield MATCHES, match_rows(self._config, tally)
        yield SUMMARY, summary_rows(self._config, tally)

    def lines(self, batch: Batch) -> Lines:
        found: dict[str, bytes | memoryview] = {FAULTS: self.faults(batch)}
        if not self._config.no_games_csv:
            found |= {GAMES: self.games(batch), MOVES: "".join(self._moves(batch)).encode()}
        return {name: data for name, data in found.items() if data}

    def _moves(self, batch: Batch) -> Iterator[str]:
        """A game that a bot never began has no cells."""
        last = None
        for index, note in batch.notes:
            if isinstance(note, Moves):
                last = index, note.unit
                yield f"{self._names[index]}{note.unit},{note.layout},{note.cells}\n"
            elif isinstance(note, Fault) and last != (index, note.unit):
                _, placer, rules = self._entries[index]
                layout = layout_text(sea_for(rules).deal(self._config.seed, note.unit, placer))
                yield f"{self._names[index]}{note.unit},{layout},\n"

    def faults(self, batch: Batch) -> bytes:
        rows = ([*self._entries[index].labels, *fault[:4]] for index, fault in batch.noted(Fault))
        return "".join(map(tables.csv_line, rows)).encode()

    def games(self, batch: Batch) -> memoryview:
        sources, codes = [], fault_codes(batch)
        for index, label, firing in self._labels:
            shots, faults = batch.table[index], codes[index]
            turns = np.where(faults, shots, shots - shots_saved(self._config.fleet, firing))
            sources.append((label, shots.tobytes(), turns.tobytes(), faults.tobytes()))
        games = batch.units
        text = engine.common.format_rows(tuple(sources), FAULT_KINDS, games.start, len(games))
        return self._with_luck(text, batch) if self._config.adjust_luck else text

    def _with_luck(self, text: memoryview, batch: Batch) -> memoryview:
        lucks = luck_table(batch)[0, [index for index, *_ in self._labels]].T.ravel() / LUCK_UNIT
        rows = zip(bytes(text).splitlines(), lucks.tolist(), strict=True)
        return memoryview(b"".join(b"%b,%.4f\n" % row for row in rows))
