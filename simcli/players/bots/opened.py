"""Finds out which files a bot has opened, and their digests."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from simcli.players.bots import files
from simcli.players.bots.files import digest, real
from simcli.players.bots.source import (
    MISSING,
    REFUSED,
    WRITTEN,
    Copy,
    ProgramSource,
    Source,
    signature,
)
from simcli.players.bots.tree import STAMP, local_copy, sandbox_of, walk
from simcli.system import portable
from simcli.system.launch import OWN_FILES, Sandbox

PROGRAM = "<program>"  # in place of a file's name: the installed program that a command names


def opened_files(source: Source, noted: Mapping[str, str]) -> dict[str, str]:
    """Returns the digest of each file that a bot has opened, by its path from the bot's folder.

    `noted` has what a Python bot's host saw it open, each with its signature then, or WRITTEN.
    """
    if not (copy := local_copy(source)):
        return {}
    sandbox = sandbox_of(source, copy)
    found = _opened_confined(copy, noted, sandbox) if sandbox else _opened(source, copy, noted)
    opened = {portable.relative(path, copy.folder): state for path, state in found.items()}
    is_program = isinstance(source, ProgramSource)
    return opened | (_command_files(source, copy, opened) if is_program else {})


def _opened_confined(copy: Copy, noted: Iterable[str], sandbox: Sandbox) -> dict[Path, str]:
    """The bot may claim anything, and may change its copy's times and permissions."""
    digests = json.loads((stamp := Path(copy.root + STAMP)).read_bytes())
    times = {path.removeprefix(copy.root): facts.st_atime for path, facts, _ in walk(copy.root)}
    unread = {path for path, read in times.items() if not read} if stamp.stat().st_atime else ()
    found = {Path(path): own for path, own in digests.items() if path not in unread}
    for path in (Path(os.path.normpath(it.removeprefix(OWN_FILES))) for it in noted):
        # importlib.metadata, which PyTorch calls, tries each folder on sys.path as a zip.
        if str(path) not in digests and files.is_refused(copy, path) and not os.path.isdir(path):
            is_shown = any(map(path.is_relative_to, sandbox.readable))  # as by PYTHONPATH
            found[path] = digest(path) if is_shown else REFUSED
        elif path.is_relative_to(copy.folder) and not os.path.lexists(path):
            found.setdefault(path, MISSING)
    return found


def _opened(source: Source, copy: Copy, noted: Mapping[str, str]) -> dict[Path, str]:
    is_program, found = isinstance(source, ProgramSource), dict[Path, str]()
    stamp = Path(copy.root + STAMP).stat()
    has_access_times = portable.HAS_ACCESS_TIMES and stamp.st_atime
    for path, facts, is_link in walk(copy.root if is_program else copy.inside(copy.folder)):
        original = copy.original(path)
        if is_link:  # of what lies behind it, a Python bot's host tells more exactly
            if is_program and facts.st_atime and not _is_ignored(original):
                found[original] = digest(original)
        # Where the system keeps no access times, a program may have opened any of its files.
        elif facts.st_atime if has_access_times else is_program:
            found[original] = WRITTEN if facts.st_mtime >= stamp.st_mtime else digest(Path(path))
    for path, then in noted.items():
        original, now = copy.original(here := real(path)), signature(path)
        is_outside = original == here
        if (is_outside and _is_ignored(here)) or os.path.isdir(path) or now == MISSING != then:
            continue
        state = WRITTEN if then == WRITTEN else digest(here) if now == then else f"changed-{then}"
        if is_outside or original not in found:
            found[original] = state
    return found


def _is_ignored(path: Path) -> bool:
    return files.is_installed(path) or files.is_environment(path)


def _command_files(source: Source, copy: Copy, opened: Mapping[str, str]) -> dict[str, str]:
    """Returns the digests of what a command names outside its copy."""
    paths = (Path(w) for w, is_own in copy.words if not is_own and os.path.isabs(w))
    found = {
        portable.relative(path, copy.folder): digest(path)
        for path in paths
        if os.path.isfile(path) and not _is_ignored(path)
    }
    if not opened and (program := shutil.which(copy.words[0][0])):
        found[PROGRAM] = digest(Path(program))
    return found
