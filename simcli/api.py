"""The functions of the public interface. Each does what a command does, and returns data."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from simcli import textfile
from simcli.errors import Interrupted, blaming
from simcli.game.notation import column_letters
from simcli.runfolder.run import Run
from simcli.solver.advice import advise
from simcli.solver.request import SOLVE_PARSERS, resolve_request
from simcli.tournament.configfile import read_config
from simcli.tournament.runner import run_tournament
from simcli.tournament.settings import from_arguments, resolve


def run(config: str | os.PathLike[str] | None = None, **settings: object) -> Run:
    """Plays a tournament and writes its run folder, as `battlesim run` does.

    `config` is a TOML file or a preset's name. The keyword arguments are the keys of such a file,
    and replace its values: strategy, placer, touching and firing (each a value or a list), board,
    fleet, sunk, games, seed, workers, out, overwrite and quiet.

    Raises InputError before any game is played if a setting is wrong, RunError if the run cannot
    finish, and Interrupted on Ctrl-C.
    """
    from_file = [] if config is None else read_config(config)
    outcome = run_tournament(resolve([*from_file, *from_arguments(settings)]))
    if outcome.interrupted:
        raise Interrupted(outcome.folder)
    return Run(outcome.folder)


def load(folder: str | os.PathLike[str]) -> Run:
    """Opens a run folder."""
    return Run(Path(folder))


@dataclass(frozen=True, eq=False)
class Solution:
    """The chances in one position, and the shot to fire."""

    probabilities: pd.DataFrame  # by row number and column letter; a hit cell is 1
    layouts: int | None  # None when the chances are estimated
    exact: bool
    samples: int | None  # the layouts behind an estimate
    best: str | None  # None when every ship is sunk


def solve(position: str | os.PathLike[str] | Iterable[str] = (), **settings: object) -> Solution:
    """Finds each cell's chance of a hit and the best shot, as `battlesim solve` does.

    `position` is a shot log: its file, its text or its lines. The keyword arguments are board,
    fleet, touching, firing, sunk, method, samples, seed, strategy and plot.

    Raises InputError, with the first wrong line, if the log is impossible.
    """
    source = "position"
    # Every line of a log has a space in it, so one word can only be the name of a file.
    if isinstance(position, os.PathLike) or (
        isinstance(position, str) and (re.fullmatch(r"\S+", position) or os.path.isfile(position))  # noqa: PTH113 (Path's may raise)
    ):
        with blaming(source := os.fspath(position)):
            text = textfile.read_file(Path(position))
    else:
        lines = position.splitlines() if isinstance(position, str) else position
        text = "\n".join(str(line).rstrip() for line in lines)
    request = resolve_request(from_arguments(settings, SOLVE_PARSERS), text, source)
    advice = advise(request)
    if request.plot:
        from simcli.charts.heatmap import save_heat_map

        save_heat_map(advice, request.plot)
    board, odds = request.log.rules.board, advice.odds
    grid = pd.DataFrame(odds.grid, range(1, board.height + 1), column_letters(board.width))
    best = str(advice.best) if advice.best else None
    return Solution(grid, odds.layouts, odds.exact, odds.samples, best)
