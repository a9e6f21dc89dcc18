"""Says what lies behind a bot's failure, where the system's own words would mislead."""

import contextlib
import errno
import itertools
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_NOT_FOUND = re.compile(r"no such file|not ?found|ENOENT|(cannot|could not|can't) open", re.I)
_MOST_FILES = 1000


def _first_line(file: str) -> bytes:
    if os.path.isfile(file):
        with contextlib.suppress(OSError), Path(file).open("rb") as stream:
            return stream.readline(200)
    return b""


def for_program(words: Sequence[str]) -> str:
    for place, word in enumerate(words):
        line = _first_line(word)
        is_shells = word.endswith(".sh") or (place == 0 and b"#!" in line[:5])
        if is_shells and line.endswith(b"\r\n"):
            return f"{word} has Windows line ends (CRLF); save it with LF, or run dos2unix on it"
    return ""


def for_refusal(program: str, error: OSError, copy: str | None) -> str:
    """Why the system would not run a file that exists."""
    if not (line := _first_line(program)):
        return ""
    if "/" not in program:
        return f"for the file here, write ./{program}"
    if error.errno == errno.ENOENT and line.startswith(b"#!"):
        return f"its first line names {line[2:].decode(errors='replace').strip()}, which is missing"
    if error.errno == errno.ENOEXEC:
        return "a script must begin with #! and its interpreter, and have no byte-order mark"
    if copy and os.statvfs(copy).f_flag & getattr(os, "ST_NOEXEC", 0):
        return "it plays from a copy in a temporary folder that allows no programs; set TMPDIR"
    return "compile it, make it executable, or put its interpreter first"


def for_file_beside(last_words: str, own_files: Iterable[str]) -> str:
    """When a bot missed a file that lies beside one of its own."""
    said = " ".join(filter(_NOT_FOUND.search, last_words.splitlines()))
    with contextlib.suppress(OSError):
        for own in (Path(file) for file in own_files if said and os.path.isfile(file)):
            for name in (path.name for path in itertools.islice(own.parent.iterdir(), _MOST_FILES)):
                named = re.search(rf"(?<![\w./-])(\./)?{re.escape(name)}(?![\w-])", said)
                if named and name != own.name and not Path(name).exists():
                    how = f"Path(__file__).parent / {name!r}"
                    how = how if own.suffix == ".py" else "its own path, such as argv[0]"
                    return f"it ran in {Path.cwd()}, and {name} is beside the bot: find it by {how}"
    return ""
