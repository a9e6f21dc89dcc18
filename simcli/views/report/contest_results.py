"""What a report shows of a contest."""

from dataclasses import dataclass

import pandas as pd

from simcli.base.errors import InputError, blaming
from simcli.game.rules import Board, parse_board
from simcli.runfolder.entrants import read_entrants
from simcli.runfolder.manifest import read_manifest
from simcli.runfolder.pairings import read_ratings
from simcli.runfolder.run import StoredRun
from simcli.runfolder.schema import CELLS, LEARNING
from simcli.stats.ratings import Ratings
from simcli.stats.sweeps import Entrant
from simcli.views.report.results import MOST_CHARTED


@dataclass(frozen=True)
class ContestResults:
    run: StoredRun
    board: Board
    entrants: list[Entrant]
    ratings: Ratings
    players: list[str]  # those charted, the best first
    learning: pd.DataFrame
    cells: pd.DataFrame


def read_contest_results(run: StoredRun) -> ContestResults:
    ratings, board, cells = read_ratings(run), parse_board(run.config["board"]), run.cells
    players = [row["player"] for row in ratings.standings()[:MOST_CHARTED]]
    with blaming(str(run.path / CELLS)):
        if any((cells.player == name).sum() != board.cells for name in players):
            raise InputError("does not hold every cell of every player; it may be cut off")
    duels = {pair: row["duels"] for pair, row in ratings.rows.items()}
    learning = run.learning
    with blaming(str(run.path / LEARNING)):
        if learning.groupby(["player", "opponent"]).duels.sum().to_dict() != duels:
            raise InputError("does not hold every duel of every pairing; it may be cut off")
    entrants = read_entrants(read_manifest(run.path))
    return ContestResults(run, board, entrants, ratings, players, learning, cells)
