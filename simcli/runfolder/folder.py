"""Finds a folder for a run, without ever losing what was in it."""

import contextlib
import datetime
import itertools
import os
import tempfile
from pathlib import Path

from simcli.errors import InputError, reason
from simcli.runfolder.manifest import MANIFEST, is_run_folder, read_manifest

GAMES = "games.csv"
SUMMARY = "summary.csv"
HISTOGRAM = "histogram.csv"
MATCHES = "matches.csv"
FAULTS = "faults.csv"
LOG_FOLDER = "logs"
REPORT = "report.html"
CHART_FOLDER = "charts"
CHART_NAMES = ("means", "distribution", "cumulative", "win_rates")
CHART_KINDS = ("png", "svg", "pdf")


def log_file(name: str) -> str:
    return f"{LOG_FOLDER}/{name}.log"


def chart_file(name: str, kind: str) -> str:
    return f"{CHART_FOLDER}/{name}.{kind}"


# All that --overwrite removes. The manifest stays until it is replaced, to mark the folder as ours.
RESULT_FILES = (
    *(GAMES, SUMMARY, HISTOGRAM, MATCHES, FAULTS, REPORT),
    *itertools.starmap(chart_file, itertools.product(CHART_NAMES, CHART_KINDS)),
)

DEFAULT_PARENT = Path("results")


def folder_of(run: Path) -> Path:
    """A file of a run stands for its folder."""
    return run.parent if os.path.isfile(run) else run  # noqa: PTH113 (Path's may raise)


def _new_folder() -> Path:
    DEFAULT_PARENT.mkdir(exist_ok=True)
    stamp = datetime.datetime.now().strftime("%Y%m%d-%H%M%S")
    for number in itertools.count(1):
        folder = DEFAULT_PARENT / (stamp if number == 1 else f"{stamp}-{number}")
        try:
            folder.mkdir()
            break
        except FileExistsError:
            continue
    return folder


def _log_files(folder: Path) -> list[str]:
    """Those of the strategies that the stored run played."""
    played = read_manifest(folder).get("strategies")
    found = (path.stem for path in (folder / LOG_FOLDER).glob("*.log"))
    return [log_file(name) for name in found if isinstance(played, dict) and name in played]


def _prepare(folder: Path, overwrite: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --out needs a folder")
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        if not is_run_folder(folder):
            raise InputError(
                f"{folder} holds files but no run ({MANIFEST}), and --overwrite replaces only "
                "a run; choose another --out"
            )
        if not overwrite:
            raise InputError(f"{folder} already holds a run; add --overwrite, or change --out")
    tempfile.TemporaryFile(dir=folder).close()
    logs = _log_files(folder) if is_run_folder(folder) else []
    for name in (*RESULT_FILES, *logs):
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            (folder / name).unlink()
    for name in (CHART_FOLDER, LOG_FOLDER):
        with contextlib.suppress(OSError):  # it stays if it holds the user's files
            (folder / name).rmdir()


def claim_folder(out: Path | None, overwrite: bool) -> Path:
    """A writable folder with no results in it: `out`, or a new one under results/."""
    try:
        if out is None:
            return _new_folder()
        _prepare(out, overwrite)
        return out
    except OSError as error:
        raise InputError(
            f"cannot write to {out or DEFAULT_PARENT}: {reason(error)}; choose another --out"
        ) from None
