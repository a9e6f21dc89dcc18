"""Starts child processes as forks of a server, each below a supervisor of its own.

A new interpreter takes longer to start than a quick bot takes to play a series, so the server has
loaded all that its forks need. It never reads a Launch, so no child inherits anything of another.
"""

import atexit
import contextlib
import functools
import gc
import os
import re
import select
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from multiprocessing.connection import Connection, Pipe

import psutil

from simcli.system import sandbox
from simcli.system.launch import (
    PYTHON_FLAGS,
    PYTHON_VARIABLES,
    TEMPORARY,
    Ending,
    Launch,
    Sandbox,
    SandboxError,
)
from simcli.system.portable import cores_for_children
from simcli.system.supervisor import supervise

# The only variables of the environment that a confined process gets.
_SAFE_VARIABLES = re.compile(
    r"PATH|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|PYTHON(PATH|HOME|DONTWRITEBYTECODE)|PYENV_VERSION"
    r"|JAVA_HOME|DOTNET_ROOT|\w+_NUM_THREADS|OPENBLAS_\w+|BATTLESIM_CPU"
)
_PROTECTING = (
    "import contextlib, os, sys; from simcli.system.sandbox import protect_interpreter\n"
    "with contextlib.suppress(OSError): protect_interpreter()  # confining will fail, and say why\n"
    "os.execv(sys.argv[1], sys.argv[1:])"
)
_CONFINED, _PLAIN = b"c", b"p"  # what the server is told of a request
_SELF = "simcli.system.forkserver"
_IDLE_SECONDS, _START_SECONDS, _END_SECONDS = 60.0, 60.0, 5.0


def _fork(client: Connection, is_confined: bool) -> bool:
    """Returns True in the new process. If there can be none, it tells the client why."""
    try:
        with sandbox.explained() if is_confined else contextlib.nullcontext():
            return not (sandbox.fork_isolated() if is_confined else os.fork())
    except (OSError, SandboxError) as error:
        with contextlib.suppress(OSError):
            client.send(error)
        return False


def serve() -> tuple[bytes, list[int]]:
    """Runs the server, whose requests come on standard input, until it is long idle.

    It returns only in a child that has no command, with its payload and its further descriptors.
    """
    requests = socket.socket(fileno=0)
    if os.environ.get("HOME") == TEMPORARY:
        sandbox.warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.freeze()  # or each fork's collector would copy every page
    while select.select([requests], [], [], _IDLE_SECONDS)[0]:
        kind, descriptors, *_ = socket.recv_fds(requests, 1, 8)
        if not descriptors:
            break
        with Connection(os.dup(descriptors[0])) as client:
            if _fork(client, kind == _CONFINED):
                os.dup2(1, requests.detach())
                os.close(descriptors[0])
                others = descriptors[4:]
                return supervise(client, descriptors[1:4], others), others
        for descriptor in descriptors:
            os.close(descriptor)
    os._exit(0)


def _environment(is_confined: bool) -> dict[str, str]:
    if not is_confined:
        return dict(os.environ)
    safe = {name: value for name, value in os.environ.items() if _SAFE_VARIABLES.fullmatch(name)}
    return safe | {"HOME": TEMPORARY, "TMPDIR": TEMPORARY, "PYTHONUSERBASE": site.getuserbase()}


def _surroundings(is_confined: bool) -> tuple[object, ...]:
    """Returns what a new server would take from this process."""
    cores = os.sched_getaffinity(0) if sys.platform == "linux" else None
    paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return os.getpid(), _environment(is_confined), cores, list(map(os.path.abspath, paths))


class _Server:
    def __init__(self, module: str, is_confined: bool) -> None:
        command = [sys.executable, *PYTHON_FLAGS, "-m", module]
        variables = _environment(is_confined)
        if module != _SELF:
            command[:0] = [sys.executable, "-P", "-c", _PROTECTING] if is_confined else []
            variables |= PYTHON_VARIABLES
        self.surroundings = _surroundings(is_confined)
        self.requests, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=variables,
                process_group=0,
            )
        atexit.register(self.close)

    def close(self) -> None:
        atexit.unregister(self.close)
        self.requests.close()
        if self.surroundings[0] == os.getpid():
            self._process.kill()
            self._process.wait()


