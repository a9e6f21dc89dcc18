"""The functions of the public interface. Each does what a command does, and returns data."""

import os
from pathlib import Path

from simcli.errors import Interrupted
from simcli.runfolder.run import Run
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
