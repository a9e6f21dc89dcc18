"""Defines which files are a bot's own, and their digests. Nothing here runs a bot."""

import ast
import contextlib
import functools
import hashlib
import itertools
import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib.machinery import PathFinder
from pathlib import Path

from simcli.players.bots import pycode
from simcli.players.bots.source import (
    CLASS_PATH,
    MISSING,
    SCRIPTS,
    UNKNOWN,
    Copy,
    ProgramSource,
    PythonSource,
    Source,
    Submission,
    signature,
)

# A folder with more than this is not taken to be a bot's own. The last is for all its bots' copies.
MOST_FILES, MOST_BYTES, MOST_BYTES_TOGETHER = 2000, 100 << 20, 1 << 30

_WINDOWS_FOLDERS = map(os.environ.get, ("SYSTEMROOT", "PROGRAMFILES", "PROGRAMFILES(X86)"))
_INSTALLED = {Path(__file__).resolve().parents[2], *map(Path, filter(None, _WINDOWS_FOLDERS))}
_PACKAGES = {"site-packages", "dist-packages", "node_modules"}
_PREFIXES = {Path(p).resolve() for p in ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)}
_PREFIX_PARTS = {"bin", "sbin", "lib", "lib64", "libexec", "share", "etc", "dev", "proc", "sys"}
_PREFIX_PARTS |= {"Lib", "DLLs", "Library", "Scripts", "python.exe"}  # of Python on Windows
_RUN_FILES = ("checkpoint.npz", "journal.bin", "summary.csv", "standings.csv")


def real(path: Path | str) -> Path:
    """Resolves links. Unlike `Path.resolve`, it does not raise on a loop."""
    return Path(os.path.realpath(path))


def _holds(folder: Path, *names: str) -> bool:
    return any(os.path.exists(folder / name) for name in names)


def is_environment(folder: Path) -> bool:
    return folder.name in _PACKAGES or _holds(folder, "pyvenv.cfg", "conda-meta")


def _is_prefix_part(path: Path) -> bool:
    return path.name in _PREFIX_PARTS and (path.parent in _PREFIXES or is_environment(path.parent))


@functools.lru_cache(maxsize=1 << 12)
def is_installed(path: Path) -> bool:
    """Whether a path belongs to the system, an interpreter, its packages or battlesim."""
    return any(
        part in _INSTALLED or part.name in _PACKAGES or _is_prefix_part(part)
        for part in (path, *path.parents)
    )


def _is_run(folder: Path) -> bool:
    return _holds(folder, "run.json") and _holds(folder, *_RUN_FILES)


def _is_left_out(folder: Path) -> bool:
    return folder.name.startswith((".", "__pycache__")) or _is_run(folder) or is_environment(folder)


def _listing(folder: Path, left_out: Collection[Path], most_bytes: int) -> list[Path] | None:
    """Returns the files and folders in and below a folder, or None if they are too much."""
    found, waiting, size = list[Path](), [folder], 0
    while waiting:
        with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if (path := Path(entry.path)) in left_out:
                    continue
                if entry.is_dir(follow_symlinks=False) and not _is_left_out(path):
                    waiting.append(path)
                    found.append(path)
                elif os.path.isfile(path):
                    size += entry.stat().st_size
                    found.append(path)
                if len(found) > MOST_FILES or size > most_bytes:
                    return None
    return sorted(found)


