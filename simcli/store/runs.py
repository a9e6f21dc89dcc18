"""The files of a run."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.base.textio import Row
from simcli.game.notation import layout_text
from simcli.game.referee import shots_saved
from simcli.game.sea import sea_for
from simcli.players.faults import FAULT_KINDS
from simcli.players.notes import Fault, Luck, Moves
from simcli.players.versions import versions
from simcli.settings.config import Config
from simcli.stats.forfeits import file_order
from simcli.stats.standings import ADJUSTED_COLUMNS, standings, standings_columns
from simcli.stats.tally import (
    SHOTS,
    Combination,
    Tally,
    combinations,
    fault_codes,
    histogram_rows,
    match_rows,
    summary_rows,
    too_lucky,
)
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

GAMES = "games.csv"
SUMMARY = "summary.csv"
HISTOGRAM = "histogram.csv"
MATCHES = "matches.csv"


class NotedColumn(NamedTuple):
    """A column at the end of games.csv, which shows the second field of a kind of note."""

    kind: Any
    decimals: int = 0  # the field is a whole number of this decimal place
    default: int = BLANK  # for a game that has no such note
    is_written: Callable[[Config], bool] = lambda _: True


NOTED_COLUMNS = {"luck": NotedColumn(Luck, 4, 0, lambda config: config.adjust_luck)}


def _noted(batch: Batch, column: NotedColumn) -> NDArray[np.int64]:
    """[entry, game]"""
    values = np.full(batch.table.shape, column.default)
    for entry, note in batch.noted(column.kind):
        values[entry, note[0] - batch.units.start] = note[1]
    return values


class RunFormat(FolderFormat):
    config: Config
    main, last, tally_type = GAMES, SUMMARY, Tally
    schemas = {  # noqa: RUF012 (the base class declares it)
        GAMES: Schema.parse("strategy! placer! touching! firing! game! shots! turns? fault?"),
        FAULTS: Schema.parse("strategy! placer touching game! shot fault! detail"),
        MOVES: Schema.parse("strategy! placer! touching! game! layout! cells"),
        SUMMARY: Schema.parse(
            "strategy! placer! touching! firing! games! faults? mean_shots sd_shots? ci_low "
            "ci_high min? p10? median p90 p99? max? mean_turns board? fleet? sunk? seed?"
        ),
        HISTOGRAM: Schema.parse("strategy! placer! touching! firing! shots! games!"),
        MATCHES: Schema.parse(
            "first! second! first_placer! second_placer! touching! firing! duels! first_wins! "
            "win_rate ci_low ci_high mean_turns both_faulted?"
        ),
    }

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self._entries = config.entries
        self._keys = [",".join(map(csv_field, entry.labels)) for entry in self._entries]
        # A game has a row for each combination of an entry and a firing rule.
        entries, labels = zip(*combinations(config), strict=True)
        self._row_entries, rows = np.array(entries), np.arange(len(entries))[:, None]
        self._saved = np.array([[shots_saved(config.fleet, c.firing)] for c in labels])
        self._labels = {
            name: ColumnValues(rows, [csv_field(getattr(c, name)) for c in labels])
            for name in Combination._fields
        }

    @staticmethod
    def record_type(duels: int) -> np.dtype[Any]:
        return SHOTS

    @staticmethod
    def outcomes(table: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Nobody wins a solo game."""
        return table[..., None, None], np.zeros((*table.shape, 1, 1), bool)

    @staticmethod
    def standings(rows: Callable[[str], list[Row]], versus: str | None) -> Standings:
        ranked = standings(rows(SUMMARY), rows(MATCHES), versus)
        return ranked, standings_columns(ranked)

    def empty_tally(self) -> Tally:
        return Tally.empty(self.config)

    def forfeit(self, records: NDArray[Any], side: int) -> None:
        records[:] = self.config.board.cells

    def columns(self, name: str) -> Sequence[str]:
        more = {
            GAMES: [name for name, noted in NOTED_COLUMNS.items() if noted.is_written(self.config)],
            SUMMARY: list(ADJUSTED_COLUMNS * self.config.adjust_luck),
        }
        return [*self.schemas[name].columns, *more.get(name, ())]

    def main_columns(self, batch: Batch) -> Mapping[str, ColumnValues]:
        entries, codes = self._row_entries, fault_codes(batch)
        shots = batch.table[entries].astype(np.int64)
        faults = codes[entries] if codes.any() else np.zeros(1, np.int64)
        columns = {
            **self._labels,
            "game": ColumnValues(np.arange(batch.units.start, batch.units.stop)),
            "shots": ColumnValues(shots),
            "turns": ColumnValues(shots - self._saved * (faults == 0)),
            "fault": ColumnValues(faults, FAULT_KINDS),
        }
        for name, noted in NOTED_COLUMNS.items():
            if noted.is_written(self.config):
                columns[name] = ColumnValues(_noted(batch, noted)[entries], decimals=noted.decimals)
        return columns

    def note_key(self, lane: int, note: Any) -> str:
        return f"{self._keys[lane]},{note.unit},"

    def completed(self, batch: Batch) -> Batch:
        """A game that a bot never began has its layout in moves.csv too, with no cells."""
        faults = () if self.config.no_games_csv else batch.noted(Fault)
        unbegun = {(entry, note.unit) for entry, note in faults}
        if unbegun and (unbegun := unbegun - {(e, note.unit) for e, note in batch.noted(Moves)}):
            notes = list(batch.notes)
            for entry, game in unbegun:
                _, placer, rules = self._entries[entry]
                layout = layout_text(sea_for(rules).deal(self.config.seed, game, placer))
                notes.append((entry, Moves(game, layout, "")))
            return Batch(batch.units, batch.table, batch.seconds, (*sorted(notes, key=file_order),))
        return batch

    def summaries(self, tally: Tally) -> Iterator[tuple[str, Iterable[Row]]]:
        yield HISTOGRAM, histogram_rows(self.config, tally)
        yield MATCHES, match_rows(self.config, tally)
        yield SUMMARY, summary_rows(self.config, tally)

    def describe(self, tally: Tally) -> dict[str, Any]:
        own: dict[str, Any] = {"versus": self.config.versus} if self.config.versus else {}
        if tally.luck is not None:
            own["luck_version"] = versions()["luck_version"]
            own["too_lucky"] = too_lucky(self.config, tally.luck)
        return own
