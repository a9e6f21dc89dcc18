"""The files of a contest."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcli.base import textio
from simcli.base.textio import Row
from simcli.players.faults import FAULT_KINDS
from simcli.players.series import SIDE_FIELDS
from simcli.settings.config import Contest, opener
from simcli.stats import duels
from simcli.stats.duels import DuelTally
from simcli.stats.ratings import Ratings
from simcli.store.formats import (
    BLANK,
    FAULTS,
    MOVES,
    ColumnValues,
    FolderFormat,
    Schema,
    Standings,
    csv_field,
)
from simcli.workers.records import Batch

DUELS = "duels.csv"
PAIRINGS = "pairings.csv"
STANDINGS = "standings.csv"
LEARNING = "learning.csv"
CELLS = "cells.csv"


class ContestFormat(FolderFormat):
    config: Contest
    main, last, tally_type = DUELS, STANDINGS, DuelTally
    schemas = {  # noqa: RUF012 (the base class declares it)
        DUELS: Schema.parse(
            "series! duel! first! second! winner turns first_shots! second_shots! first_fault! "
            "second_fault!"
        ),
        FAULTS: Schema.parse("series! duel! player! opponent shot fault! detail"),
        MOVES: Schema.parse("series! duel! player! opponent! layout cells"),
        PAIRINGS: Schema.parse(
            "player! opponent! series! duels! wins! win_rate ci_low ci_high series_won sd_wins "
            "faults! distinct_series? distinct_wins? distinct_sd_wins?"
        ),
        STANDINGS: Schema.parse("rank! player! elo! ci_low ci_high duels! win_rate! faults!"),
        LEARNING: Schema.parse("player! opponent! from_duel! to_duel! duels! wins! win_rate"),
        CELLS: Schema.parse("player! cell! hides opens"),
    }

    def __init__(self, config: Contest) -> None:
        super().__init__(config)
        pairings = [[spec.name for spec in pairing] for pairing in config.lanes]
        self._openers = np.array([opener(names, series=0) for names in pairings])
        # By seat, which is twice the pairing plus the side. The last stands for nobody.
        self._names = [*(csv_field(name) for names in pairings for name in names), ""]

    @staticmethod
    def record_type(duels: int) -> np.dtype[Any]:
        """[duel, side]"""
        return np.dtype((np.dtype(list(SIDE_FIELDS.items())), (duels, 2)))

    @staticmethod
    def outcomes(table: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        return table["shots"], table["won"]

    @staticmethod
    def standings(rows: Callable[[str], list[Row]], versus: str | None) -> Standings:
        return rows(STANDINGS), ContestFormat.schemas[STANDINGS].columns

    def empty_tally(self) -> DuelTally:
        return DuelTally.empty(self.config)

    def forfeit(self, records: NDArray[Any], side: int) -> None:
        records["fault"][:, side], records["won"][:, side] = FAULT_KINDS.index("forfeit"), 0
        records["won"][:, 1 - side] = records["fault"][:, 1 - side] == 0

    def main_columns(self, batch: Batch) -> Mapping[str, ColumnValues]:
        rows = np.arange(batch.table[:, 0, :, 0].size)[:, None]
        pairings, duels = np.divmod(rows, self.config.duels)
        series = np.arange(batch.units.start, batch.units.stop)
        first = (self._openers[pairings] + series + duels) % 2

        def field(name: str, side: NDArray[Any] | int) -> NDArray[np.int64]:
            both = batch.table[name].swapaxes(1, 2).reshape(-1, len(series), 2)
            return np.where(side, both[..., 1], both[..., 0]).astype(np.int64)

        winner = field("won", 1)
        is_won = field("won", winner)
        columns = {
            "series": ColumnValues(series),
            "duel": ColumnValues(duels),
            "winner": ColumnValues(
                np.where(is_won, 2 * pairings + winner, len(self._names) - 1), self._names
            ),
            "turns": ColumnValues(np.where(is_won, field("turns", winner), BLANK)),
        }
        for name, side in (("first", first), ("second", 1 - first)):
            columns[name] = ColumnValues(2 * pairings + side, self._names)
            columns[f"{name}_shots"] = ColumnValues(field("shots", side))
            columns[f"{name}_fault"] = ColumnValues(field("fault", side), FAULT_KINDS)
        return columns

    def note_key(self, lane: int, note: Any) -> str:
        seat = 2 * lane + note.side
        return f"{note.unit},{note.duel},{self._names[seat]},{self._names[seat ^ 1]},"

    def summaries(self, tally: DuelTally) -> Iterator[tuple[str, Iterable[Row]]]:
        pairings = list(map(textio.rounded, duels.pairing_rows(self.config, tally)))
        yield PAIRINGS, pairings
        yield LEARNING, duels.learning_rows(self.config, tally)
        yield CELLS, duels.cell_rows(self.config, tally)
        yield STANDINGS, Ratings(pairings).standings()
