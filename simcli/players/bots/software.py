"""The installed software that a confined bot may read: the system, and its interpreter.

Of an installation, such as /usr or a virtual environment, only the usual parts are shown, as people
keep their own work beside those: in /usr/src, or at the top of the environment.
"""

import contextlib
import functools
import os
import shutil
import site
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import simcli
from simcli.players.bots.files import is_installed, real
from simcli.players.bots.source import Copy, ProgramSource, Source

_PARTS = (
    *("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "etc", "conf"),
    *("pyvenv.cfg", "shims", "version", "versions", "installs"),  # the last four are pyenv's kind
)
_SYSTEM = ("/", "/usr", "/usr/local")
_STORES = ("/sys", "/nix/store", "/snap")


def _parts(prefix: Path) -> Iterator[Path]:
    """Yields an installation's parts. At home, `share` and `etc` are the user's own."""
    is_personal = prefix in (home := Path.home(), home / ".local")
    return (prefix / name for name in (("bin", "lib") if is_personal else _PARTS))


def _python_paths(entrants: Collection[Path]) -> Iterator[Path]:
    """Yields this Python, battlesim, and what PYTHONPATH and editable installs add to it."""
    yield (package := Path(simcli.__file__).parent)
    yield package.with_name("configs")  # where an editable install has the presets
    for prefix in (sys.prefix, sys.base_prefix):
        yield from _parts(Path(prefix))
    entries = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    for folder in map(Path, (*site.getsitepackages(), site.getusersitepackages())):
        yield folder
        entries += (line for file in folder.glob("*.pth") for line in _lines(file))
    for entry in map(real, filter(os.path.isdir, entries)):
        if is_installed(entry):
            yield entry
        elif entry not in entrants:
            packages = (file.parent for file in entry.glob("*/__init__.py"))
            yield from (it for it in packages if not any(e.is_relative_to(it) for e in entrants))
            yield from (*entry.glob("*.py"), *entry.glob("*.so"))


def _lines(file: Path) -> list[str]:
    with contextlib.suppress(OSError), file.open(errors="replace") as stream:
        return stream.read(1 << 12).splitlines()
    return []


def _program_paths(source: ProgramSource, copy: Copy) -> Iterator[Path]:
    """Yields the installations on PATH, and those of the program and of its #! line."""
    folders = [Path(entry) for entry in os.get_exec_path() if os.path.isabs(entry)]
    program = copy.directory / (shutil.which(word := source.words[0]) or word)
    named = [line[2:].split() for line in _lines(program)[:1] if line.startswith("#!")]
    for file in (program, *(Path(shutil.which(it) or "/") for line in named for it in line)):
        linked = file.parent / file.readlink() if file.is_symlink() else file
        folders += (file.parent, Path(os.path.normpath(linked)).parent, real(file).parent)
    is_installed_program = "/" not in word or os.path.isabs(word)
    if is_installed_program and not os.path.lexists(copy.inside(program)):
        yield from (program, real(program))
    for folder in set(folders).difference(copy.entrants):
        if folder.name in ("bin", "sbin", "shims") and not folder.is_relative_to(copy.folder):
            yield from _parts(folder.parent)


def readable_paths(source: Source, copy: Copy, environments: Iterable[Path]) -> tuple[str, ...]:
    """Returns the paths, none of them below another. `environments` lie beside the bot's files."""
    program = frozenset(_program_paths(source, copy) if isinstance(source, ProgramSource) else ())
    return _readable(program, tuple(environments), copy.entrants, Path(copy.root).parent)


@functools.lru_cache(maxsize=16)
def _readable(
    program: Iterable[Path], environments: Iterable[Path], entrants: Collection[Path], _copies: Path
) -> tuple[str, ...]:
    """Most bots of a command get the same paths. Another command has another folder of copies."""
    paths = {*map(Path, _STORES), *_python_paths(entrants), *program}
    paths.update(part for prefix in _SYSTEM for part in _parts(Path(prefix)))
    # A link in an environment could be a bot's own, so those alone are not followed.
    paths.update([real(path) for path in paths])
    for folder in environments:
        paths.update([folder] if folder.name == "node_modules" else _parts(folder))
    there = {path for path in paths if os.path.exists(path)}
    return tuple(sorted(str(path) for path in there if there.isdisjoint(path.parents)))