_servers: dict[tuple[str, bool], _Server] = {}
_starting = threading.Lock()


class Child:
    """A running process, which ends with this one at the latest.

    `descriptors` are its three standard streams and any others. A fork needs a `module`, whose main
    function calls `serve`. Raises SandboxError if it cannot be confined.
    """

    def __init__(self, launch: Launch, descriptors: Sequence[int], module: str = _SELF) -> None:
        self._ending: Ending | None = None
        if launch.sandbox and sys.platform != "linux":
            raise SandboxError("that needs Linux")
        self._is_confined = bool(launch.sandbox)
        key = module, self._is_confined
        with _starting:
            server = _servers.get(key)
            is_current = server and server.surroundings == _surroundings(self._is_confined)
            if not (server and is_current and self._start(server, launch, descriptors)):
                if server:
                    server.close()
                _servers[key] = server = _Server(*key)
                if not self._start(server, launch, descriptors):
                    raise OSError("its process could not load battlesim")

    def _start(self, server: _Server, launch: Launch, descriptors: Sequence[int]) -> bool:
        """Returns False if the server is gone."""
        self._supervisor, theirs = Pipe()
        try:
            with theirs:
                kind = _CONFINED if launch.sandbox else _PLAIN
                socket.send_fds(server.requests, [kind], [theirs.fileno(), *descriptors])
            with contextlib.suppress(ConnectionError):  # the server has already refused
                self._supervisor.send(launch._replace(cores=cores_for_children))
            answer = self._supervisor.recv() if self._supervisor.poll(_START_SECONDS) else None
        except (OSError, EOFError):
            answer = None
        if isinstance(answer, int):
            self.supervisor_pid = answer
            return True
        self._supervisor.close()
        if answer:
            raise answer
        return False

    def processes(self) -> list[str]:
        """Returns the folder in /proc of the child and of all that it started, on Linux."""
        if self._is_confined:  # the sandbox's own /proc spares a search of the whole machine's
            own = f"/proc/{self.supervisor_pid}/root/proc"
            with contextlib.suppress(OSError):
                return [f"{own}/{pid}" for pid in os.listdir(own) if pid.isdigit() and pid != "1"]
        with contextlib.suppress(psutil.Error):
            if psutil.LINUX:
                below = psutil.Process(self.supervisor_pid).children(recursive=True)
                return [f"/proc/{process.pid}" for process in below]
        return []

    def poll(self) -> Ending | None:
        """Returns how it ended. None if it has not, or if it has lost its supervisor."""
        with contextlib.suppress(OSError, EOFError):
            if self._ending is None and self._supervisor.poll():
                self._ending = self._supervisor.recv()
        return self._ending

    def abort(self) -> None:
        """Sends it SIGABRT."""
        with contextlib.suppress(OSError):
            self._supervisor.send(signal.SIGABRT)

    def kill(self) -> None:
        """Ends it and all that it started. Any thread may call this."""
        with contextlib.suppress(OSError):
            self._supervisor.send(signal.SIGKILL)

    def close(self) -> bool:
        """Kills it, and returns whether it is gone. Another user's process is out of reach."""
        self.kill()
        with self._supervisor, contextlib.suppress(OSError, EOFError):
            while self._supervisor.poll(_END_SECONDS):
                ending = self._supervisor.recv()
                self._ending = ending if self._ending is None else self._ending
            return False
        if self._ending is None:  # its supervisor was killed, but the process group remains
            with contextlib.suppress(OSError):
                os.killpg(self.supervisor_pid, signal.SIGKILL)
        return True


@functools.cache
def why_not_confine() -> str | None:
    """Tries a sandbox. Returns None if it works on this system."""
    with tempfile.TemporaryDirectory() as folder, open(os.devnull) as nothing:
        try:
            Child(Launch((), "/", Sandbox(folder, ())), [nothing.fileno()] * 3).close()
        except SandboxError as error:
            return str(error)
    return None


if __name__ == "__main__":
    serve()
