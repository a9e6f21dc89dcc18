"""Claims, locks and clears a run's folder, and removes only files that battlesim wrote."""

import contextlib
import datetime
import itertools
import json
import os
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from simcli.base.errors import InputError, reason
from simcli.players.names import is_name
from simcli.store.checkpoint import CHECKPOINT
from simcli.store.formats import FORMATS, ContestFormat, RunFormat
from simcli.store.journal import JOURNAL
from simcli.store.manifest import MANIFEST, is_run_folder, read_manifest
from simcli.store.migrate import DUEL_RECORDS, is_unmarked_report
from simcli.system import portable

_LOCK = ".battlesim.lock"
LOG_FOLDER = "logs"
PAGE_FOLDER = "bots"
REPORT = "report.html"
MARKS = "marks.csv"
_MARKS_RECORD = ".marks.json"  # its checksum, and the sentence for each student's page
_UNREADABLE = OSError, ValueError, LookupError, TypeError
CHART_FOLDER = "charts"
_RUN_CHARTS = ("means", "distribution", "cumulative", "win_rates", "sweep", "versus")
_CHART_NAMES = (*_RUN_CHARTS, "learning", "cells")
CHART_KINDS = ("png", "svg", "pdf")

_MARK = b"Written by battlesim"
_PNG_TEXT = b"Comment\0" + _MARK
_PNG_CHUNK = struct.pack(
    f">I4s{len(_PNG_TEXT)}sI", len(_PNG_TEXT), b"tEXt", _PNG_TEXT, zlib.crc32(b"tEXt" + _PNG_TEXT)
)
# The mark as a comment of each format, and the closing bytes that it stands before.
_COMMENTS = {
    ".png": (_PNG_CHUNK, b"\0\0\0\0IEND"),
    ".pdf": (b"%" + _MARK + b"\n", b"startxref"),
    ".svg": (b"<!-- " + _MARK + b" -->", b"</svg>"),
    **dict.fromkeys((".html", ".htm"), (b"<!-- " + _MARK + b" -->", b"</html>")),
    **dict.fromkeys(
        (".jpg", ".jpeg"), (b"\xff\xfe" + struct.pack(">H", 2 + len(_MARK)) + _MARK, b"\xff\xd9")
    ),
}


def log_file(name: str) -> str:
    return f"{LOG_FOLDER}/{portable.file_name(name)}.log"


def page_file(name: str) -> str:
    return f"{PAGE_FOLDER}/{portable.file_name(name)}.html"


def chart_file(name: str, kind: str) -> str:
    return f"{CHART_FOLDER}/{name}.{kind}"


def marked(data: bytes, suffix: str) -> bytes:
    """Returns a page or a picture with a comment that says that battlesim wrote it."""
    comment, closing = _COMMENTS[suffix.lower()]
    body, _, tail = data.rpartition(closing)
    return body + comment + closing + tail


def is_ours(path: Path, page: Path | None) -> bool:
    """Whether battlesim wrote this page or picture. `page` is the main one of its report."""
    data, (comment, closing) = path.read_bytes(), _COMMENTS[suffix := path.suffix.lower()]
    return data.rpartition(closing)[0].endswith(comment) or is_unmarked_report(data, suffix, page)


def save_marks(folder: Path, table: bytes, sentences: Mapping[str, str]) -> None:
    replace_file(folder / MARKS, table)
    record = {"checksum": zlib.crc32(table), "sentences": sentences}
    replace_file(folder / _MARKS_RECORD, json.dumps(record).encode())


def mark_sentences(folder: Path) -> dict[str, str]:
    """Returns what each student's page says of the mark, unless the run has gone on since."""
    with contextlib.suppress(*_UNREADABLE):
        sentences = json.loads((folder / _MARKS_RECORD).read_bytes())["sentences"]
        return {name: str(sentences[name]) for name in sentences}
    return {}


def has_own_marks(folder: Path) -> bool:
    """Whether a folder has a marks.csv that is still as battlesim wrote it."""
    with contextlib.suppress(*_UNREADABLE):
        checksum = json.loads((folder / _MARKS_RECORD).read_bytes())["checksum"]
        return bool(checksum == zlib.crc32((folder / MARKS).read_bytes()))
    return False


