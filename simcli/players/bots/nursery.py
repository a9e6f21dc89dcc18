"""Starts Python bots' hosts as forks of one process, which has loaded battlesim and no bot.

A new interpreter takes longer to start than a quick bot takes to play a series. The nursery is told
nothing of any game, so no host inherits anything from another.
"""

import atexit
import contextlib
import gc
import os
import select
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Sequence

# -P keeps the current folder off sys.path; -u loses nothing that was printed before a crash.
HOST = (sys.executable, "-P", "-u", "-m", "simcli.pybot.host")
# With a fixed hash seed, sets of names come in the same order in every process.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}

_MESSAGE = struct.Struct("i")  # asks for a fork into a process group, or for a child's exit code
_RUNNING = 1 << 16
_IDLE_SECONDS = 5.0
_PATIENCE_SECONDS = 60.0


def serve() -> int:
    """The nursery's life, with its requests on standard input. It ends once it is long idle.

    It returns only in a fork, with its three streams in place, and gives its fourth descriptor.
    """
    line, children = socket.socket(fileno=0), set[int]()
    gc.freeze()  # or each fork's collector would copy every page
    while select.select([line], [], [], None if children else _IDLE_SECONDS)[0]:
        request, descriptors, _, _ = socket.recv_fds(line, _MESSAGE.size, 4)
        if not request:
            break
        [number] = _MESSAGE.unpack(request)
        if not descriptors:
            ended, status = os.waitpid(number, os.WNOHANG)
            children.discard(ended)
            reply = os.waitstatus_to_exitcode(status) if ended else _RUNNING
        elif reply := os.fork():
            children.add(reply)
            with contextlib.suppress(OSError):  # whichever of the two comes first does it
                os.setpgid(reply, number)
        else:
            line.detach()
            os.setpgid(0, number)
            for stream, descriptor in enumerate(descriptors[:3]):
                os.dup2(descriptor, stream)
                os.close(descriptor)
            return descriptors[3]
        for descriptor in descriptors:
            os.close(descriptor)
        line.sendall(_MESSAGE.pack(reply))
    os._exit(0)


def _surroundings() -> tuple[object, ...]:
    """What a new process would take from this one."""
    cores = os.sched_getaffinity(0) if sys.platform == "linux" else None
    return os.getpid(), os.stat(".")[1:3], dict(os.environ), cores


class _Nursery:
    def __init__(self) -> None:
        self.surroundings, self._lock = _surroundings(), threading.Lock()
        self._line, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                HOST,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**os.environ, **_ENVIRONMENT},
                process_group=0,
            )
        self._line.settimeout(_PATIENCE_SECONDS)
        atexit.register(self.close)

    def ask(self, number: int, descriptors: Sequence[int] = ()) -> int | None:
        """None if the nursery is gone."""
        with self._lock:
            try:
                socket.send_fds(self._line, [_MESSAGE.pack(number)], descriptors)
                return int(_MESSAGE.unpack(self._line.recv(_MESSAGE.size))[0])
            except (OSError, struct.error):
                self.close()
                return None
            except BaseException:
                self.close()  # the reply would be taken for the next request's
                raise

    def close(self) -> None:
        atexit.unregister(self.close)
        self._line.close()
        self._process.kill()
        self._process.wait()


_nurseries: list[_Nursery] = []  # the present one
_choosing = threading.Lock()


class Fork:
    """A host, with as much of Popen's interface as a bot's process needs."""

    def __init__(self, descriptors: Sequence[int], group: int) -> None:
        self.returncode: int | None = None
        self._killed = False
        with _choosing:
            fits = _nurseries and _nurseries[0].surroundings == _surroundings()
            if not (fits and (pid := _nurseries[0].ask(group, descriptors))):
                if _nurseries and _nurseries[0].surroundings[0] == os.getpid():
                    _nurseries[0].close()
                _nurseries[:] = [_Nursery()]
                if not (pid := _nurseries[0].ask(group, descriptors)):
                    raise OSError("it could not load battlesim")
            self._nursery, self.pid = _nurseries[0], pid

    def poll(self) -> int | None:
        """A host that has lost its nursery plays on, but its exit code cannot be known."""
        if self.returncode is None and (code := self._nursery.ask(self.pid)) != _RUNNING:
            self.returncode = -signal.SIGKILL if code is None and self._killed else code
        return self.returncode

    def wait(self) -> None:
        while self.poll() is None:
            time.sleep(0.001)

    def send_signal(self, sig: int) -> None:
        if self.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, sig)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)
        self._killed = True
