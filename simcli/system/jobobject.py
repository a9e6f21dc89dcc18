"""Starts child processes on Windows, each in a job object of its own.

A job holds a process and all that it starts, and Windows ends them when the job's handle closes,
however this process dies. This offers what forkserver.py does, except for confinement.
"""

import contextlib
import ctypes
import faulthandler
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence

import psutil

from simcli.system import portable
from simcli.system.launch import (
    POLL_SECONDS,
    PYTHON_FLAGS,
    PYTHON_VARIABLES,
    Ending,
    Launch,
    SandboxError,
)
from simcli.system.memory import holds_more

assert sys.platform == "win32"
import msvcrt  # noqa: E402 (a type checker for another system stops above)

# From <winnt.h> and <winbase.h>.
_PROCESS_ID_LIST, _EXTENDED_LIMITS = 3, 9
_DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x400, 0x2000
_SET_QUOTA_AND_TERMINATE, _CREATE_SUSPENDED = 0x101, 0x4

_END_SECONDS = 5.0


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("others", ctypes.c_uint64 * 15),
    )


class _Members(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST."""

    _fields_ = (
        ("assigned", ctypes.c_uint32),
        ("listed", ctypes.c_uint32),
        ("pids", ctypes.c_size_t * 4096),
    )


_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)


def _call(function: str, *arguments: object) -> int:
    """Handles go as C ints, since only 32 of their bits count."""
    if not (result := int(getattr(_kernel32, function)(*arguments))):
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def why_not_confine() -> str | None:
    return "that needs Linux"


def serve() -> tuple[bytes, list[int]]:
    """Returns, in a child that runs a module, its payload and its further descriptors."""

    def await_abort() -> None:
        with contextlib.suppress(OSError, EOFError):
            parent.recv_bytes()
            faulthandler.dump_traceback()
            os._exit(3)

    parent = portable.Connection(int(sys.argv[1]))
    payload = parent.recv_bytes()
    threading.Thread(target=await_abort, daemon=True).start()
    for stream in range(3):
        msvcrt.setmode(stream, os.O_BINARY)
    return payload, [msvcrt.open_osfhandle(int(handle), 0) for handle in sys.argv[2:]]


class JobChild:
    """A running process, which ends with this one at the latest. See forkserver.Child."""

    def __init__(self, launch: Launch, descriptors: Sequence[int], module: str = "") -> None:
        if launch.sandbox:
            raise SandboxError(why_not_confine())
        self._ending: Ending | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._connection, theirs = portable.Pipe()
        self._job, self.supervisor_pid = _call("CreateJobObjectW", None, None), os.getpid()
        # Without the first flag, a crash would open a dialog and wait for a click.
        limits = _Limits(flags=_DIE_ON_UNHANDLED_EXCEPTION | _KILL_ON_JOB_CLOSE)
        self._about_job("SetInformationJobObject", _EXTENDED_LIMITS, limits)
        try:
            with theirs:
                handles = [theirs.fileno(), *map(msvcrt.get_osfhandle, descriptors[3:])]
                self._start(launch, descriptors[:3], module, handles if module else [])
        except OSError as error:  # in the same words as on other systems
            self._ending = OSError(error.errno, os.strerror(error.errno or 0))
        with contextlib.suppress(OSError):  # it is a program, or it has died
            self._connection.send_bytes(launch.payload)
        if launch.memory:
            threading.Thread(target=self._limit, args=[launch.memory], daemon=True).start()

    def _start(
        self, launch: Launch, streams: Sequence[int], module: str, handles: Sequence[int]
    ) -> None:
        python = (sys.executable, *PYTHON_FLAGS, "-m", module, *map(str, handles))
        program, *arguments = launch.command or python
        if os.path.dirname(program):  # Windows would start from this process's directory
            program = os.path.normpath(os.path.join(launch.directory, program))
        self._process = subprocess.Popen(
            [shutil.which(program) or program, *arguments],
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            cwd=launch.directory,
            env=os.environ | (PYTHON_VARIABLES if module else {}),
            # It must be in the job before it can start anything, and Ctrl-C must not reach it.
            creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW,
            startupinfo=portable.inheriting(handles),
        )
        handle = _call("OpenProcess", _SET_QUOTA_AND_TERMINATE, False, self._process.pid)
        try:
            _call("AssignProcessToJobObject", self._job, handle)
        finally:
            _call("CloseHandle", handle)
        psutil.Process(self._process.pid).resume()

    def _about_job(self, function: str, topic: int, facts: ctypes.Structure, *more: None) -> None:
        with self._lock:
            if not self._closed.is_set():
                _call(function, self._job, topic, ctypes.byref(facts), ctypes.sizeof(facts), *more)

    def _members(self) -> list[psutil.Process]:
        members, found = _Members(), []
        with contextlib.suppress(OSError):  # there are more than the list holds
            self._about_job("QueryInformationJobObject", _PROCESS_ID_LIST, members, None)
        for pid in members.pids[: members.listed]:
            with contextlib.suppress(psutil.Error):
                found.append(psutil.Process(pid))
        return found

    def _limit(self, memory: int) -> None:
        while not self._closed.wait(POLL_SECONDS):
            if holds_more(self._members(), memory):
                self._ending = "memory"
                self.kill()

    def processes(self) -> list[str]:
        return []

    def poll(self) -> Ending | None:
        code = self._process.poll() if self._process else None
        return code if self._ending is None else self._ending

    def abort(self) -> None:
        with contextlib.suppress(OSError):
            self._connection.send_bytes(b"abort")

    def kill(self) -> None:
        with self._lock:
            if not self._closed.is_set():
                _call("TerminateJobObject", self._job, 1)

    def close(self) -> bool:
        members = self._members()
        with self._lock:
            self._closed.set()
            _call("CloseHandle", self._job)
        self._connection.close()
        if self._process:
            self._process.kill()  # in case it never joined the job
            self._process.wait()
        return not psutil.wait_procs(members, _END_SECONDS)[1]
