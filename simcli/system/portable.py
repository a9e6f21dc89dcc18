"""The small ways in which Windows differs from POSIX systems, each behind one name."""

import contextlib
import mmap
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Any

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

__all__ = ["Connection", "Pipe"]

IS_WINDOWS = sys.platform == "win32"

# Windows lets only administrators make links, and may record a file's access an hour late.
HAS_LINKS = HAS_ACCESS_TIMES = not IS_WINDOWS

_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³])(\.|$)", re.IGNORECASE)
_BUSY_SECONDS = 2.0
_MADV_WIPEONFORK = 18
cores_for_children: list[int] = []  # those that this process had before `keep_to_core`

EXECUTABLE_SUFFIX = ".exe" if IS_WINDOWS else ""
SCRIPT = "Scripts/battlesim.exe" if IS_WINDOWS else "bin/battlesim"  # in a virtual environment

# Each runs a command, and prints its seconds and the peak megabytes of its largest process. On
# POSIX systems a process's peak starts from its parent's, so the parent must be a small one.
_POSIX_MEASURER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.run(sys.argv[1:]).returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
sys.exit(code)
"""
_WINDOWS_MEASURER = """
import contextlib, psutil, subprocess, sys, time
start, peak, child = time.perf_counter(), 1, subprocess.Popen(sys.argv[1:])
while child.poll() is None:
    with contextlib.suppress(psutil.Error, subprocess.TimeoutExpired):
        for process in psutil.Process().children(recursive=True):
            peak = max(peak, process.memory_info().peak_wset)
        child.wait(0.1)
print(time.perf_counter() - start, peak / 1e6)
sys.exit(child.returncode)
"""
MEASURER = (
    sys.executable,
    *(("-c", _WINDOWS_MEASURER) if IS_WINDOWS else ("-Sc", _POSIX_MEASURER)),
)

# Each removes a folder once its input closes.
_SHELL_REMOVER = 'trap "" INT TERM HUP; read line; chmod -R u+rwX "$0"; rm -rf "$0"'
_PYTHON_REMOVER = """
import contextlib, os, shutil, sys, time
sys.stdin.read()
for attempt in range(50):  # a killed process holds its files for a moment
    with contextlib.suppress(OSError):
        shutil.rmtree(sys.argv[1], onerror=lambda _, path, __: os.chmod(path, 0o700))
    if not os.path.exists(sys.argv[1]):
        break
    time.sleep(0.1)
"""


def split_words(command: str) -> list[str]:
    """Splits as a POSIX shell does, except that on Windows a backslash is an ordinary character."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", "" if IS_WINDOWS else "\\"
    return list(lexer)


def quote(word: str) -> str:
    """Returns a word as it must be typed in this system's shell."""
    if not IS_WINDOWS:
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'


def slashed(path: str | Path) -> str:
    """Returns a path with forward slashes, which every system reads."""
    return str(path).replace(os.sep, "/")


def relative(path: Path, start: Path) -> str:
    """Returns the way from `start` to a path, or the path itself if it is on another drive."""
    try:
        return slashed(os.path.relpath(path, start))
    except ValueError:
        return slashed(path)


def nested(root: str, path: str | Path) -> str:
    """Returns the place of a full path below `root`, where each drive or share is a folder."""
    drive, rest = os.path.splitdrive(path)
    return root + (drive and os.sep + drive.replace(os.sep, "+").removesuffix(":")) + rest


def unnested(root: str, text: str) -> str:
    """Undoes `nested` for each path in a text, even one whose backslashes `repr` has doubled."""
    if not (IS_WINDOWS and root):
        return text.replace(root, "")
    below = re.escape(root + os.sep).replace(r"\\", r"\\\\?") + r"(?:(\w)\b|(\+\+[^\\]+))"
    return re.sub(below, lambda it: f"{it[1]}:" if it[1] else it[2].replace("+", os.sep), text)


def file_name(name: str) -> str:
    """Returns a name that a file can have. Windows keeps the colon, and its devices' names."""
    return f"{'_' * bool(_DEVICE.match(name))}{name.replace(':', '~')}" if IS_WINDOWS else name


def program_named(word: str, directory: Path) -> str:
    """Returns a command's first word in full. On Windows, `bot` and `./bot` may mean ./bot.exe."""
    if IS_WINDOWS and os.path.isfile(directory / (file := word.removesuffix(".exe") + ".exe")):
        return slashed(file if os.path.dirname(file) else f"./{file}")
    return slashed(word)


def replace(source: Path, target: Path) -> None:
    """Renames a file over another. Windows refuses while that one is being read, so this waits."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while IS_WINDOWS and time.monotonic() < deadline:
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.02)
    source.replace(target)


def wiped_on_fork() -> mmap.mmap:
    """Returns a byte of memory that is zero again in each fork of this process."""
    if sys.platform == "win32":
        return mmap.mmap(-1, 1)
    byte = mmap.mmap(-1, 1, mmap.MAP_PRIVATE)
    os.register_at_fork(after_in_child=lambda: byte.__setitem__(0, 0))
    if sys.platform == "linux":  # there, even a fork that goes past Python is seen
        with contextlib.suppress(OSError):
            byte.madvise(_MADV_WIPEONFORK)
    return byte


def start_remover(folder: Path) -> subprocess.Popen[bytes]:
    """Starts a process that removes a folder when its input closes, however this one ends."""
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    if sys.platform == "win32":
        command = (sys.executable, "-I", "-S", "-c", _PYTHON_REMOVER, folder)
        apart = subprocess.CREATE_NO_WINDOW
        return subprocess.Popen(command, 0, None, pipe, nothing, nothing, creationflags=apart)
    command = ("/bin/sh", "-c", _SHELL_REMOVER, folder)
    return subprocess.Popen(command, 0, None, pipe, nothing, nothing, process_group=0)


if sys.platform == "win32":

    def inheriting(handles: Sequence[int]) -> subprocess.STARTUPINFO:
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        return subprocess.STARTUPINFO(lpAttributeList={"handle_list": list(handles)})


def start_worker(
    command: Sequence[str], directory: Path
) -> tuple[subprocess.Popen[bytes], Connection]:
    """Starts a process with a connection to this one. The command gains the connection's number.

    Ctrl-C reaches every process on a terminal, and must not find a worker half started. So it is
    held off until the worker calls `ignore_interrupts`, and from the calling thread for good.
    """
    ours, theirs = Pipe()
    with theirs:
        command, handles = [*command, str(theirs.fileno())], [theirs.fileno()]
        options: dict[str, Any]
        if sys.platform == "win32":
            apart = subprocess.CREATE_NEW_PROCESS_GROUP
            options = {"creationflags": apart, "startupinfo": inheriting(handles)}
        else:
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            options = {"pass_fds": handles}
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, cwd=directory, **options), ours


def keep_to_core(place: int, workers: int) -> None:
    """Keeps this thread to one core, if there is just one for each worker and the system can.

    A quick bot then mostly runs there too, and no shot has to wake another core.
    """
    if sys.platform == "linux" and len(cores := sorted(os.sched_getaffinity(0))) == workers > 1:
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, [cores[place]])
            cores_for_children[:] = cores


def ignore_interrupts() -> None:
    """Leaves Ctrl-C to the parent. Children would inherit a mask or SIG_IGN, but not a handler."""
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    else:
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})


def interrupt_main_thread() -> None:
    """Has the main thread handle a signal to stop, even if it is asleep."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
