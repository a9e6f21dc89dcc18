"""Says what lies behind a bot's failure, where the system's own words would mislead."""

import contextlib
import errno
import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from simcli.players.bots.files import is_installed, is_refused, why_refused
from simcli.players.bots.source import Copy, ProgramSource, Source
from simcli.players.faults import TRUST
from simcli.system import portable
from simcli.system.launch import DISK_BYTES

_NOT_FOUND = re.compile(
    r"no such file|not ?found|ENOENT|nonexistent|(cannot|could not|can't|unable to) (open|find)",
    re.I,
)
_DENIED = re.compile(r"permission denied|read-only|not permitted|no space|open database", re.I)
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
        if is_shells and line.endswith(b"\r\n") and not portable.IS_WINDOWS:
            return f"{word} has Windows line ends (CRLF); save it with LF, or run dos2unix on it"
    if not (error and (line := _first_line(copy.directory / (program := source.words[0])))):
        return ""
    if portable.IS_WINDOWS:
        return "Windows runs only .exe and .bat files; compile it, or put its interpreter first"
    if "/" not in program:
        return f"for the file here, write ./{program}"
    if error.errno == errno.ENOENT and line.startswith(b"#!"):
        named = line[2:].decode(errors="replace").strip()
        is_there = os.path.exists(named.partition(" ")[0])
        if is_there and copy.confined:
            return _refusal(copy, named)
        return f"its first line names {named}, which is missing"
    if error.errno == errno.ENOEXEC:
        return "a script must begin with #! and its interpreter, and have no byte-order mark"
    if os.statvfs(copy.root).f_flag & getattr(os, "ST_NOEXEC", 0):
        return "it plays from a copy in a temporary folder that allows no programs; set TMPDIR"
    return "compile it, make it executable, or put its interpreter first"


def _refusal(copy: Copy, name: str | Path) -> str:
    why = f"{name} {why_refused(copy, copy.directory / name)}"
    if copy.confined:
        return f"it is confined, and {why}; {TRUST}"
    return f"it plays from a copy of its own files, and {why}; move it there, or give its full path"


def _hints(source: Source, copy: Copy, line: str) -> Iterator[str]:
    names = ["".join(groups) for groups in _NAMES.findall(line)][::-1]
    names = [name for name in names if not is_installed(copy.directory / name)]
    for name in names if _NOT_FOUND.search(line) else ():
        path, beside = copy.directory / name, copy.folder / name
        if is_refused(copy, path) or is_refused(copy, path.parent):
            yield _refusal(copy, name)
        if is_refused(copy, beside):
            yield _refusal(copy, portable.relative(beside, copy.directory))
        if not os.path.exists(path) and os.path.isfile(beside):
            how = f"Path(__file__).parent / {name!r}"
            how = how if source.target.endswith(".py") else "its own path, such as argv[0]"
            yield f"it ran in {copy.directory}, and {name} is beside the bot: find it by {how}"
    if module := re.search(r"No module named '(?:\w+\.)*(\w+)", line):
        around = glob.escape(str(copy.folder.parent))
        for pattern in (f"{at}{module[1]}{end}" for at in ("", "*/") for end in (".py", "/")):
            paths = map(Path, glob.glob(f"{around}/{pattern}"))
            yield from (_refusal(copy, path) for path in paths if is_refused(copy, path))
    if not copy.confined:
        return
    if _DENIED.search(line):
        where = f", not to {names[0]}" if names else ""
        allowed = f"only to $TMPDIR ({DISK_BYTES >> 20} MiB)"
        yield f"it is confined, and may write {allowed}{where}; {TRUST}"
    if _OFFLINE.search(line):
        yield f"it is confined, and has no network; {TRUST}"
    if (key := re.search(r"KeyError: '(\w+)'", line)) and key[1] in os.environ:
        yield f"it is confined, and is not given ${key[1]}; {TRUST}"


def for_last_words(source: Source, text: str) -> str:
    """Returns a hint if a bot's last words tell of a file that it missed, or of a refusal."""
    assert source.copy is not None
    lines = (re.sub(r" \(\S+, line \d+\)$", "", line) for line in reversed(text.splitlines()))
    with contextlib.suppress(OSError, ValueError):  # a bot's words may be no path at all
        return next((hint for line in lines for hint in _hints(source, source.copy, line)), "")
    return ""
