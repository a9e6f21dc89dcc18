"""The parent of one child process. It holds the child to its limits, and ends all that it started.

It talks to its client over one connection. It receives a Launch, and sends its own process id or a
SandboxError, and later the child's Ending. The client may send SIGABRT, which is passed on.
Anything else ends the child, and so does the end of the connection, however the client has died.
"""

import contextlib
import os
import resource
import select
import signal
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import Literal, NoReturn

import psutil

from simcli.system import sandbox
from simcli.system.launch import MOST_TASKS, POLL_SECONDS, Launch
from simcli.system.memory import holds_more


def supervise(client: Connection, streams: Sequence[int], others: Sequence[int]) -> bytes:
    """Returns only in a child that has no command, and gives it the payload.

    `streams` become the child's standard streams, and `others` stay open in it.
    """
    try:
        launch: Launch = client.recv()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        client.send(_prepare(launch))
        if child := os.fork():
            for descriptor in (*streams, *others):
                os.close(descriptor)
            _watch(client, child, launch)
        for number, descriptor in enumerate(streams):
            os.dup2(descriptor, number)
            os.close(descriptor)
        if launch.sandbox:
            sandbox.drop_privileges()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash leaves no file
        if launch.cores:
            os.sched_setaffinity(0, launch.cores)
        os.chdir(launch.directory)
        if launch.command:
            for ignored in (signal.SIGPIPE, signal.SIGXFSZ):  # by Python
                signal.signal(ignored, signal.SIG_DFL)
            os.execvp(launch.command[0], list(launch.command))
        client.close()
        return launch.payload
    except BaseException as error:
        try:
            client.send(error)
        finally:
            os._exit(1)


def _prepare(launch: Launch) -> int:
    """Returns the process id by which its client knows the supervisor.

    It leads a process group but no session, since Linux switches more slowly between sessions.
    """
    os.setpgid(0, 0)
    if not launch.sandbox:
        sandbox.adopt_orphans()
        return os.getpid()
    with sandbox.explained():
        pid = int(os.readlink("/proc/self"))
        sandbox.confine(launch.sandbox)
    return pid


def _watch(client: Connection, child: int, launch: Launch) -> NoReturn:
    def reap(options: int) -> bool:
        """Returns whether any child is left."""
        with contextlib.suppress(ChildProcessError):
            while (ended := os.waitpid(-1, options))[0]:
                options = os.WNOHANG
                if ended[0] == child:
                    running.clear()
                    with contextlib.suppress(OSError):
                        client.send(os.waitstatus_to_exitcode(ended[1]))
            return True
        return False

    running, (woken, wake) = [child], os.pipe()
    period = POLL_SECONDS if launch.memory else None
    try:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):  # as by a script's `kill 0`
            signal.signal(number, signal.SIG_IGN)
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        while reap(os.WNOHANG):
            ready = select.select([client.fileno(), woken], [], [], period)[0]
            if woken in ready:
                os.read(woken, 1 << 12)
                if not reap(os.WNOHANG):
                    break
            if client.fileno() in ready:
                if client.recv() != signal.SIGABRT:
                    break
                for pid in running:
                    os.kill(pid, signal.SIGABRT)
            elif launch.memory and (limit := _limit_passed(launch.memory, bool(launch.sandbox))):
                client.send(limit)
                break
    finally:
        try:
            while reap(os.WNOHANG):
                _kill_descendants(bool(launch.sandbox))
                reap(0)
            os.killpg(0, signal.SIGKILL)  # for the systems where orphans are not adopted
        finally:
            os._exit(0)


def _kill_descendants(is_confined: bool) -> None:
    if is_confined and os.getpid() == 1:
        os.kill(-1, signal.SIGKILL)  # the whole sandbox at once, so that no fork slips through
        return
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            process.kill()


def _limit_passed(memory: int, is_confined: bool) -> Literal["memory", "tasks"] | None:
    if not is_confined:
        return "memory" if holds_more(psutil.Process().children(recursive=True), memory) else None
    processes, tasks = [process for process in psutil.process_iter() if process.pid != 1], 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            tasks += process.num_threads()
        if tasks > MOST_TASKS:
            return "tasks"
    detached = sandbox.detached_memory(it.pid for it in processes)
    return "memory" if holds_more(processes, memory - detached) else None
