"""Says what lies behind a bot's failure, where the system's own words would mislead."""

import contextlib
import errno
import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from simcli.players.bots.files import is_installed, real
from simcli.players.bots.source import Copy, ProgramSource, Source

TRUST = "--trust lifts that for a bot of your own"

_NOT_FOUND = re.compile(
    r"no such file|not ?found|ENOENT|nonexistent|(cannot|could not|can't|unable to) (open|find)",
    re.I,
)
_DENIED = re.compile(r"permission denied|read-only file|not permitted|EACCES|EROFS", re.I)
_OFFLINE = re.compile(r"unreachable|ENETUNREACH|name resolution|UnknownHost|EAI_AGAIN", re.I)
_NAMES = re.compile(r"""'([^']+)'|"([^"]+)"|([^\s'":,()]*[./][^\s'":,()]+)""")


def cannot_confine(why: str) -> str:
    return (
        f"this system cannot confine bots ({why}), so they could read each other and harm your "
        "files; give --trust to play them all the same, or see docs/confinement.md"
    )


def _first_line(file: Path) -> bytes:
    if os.path.isfile(file):
        with contextlib.suppress(OSError), file.open("rb") as stream:
            return stream.readline(200)
    return b""


def for_program(source: Source, error: OSError | None = None) -> str:
    """Returns what is wrong with a program's file. `error` is why the system would not run it."""
    if not (isinstance(source, ProgramSource) and (copy := source.copy)):
        return ""
    for place, word in enumerate(source.words):
        line = _first_line(copy.directory / word)
        is_shells = word.endswith(".sh") or (place == 0 and b"#!" in line[:5])
        if is_shells and line.endswith(b"\r\n"):
            return f"{word} has Windows line ends (CRLF); save it with LF, or run dos2unix on it"
    if not (error and (line := _first_line(copy.directory / (program := source.words[0])))):
        return ""
    if "/" not in program:
        return f"for the file here, write ./{program}"
    if error.errno == errno.ENOENT and line.startswith(b"#!"):
        named = line[2:].decode(errors="replace").strip()
        is_there = os.path.exists(named.partition(" ")[0])
        return _refusal(named) if is_there else f"its first line names {named}, which is missing"
    if error.errno == errno.ENOEXEC:
        return "a script must begin with #! and its interpreter, and have no byte-order mark"
    if os.statvfs(copy.root).f_flag & getattr(os, "ST_NOEXEC", 0):
        return "it plays from a copy in a temporary folder that allows no programs; set TMPDIR"
    return "compile it, make it executable, or put its interpreter first"


def _refusal(path: object) -> str:
    return f"it is confined, and {path} is not its own; give it a folder that holds that; {TRUST}"


def _is_hidden(copy: Copy, path: Path) -> bool:
    """Whether a path is there for the user, and not for the confined bot."""
    is_own = os.path.lexists(f"{copy.root}{real(path)}") or is_installed(path)
    return copy.confined and os.path.exists(path) and not is_own


def _hints(source: Source, copy: Copy, line: str) -> Iterator[str]:
    names = ["".join(groups) for groups in _NAMES.findall(line)][::-1]
    for name in names if _NOT_FOUND.search(line) else ():
        path, beside = copy.directory / name, copy.folder / name
        if not os.path.exists(path) and os.path.isfile(beside):
            how = f"Path(__file__).parent / {name!r}"
            how = how if source.target.endswith(".py") else "its own path, such as argv[0]"
            yield f"it ran in {copy.directory}, and {name} is beside the bot: find it by {how}"
        if _is_hidden(copy, path) or _is_hidden(copy, path.parent):
            yield _refusal(name)
    if module := re.search(r"No module named '(\w+)", line):
        patterns = (f"{folder}{module[1]}{end}" for folder in ("", "*/") for end in (".py", "/"))
        found = (
            it for pattern in patterns for it in glob.glob(pattern, root_dir=copy.folder.parent)
        )
        paths = (copy.folder.parent / name for name in found)
        yield from (_refusal(path) for path in paths if _is_hidden(copy, path))
    if copy.confined and _DENIED.search(line):
        path_words = f", not to {names[0]}" if names else ""
        yield f"it is confined, and may write only in $TMPDIR{path_words}; {TRUST}"
    if copy.confined and _OFFLINE.search(line):
        yield f"it is confined, and has no network; {TRUST}"
    if copy.confined and (key := re.search(r"KeyError: '(\w+)'", line)) and key[1] in os.environ:
        yield f"it is confined, and is not given ${key[1]}; {TRUST}"


def for_last_words(source: Source, text: str) -> str:
    """Returns a hint if a bot's last words tell of a file that it missed, or of a refusal."""
    assert source.copy is not None
    lines = (re.sub(r" \(\S+, line \d+\)$", "", line) for line in reversed(text.splitlines()))
    with contextlib.suppress(OSError, ValueError):  # a bot's words may be no path at all
        return next((hint for line in lines for hint in _hints(source, source.copy, line)), "")
    return ""