def report_files(folder: Path, names: Iterable[str]) -> list[str]:
    """Returns the pages, charts and marks in a folder that battlesim wrote for these strategies."""
    charts = itertools.starmap(chart_file, itertools.product(_CHART_NAMES, CHART_KINDS))
    paths = {name: folder / name for name in (REPORT, *charts, *map(page_file, names))}
    ours = [name for name, it in paths.items() if it.is_file() and is_ours(it, paths[REPORT])]
    return [*ours, *[MARKS] * has_own_marks(folder), _MARKS_RECORD]


def temporary_path(path: Path) -> Path:
    """Returns the path that a file is written to before it is renamed into place."""
    return path.with_name(f".{path.name}.new")


_TEMPORARY_FILES = [
    temporary_path(Path(name)).name
    for name in (MANIFEST, CHECKPOINT, JOURNAL, *RunFormat.schemas, *ContestFormat.schemas)
]
DEFAULT_PARENT = Path("results")


def _kind(folder: Path) -> str:
    return str(read_manifest(folder)["kind"]) if is_run_folder(folder) else "run"


def as_argument(folder: Path) -> str:
    # A leading ~ would be expanded, quoted or not.
    return portable.quote(f"./{folder}" if str(folder).startswith(("~", "-")) else str(folder))


def resume_command(folder: Path, scheduler: str | None = None) -> str:
    cluster = f" --scheduler {portable.quote(scheduler)}" if scheduler else ""
    return f"battlesim {_kind(folder)} --out {as_argument(folder)} --resume{cluster}"


def unfinished(folder: Path) -> str:
    """Returns the message that says that a run is unfinished, and how to resume it."""
    what = f"the {_kind(folder)} in {folder}"
    return f"{what} is unfinished; if it has stopped, run: {resume_command(folder)}"


def replace_file(path: Path, data: bytes) -> None:
    """Replaces a file atomically, so that even a power cut leaves the old or the new one."""
    temporary = temporary_path(path)
    try:
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file)
        portable.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
    # Some systems cannot sync a folder.
    with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
        stack.callback(os.close, folder := os.open(path.parent, os.O_RDONLY))
        os.fsync(folder)


def remove_files(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            (folder / name).unlink()
    for name in (CHART_FOLDER, LOG_FOLDER, PAGE_FOLDER):
        with contextlib.suppress(OSError):  # it stays if it holds other files
            (folder / name).rmdir()


def folder_of(run: Path) -> Path:
    """Returns the folder of a run, given that folder or any file in it."""
    return run.parent if os.path.isfile(run) else run  # noqa: PTH113 (Path's may raise)


def _new_folder() -> Path:
    DEFAULT_PARENT.mkdir(exist_ok=True)
    stamp = datetime.datetime.now().strftime("%Y%m%d-%H%M%S")
    folder, numbers = DEFAULT_PARENT / stamp, itertools.count(2)
    while True:
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            return folder
        folder = DEFAULT_PARENT / f"{stamp}-{next(numbers)}"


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
            with contextlib.suppress(OSError):  # on Windows, releasing the lock removes it
                (folder / _LOCK).unlink()


def _clear(folder: Path, overwrite: bool) -> None:
    if all(path.name in (*_TEMPORARY_FILES, _LOCK) for path in folder.iterdir()):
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
    manifest = read_manifest(folder)
    stored, played = FORMATS[manifest["kind"]], manifest.get("strategies")
    names = [name for name in played if is_name(name)] if isinstance(played, dict) else []
    results = stored.last_file, CHECKPOINT, JOURNAL, DUEL_RECORDS, *stored.schemas
    of_players = *report_files(folder, names), *map(log_file, names)
    remove_files(folder, [*results, *_TEMPORARY_FILES, *of_players])


@contextlib.contextmanager
def claim_folder(out: Path | None, overwrite: bool) -> Iterator[Path]:
    """Locks and yields a folder with no results in it: `out`, or a new one under results/."""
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
    """Locks the folder of a run that is to be resumed."""
    if not os.path.exists(folder / MANIFEST):  # noqa: PTH110 (Path's may raise)
        raise InputError(f"{folder} holds no run ({MANIFEST}); to start one, leave out --resume")
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(_locked(folder))
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {reason(error)}") from None
        yield
