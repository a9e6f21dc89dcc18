"""What a child process is to be given, how it can end, and the limits that it is held to."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

OWN_FILES, TEMPORARY = "/.battlesim-bot", "/temporary"  # as a confined process sees them
DISK_BYTES, DISK_FILES = 256 << 20, 20_000
MOST_TASKS = 256 + 8 * (os.cpu_count() or 1)  # processes and threads; runtimes start some per core
POLL_SECONDS = 0.05  # between checks of the limits

# With a fixed hash seed, sets of names come in the same order in every process.
PYTHON_VARIABLES = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}
# -P keeps the current folder off sys.path; -u loses nothing printed before a crash.
PYTHON_FLAGS = ("-P", "-u")

# An exit code, the limit that was passed, or why the command could not be run.
Ending = int | Literal["memory", "tasks"] | OSError


class Sandbox(NamedTuple):
    own: str  # a folder, which appears at OWN_FILES
    readable: tuple[str, ...]  # files, folders and links, which appear where they are
    aliases: tuple[str, ...] = ()  # each appears as a link to the same path below OWN_FILES
    writable: bool = False  # whether it may write to `own`, as a compiler must


class SandboxError(Exception):
    """The system cannot confine a process. The message says why."""


class Launch(NamedTuple):
    command: Sequence[str]  # if it is empty, the child runs a Python module
    directory: str
    sandbox: Sandbox | None = None
    memory: int | None = None  # the most bytes that the child and its descendants may hold
    payload: bytes = b""  # for the module
    cores: Sequence[int] = ()  # that it may use, if not those of its parent
