"""Reads games.csv or faults.csv without the end that a running or killed run may have left cut."""

import logging
from pathlib import Path

import pandas as pd

from simcli.base.errors import InputError, blaming
from simcli.runfolder.checkpoint import read_checkpoint
from simcli.runfolder.csvfile import read_csv, require
from simcli.runfolder.folder import unfinished
from simcli.runfolder.manifest import read_manifest
from simcli.runfolder.schema import GROWING, STANDINGS, SUMMARY, schemas_of

_log = logging.getLogger(__name__)


def is_summed_up(folder: Path, complete: bool) -> bool:
    """Whether the run ended in good order, finished or not."""
    return complete or any((folder / name).exists() for name in (SUMMARY, STANDINGS))


def read_settled(folder: Path, name: str) -> pd.DataFrame:
    table = _read(folder, name)
    with blaming(str(folder / name)):
        require(table, schemas_of(read_manifest(folder)["kind"])[name].filled)
        require(table.head(0), schemas_of(read_manifest(folder)["kind"])[name].needed)
    return table


def _read(folder: Path, name: str) -> pd.DataFrame:
    path, complete = folder / name, bool(read_manifest(folder)["complete"])
    if is_summed_up(folder, complete):
        table = read_csv(path)
        if not complete and not _ends_a_line(path):
            raise InputError(f"{path} is cut off, and {unfinished(folder)}")
        return table
    try:
        progress = read_checkpoint(folder).progress
        size = progress.extent(name).size
        whole = name in GROWING and path.stat().st_size >= size
    except (InputError, OSError):
        whole = False
    if not whole:
        raise InputError(unfinished(folder))
    _log.warning("reading the first %d games: %s", progress.tally.units, unfinished(folder))
    if not size:
        return pd.DataFrame(columns=list(schemas_of(read_manifest(folder)["kind"])[name].columns))
    return read_csv(path, size)


def _ends_a_line(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(-1, 2)
        return file.read() == b"\n"
