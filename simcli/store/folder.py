"""Finds a folder for a run, without ever losing what was in it."""

import contextlib
import datetime
import itertools
import os
import shlex
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from simcli.base.errors import InputError, reason
from simcli.store.checkpoint import CHECKPOINT
from simcli.store.contests import ContestFormat
from simcli.store.formats import FolderFormat
from simcli.store.journal import JOURNAL
from simcli.store.manifest import MANIFEST, is_run_folder, read_manifest
from simcli.store.migrate import DUEL_RECORDS
from simcli.store.runs import RunFormat

FORMATS: Mapping[str, type[FolderFormat]] = {"run": RunFormat, "contest": ContestFormat}
_LOCK = ".battlesim.lock"
LOG_FOLDER = "logs"
PAGE_FOLDER = "bots"
REPORT = "report.html"
CHART_FOLDER = "charts"
CHART_NAMES = (
    "means",
    "distribution",
    "cumulative",
    "win_rates",
    "sweep",
    "versus",
    "learning",
    "cells",
)
CHART_KINDS = ("png", "svg", "pdf")


def log_file(name: str) -> str:
    return f"{LOG_FOLDER}/{name}.log"


def page_file(name: str) -> str:
    return f"{PAGE_FOLDER}/{name}.html"


def chart_file(name: str, kind: str) -> str:
    return f"{CHART_FOLDER}/{name}.{kind}"


def draft_of(path: Path) -> Path:
    """Where a file is written before it takes its place."""
    return path.with_name(f".{path.name}.new")


def derived_files(format_type: type[FolderFormat]) -> list[str]:
    """Those that more games make out of date. The one that shows good order goes first."""
    charts = itertools.starmap(chart_file, itertools.product(CHART_NAMES, CHART_KINDS))
    return [format_type.last, *format_type.summary_files(), REPORT, *charts]


_DRAFTS = [
    draft_of(Path(name)).name
    for name in (MANIFEST, CHECKPOINT, JOURNAL, *RunFormat.schemas, *ContestFormat.schemas)
]
DEFAULT_PARENT = Path("results")


def _kind(folder: Path) -> str:
    return str(read_manifest(folder)["kind"]) if is_run_folder(folder) else "run"


def as_argument(folder: Path) -> str:
    # A leading ~ would be expanded, quoted or not.
    return shlex.quote(f"./{folder}" if str(folder).startswith(("~", "-")) else str(folder))


def resume_command(folder: Path, scheduler: str | None = None) -> str:
    cluster = f" --scheduler {shlex.quote(scheduler)}" if scheduler else ""
    return f"battlesim {_kind(folder)} --out {as_argument(folder)} --resume{cluster}"


def unfinished(folder: Path) -> str:
    what = f"the {_kind(folder)} in {folder}"
    return f"{what} is unfinished; if it has stopped, run: {resume_command(folder)}"


def replace_file(path: Path, data: bytes) -> None:
    """A reader finds the old file or the whole new one, even after a power cut."""
    draft = draft_of(path)
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    with contextlib.suppress(OSError):  # some file systems cannot
        os.fsync(folder)
    os.close(folder)


def remove_files(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            (folder / name).unlink()
    for name in (CHART_FOLDER, LOG_FOLDER, PAGE_FOLDER):
        with contextlib.suppress(OSError):  # it stays if it holds other files
            (folder / name).rmdir()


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


def _files_of_bots(folder: Path) -> list[str]:
    """The logs and pages of the strategies that the stored run played."""
    played = read_manifest(folder).get("strategies")
    paths = (*(folder / LOG_FOLDER).glob("*.log"), *(folder / PAGE_FOLDER).glob("*.html"))
    own = (path for path in paths if isinstance(played, dict) and path.stem in played)
    return [str(path.relative_to(folder)) for path in own]


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system drops the lock however this process ends, so none is ever stale."""
    import filelock  # slow to load, and only the commands that write need it

    try:
        lock = filelock.FileLock(folder / _LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"another run is writing to {folder}; let it end, or choose another --out"
        ) from None
    with lock:
        try:
            yield
        finally:
            (folder / _LOCK).unlink(missing_ok=True)


def _clear(folder: Path, overwrite: bool) -> None:
    if all(path.name in (*_DRAFTS, _LOCK) for path in folder.iterdir()):
        return
    if not is_run_folder(folder):
        raise InputError(
            f"{folder} holds files but no run ({MANIFEST}), and --overwrite replaces only "
            "a run; choose another --out"
        )
    if not overwrite:
        raise InputError(
            f"{folder} already holds a {_kind(folder)}; add --overwrite, or change --out; "
            f"to go on with it: {resume_command(folder)}"
        )
    # The manifest stays until it is replaced, to mark the folder as ours.
    stored = FORMATS[_kind(folder)]
    played = CHECKPOINT, JOURNAL, DUEL_RECORDS, *stored.growing(no_games_csv=False)
    remove_files(folder, [*played, *derived_files(stored), *_DRAFTS, *_files_of_bots(folder)])


@contextlib.contextmanager
def claim_folder(out: Path | None, overwrite: bool) -> Iterator[Path]:
    """Holds a writable folder with no results in it: `out`, or a new one under results/."""
    with contextlib.ExitStack() as stack:
        try:
            folder = out or _new_folder()
            if folder.exists() and not folder.is_dir():
                raise InputError(f"{folder} is a file; --out needs a folder")
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_locked(folder))
            _clear(folder, overwrite)
        except OSError as error:
            raise InputError(
                f"cannot write to {out or DEFAULT_PARENT}: {reason(error)}; choose another --out"
            ) from None
        yield folder


@contextlib.contextmanager
def reclaim_folder(folder: Path) -> Iterator[None]:
    """Holds the folder of a run that is to go on."""
    if not os.path.exists(folder / MANIFEST):  # noqa: PTH110 (Path's may raise)
        raise InputError(f"{folder} holds no run ({MANIFEST}); to start one, leave out --resume")
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(_locked(folder))
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {reason(error)}") from None
        yield
