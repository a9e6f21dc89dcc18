"""The lines of games.csv and faults.csv, the two files that grow as a run goes on."""

import numpy as np

from simcli import engine
from simcli.base import tables
from simcli.game.referee import shots_saved
from simcli.players.faults import FAULT_KINDS, Fault
from simcli.runfolder.extents import Lines
from simcli.runfolder.schema import FAULTS, GAMES
from simcli.settings.config import Config
from simcli.stats.results import combinations
from simcli.stats.tally import fault_codes
from simcli.workers.batch import Batch


class Rows:
    def __init__(self, config: Config) -> None:
        self._entries, self._fleet = config.entries, config.fleet
        self._no_games = config.no_games_csv
        self._labels = [
            (index, tables.csv_line([*row, ""]).rstrip().encode(), row.firing)
            for index, row in combinations(config)
        ]

    def lines(self, batch: Batch) -> Lines:
        games = b"" if self._no_games else self._games(batch)
        faults = (tables.csv_line([*self._entries[e].labels, *f]) for e, f in batch.noted(Fault))
        both: Lines = {GAMES: games, FAULTS: "".join(faults).encode()}
        return {name: data for name, data in both.items() if data}

    def _games(self, batch: Batch) -> memoryview:
        sources, codes = [], fault_codes(batch)
        for index, label, firing in self._labels:
            shots, faults = batch.table[index], codes[index]
            turns = np.where(faults, shots, shots - shots_saved(self._fleet, firing))
            sources.append((label, shots.tobytes(), turns.tobytes(), faults.tobytes()))
        games = batch.units
        return engine.common.format_rows(tuple(sources), FAULT_KINDS, games.start, len(games))
