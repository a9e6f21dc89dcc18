"""The lines of games.csv and faults.csv, the two files that grow as a run goes on."""

import numpy as np

from simcli import engine
from simcli.base import tables
from simcli.game.rules import shots_saved
from simcli.players.faults import FAULT_KINDS
from simcli.runfolder.folder import FAULTS, GAMES
from simcli.settings.config import Config
from simcli.stats.results import combinations
from simcli.workers.batch import Batch

GAME_COLUMNS = ("strategy", "placer", "touching", "firing", "game", "shots", "turns", "fault")
FAULT_COLUMNS = ("strategy", "placer", "touching", "game", "shot", "fault", "detail")

HEADERS = {
    GAMES: tables.csv_line(GAME_COLUMNS).encode(),
    FAULTS: tables.csv_line(FAULT_COLUMNS).encode(),
}


class Rows:
    def __init__(self, config: Config) -> None:
        self._entries, self._fleet = config.entries, config.fleet
        self._labels = [
            (index, tables.csv_line([*row, ""]).rstrip().encode(), row.firing)
            for index, row in combinations(config)
        ]

    def games(self, batch: Batch) -> memoryview:
        sources, codes = [], batch.fault_codes()
        for index, label, firing in self._labels:
            shots, faults = batch.shots[index], codes[index]
            turns = np.where(faults, shots, shots - shots_saved(self._fleet, firing))
            sources.append((label, shots.tobytes(), turns.tobytes(), faults.tobytes()))
        games = batch.games
        return engine.common.format_rows(tuple(sources), FAULT_KINDS, games.start, len(games))

    def faults(self, batch: Batch) -> bytes:
        lines = []
        for index, fault in batch.faults:
            lines.append(tables.csv_line([*self._entries[index].labels, *fault]))
        return "".join(lines).encode()