def _own_listing(folder: Path, left_out: Collection[Path], bots: int) -> list[Path]:
    """Returns the listing of a folder of so many bots, or nothing if it is plainly not theirs."""
    shared = (real(os.path.expanduser("~")), real(tempfile.gettempdir()))
    is_shared = any(it.is_relative_to(folder) for it in shared) or folder.name in _PACKAGES
    if is_shared or _is_run(folder):
        return []
    # One entrant's large file must not cost the others their small ones.
    paths = _listing(folder, left_out, MOST_BYTES if bots == 1 else sys.maxsize) or []
    paths.sort(key=os.path.getsize)
    totals = itertools.accumulate(map(os.path.getsize, paths))
    most = min(MOST_BYTES, MOST_BYTES_TOGETHER // bots)
    return [path for path, total in zip(paths, totals, strict=True) if total <= most]


def _module_file(source: PythonSource) -> Path | None:
    folders, origin = list(source.search_path), None
    for part in source.module.split(".") if source.module else ():
        if not (found := PathFinder.find_spec(part, folders)):
            return None
        folders, origin = list(found.submodule_search_locations or ()), found.origin
    return Path(origin) if origin else None


def _program_files(source: ProgramSource, directory: Path) -> dict[str, Path]:
    program, *arguments = source.words
    files = {
        word: directory / word
        for word in arguments
        if word.endswith(SCRIPTS)
        or (os.access(directory / word, os.X_OK) and os.path.isfile(directory / word))
    }
    # Beside a script, a program from elsewhere is its interpreter, which may well be upgraded.
    if "/" in program and not (files and Path(program).is_absolute()):
        files[program] = directory / program
    elif not files and (found := shutil.which(program)):
        files[program] = Path(found)
    return files


def named_files(source: Source, directory: Path) -> dict[str, Path]:
    """Returns the files that a spec names, by names that stay the same if `directory` moves."""
    if isinstance(source, Submission):
        return {}
    if isinstance(source, ProgramSource):
        paths = _program_files(source, directory).items()
        return {word: real(path.parent) / path.name for word, path in paths}
    file = directory / source.target if source.is_file else _module_file(source)
    return {source.target: real(file)} if file and os.path.isfile(file) else {}


def main_files(source: Source, directory: Path) -> list[Path]:
    """Returns the named files that are the bot's own, and not an installed program."""
    named = named_files(source, directory)
    if not isinstance(source, ProgramSource):
        return list(named.values())
    on_path = {source.words[0]} if "/" not in source.words[0] else ()
    return [path for word, path in named.items() if word not in on_path and not is_installed(path)]


def folder_of(source: Source, directory: Path) -> Path:
    """Returns the folder of a bot's file, package or Java classes, or else `directory`.

    A submission has its export, which so is kept from every other entrant.
    """
    if isinstance(source, Submission):
        return real(directory / source.export)
    if not (files := main_files(source, directory)):
        words = source.words if isinstance(source, ProgramSource) else ()
        paths = (path for flag, path in itertools.pairwise(words) if flag in CLASS_PATH)
        classes = (directory / path.split(os.pathsep)[0] for path in paths)
        return real(next(filter(os.path.isdir, classes), directory))
    if isinstance(source, ProgramSource) or source.is_file:
        return files[0].parent
    depth = source.module.count(".") - (files[0].stem != "__init__")
    return files[0].parents[max(0, min(depth, len(files[0].parents) - 1))]


def _imported_by(file: Path, folder: Path) -> Iterator[Path]:
    """Yields the paths that a file's import statements may mean."""
    with contextlib.suppress(OSError, IndexError):
        for node in ast.walk(pycode.parse(pycode.code_of(file.name, file.read_bytes()))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                level, package = getattr(node, "level", 0), getattr(node, "module", None) or ""
                for alias in node.names:
                    path = file.parents[level - 1] if level else folder
                    for part in filter(None, f"{package}.{alias.name}".split(".")):
                        yield from (path / f"{part}.py", (path := path / part) / "__init__.py")


def _packages(files: Iterable[Path]) -> list[Path]:
    return [it for file in files if file.suffix == ".py" for it in pycode.packages_around(file)]


def _rival_folders(files: Iterable[Path], folder: Path, mains: Iterable[Path]) -> set[Path]:
    """Returns the folders of a bot's package that hold other entrants, and not the bot."""
    around = {it for top in _packages(files)[-1:] for it in mains if it.is_relative_to(top)}
    beside = (it for main in around if not main.is_relative_to(folder) for it in main.parents)
    return {it for it in beside if not folder.is_relative_to(it)}


def _with_imports(files: Collection[Path], folder: Path, mains: Iterable[Path]) -> list[Path]:
    """Adds the modules that they import from their folder, or from the rest of their package."""
    packages, rivals = _packages(files), _rival_folders(files, folder, mains)
    top = packages[-1] if packages else folder
    starts = {folder, top.parent} if packages else {folder}

    def is_own(path: Path) -> bool:
        in_package = path.is_relative_to(top) and not any(map(path.is_relative_to, rivals))
        return (path.is_relative_to(folder) or in_package) and os.path.isfile(path)

    found = [*files, *(package / "__init__.py" for package in packages)]
    for file in found:  # it grows meanwhile
        if file.suffix in pycode.SUFFIXES and not is_installed(file):
            new = {path for start in starts for path in _imported_by(file, start)}.difference(found)
            found += filter(is_own, new)
    return found


def own_files(sources: Sequence[Source], directory: Path) -> list[set[Path]]:
    """Returns the files and folders of each of these entrants.

    They are those in and below its folder, and its outermost package unless a rival has a folder
    there, less the other entrants', run folders, environments and hidden folders. Its named files,
    and the modules that they import, always count. Those are all that it has of a folder that is
    plainly not its own.
    """
    mains = [main_files(source, directory) for source in sources]
    folders = [folder_of(source, directory) for source in sources]
    others = (all_mains := set[Path]().union(*mains)).union(folders)
    homes = [
        {own} if _rival_folders(files, own, all_mains) else {own, *_packages(files)[-1:]}
        for files, own in zip(mains, folders, strict=True)
    ]

    @functools.cache
    def listing(folder: Path) -> list[Path]:
        bots = {tuple(files) for files, own in zip(mains, homes, strict=True) if folder in own}
        return _own_listing(folder, others, len(bots))

    found = []
    for source, files, folder, home in zip(sources, mains, folders, homes, strict=True):
        # A command such as `java Bot` names no file, and finds its own where it runs.
        listings = map(listing, home) if files or isinstance(source, ProgramSource) else ()
        found.append(set(_with_imports(files, folder, all_mains)).union(*listings))
    return found


def _is_helper(source: Source) -> bool:
    """A pattern such as class/*.py also enters the modules that the bots share."""
    code = source.code if isinstance(source, PythonSource) else b""
    return bool(code) and not re.search(rb"Strategy|shoot|ready", code)


def private_files(
    sources: Sequence[Source], directory: Path, withheld: Collection[Path]
) -> list[set[Path]]:
    """Returns the files and folders of each of these entrants, if they are confined.

    Where entrants share a folder, each loses the others' files, the files that are named like
    those, and the modules that only the others import. No link leads to anything that is not its
    own. It gains the files that its command names.
    """
    mains = [set(main_files(source, directory)) for source in sources]
    folders = [folder_of(source, directory) for source in sources]
    entered = set[Path]().union(*mains)
    needs = [set(_with_imports(*it, entered)) for it in zip(mains, folders, strict=True)]
    helpers = {real(directory / source.target) for source in sources if _is_helper(source)}
    all_mains, all_needs = entered - helpers, set[Path]().union(*needs)
    all_stems, wholes = {it.with_suffix("") for it in all_mains}, own_files(sources, directory)
    found = []
    for source, own, main, need in zip(sources, wholes, mains, needs, strict=True):
        words = source.words[1:] if isinstance(source, ProgramSource) else ()
        named = (directory / part for word in words for part in re.split("[=:]", word))
        given = {real(path) for path in named if os.path.isfile(path) and not is_installed(path)}
        stems = all_stems - {it.with_suffix("") for it in main}
        lost = {*withheld, *all_mains, *(all_needs - need)}
        kept = main | {it for it in own if it not in lost and it.with_suffix("") not in stems}
        found.append(main | given | {path for path in kept if real(path) in kept})
    return found


def is_refused(copy: Copy, path: Path) -> bool:
    """Whether a path is there for the user, and not in a closed copy."""
    path = Path(os.path.normpath(path))
    is_own = os.path.exists(copy.inside(path)) or is_installed(path) or is_installed(real(path))
    return copy.is_closed and os.path.exists(path) and not is_own


def why_refused(copy: Copy, path: Path) -> str:
    """Returns the reason that a path is not among a confined bot's files, to follow its name."""
    if not Path(os.path.normpath(path)).is_relative_to(copy.folder):
        return "lies outside its folder"
    if not _own_listing(copy.folder, (), copy.entrants.count(copy.folder)):
        return (
            f"is in a folder of over {MOST_FILES:,} files or {MOST_BYTES >> 20} MiB, or in the "
            "home, temporary or a run's folder, so give the bot a small folder of its own"
        )
    return "is hidden, too large, a link, an input of the run, or may be another entrant's"


@functools.lru_cache(maxsize=1 << 12)
def _file_digest(path: Path, _signature: str) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(path: Path) -> str:
    """Returns the SHA-256 of a file, or of all the files in and below a folder."""
    try:
        if stat.S_ISREG(mode := path.stat().st_mode):
            return _file_digest(path, signature(path))
    except (OSError, ValueError):
        return MISSING
    if not stat.S_ISDIR(mode) or (paths := _listing(path, (), MOST_BYTES)) is None:
        return UNKNOWN
    lines = [(it.relative_to(path).as_posix(), digest(it)) for it in paths if not it.is_dir()]
    return hashlib.sha256(ascii(lines).encode()).hexdigest()
