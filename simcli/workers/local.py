"""Worker processes on this machine.

ProcessPoolExecutor gives up on all its work when one process dies, and cannot say whose work it
was. Here each process has a pipe and a thread of its own, so a death costs one call.
"""

import contextlib
import multiprocessing
import os
import queue
import signal
import sys
import threading
import traceback
import types
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, TypeVar

from simcli.base.errors import RunError
from simcli.base.words import describe_exit
from simcli.workers.pool import WorkerLost, Workers

T = TypeVar("T")

_SPAWN = multiprocessing.get_context("spawn")
# Held to start a process or to reap one: multiprocessing reaps its other children in `start`.
_PROCESSES = threading.Lock()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _work(pipe: Connection, directory: Path) -> None:
    """A worker's whole life."""
    # Ctrl-C is the parent's to act on. Bots would inherit a mask or SIG_IGN, but not a handler.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.chdir(directory)
    with contextlib.suppress(EOFError, OSError):
        while True:
            call = pipe.recv()
            try:
                outcome: tuple[Any, Exception | None] = call(), None
            except Exception as error:
                error.add_note(traceback.format_exc())
                outcome = None, error
            pipe.send(outcome)


def _start(process: BaseProcess) -> None:
    resource_tracker.ensure_running()  # or `start` would, and undo the mask
    # A spawned process first imports its parent's main module, which would run a user's script
    # a second time. Workers need nothing from it, so it is hidden while they start.
    main = sys.modules["__main__"]
    sys.modules["__main__"] = types.ModuleType("__main__")
    # Ctrl-C reaches every process on the terminal, and must not find a worker half started.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        process.start()
    finally:
        sys.modules["__main__"] = main
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class LocalWorkers(Workers):
    """Processes start when there is work for them, in `directory`."""

    chunk_seconds = 0.1

    def __init__(self, count: int, directory: Path = Path()) -> None:
        self._count, self._directory = count, directory
        self._calls: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None]
        self._calls = queue.SimpleQueue()
        self._unfinished: set[Future[Any]] = set()
        self._processes: set[BaseProcess] = set()
        self._threads, self._open = 0, True

    def count(self) -> int:
        return self._count

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        self._unfinished.add(future)
        self._calls.put((future, partial(fn, *args, **kwargs)))
        if self._threads < min(self._count, len(self._unfinished)):
            self._threads += 1
            threading.Thread(target=self._serve, daemon=True).start()
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._open = False
        for _ in range(self._threads):
            self._calls.put(None)
        with _PROCESSES:
            for process in self._processes:
                process.kill()
            for process in self._processes:
                process.join()

    def _serve(self) -> None:
        """Hands calls to one process, and to its successors."""
        worker = None
        while (task := self._calls.get()) and self._open:
            future, call = task
            try:
                worker = worker or self._spawn()
                result, error = self._ask(*worker, call)
            except Exception as failure:
                worker, result, error = None, None, failure
            self._unfinished.discard(future)
            if error:
                future.set_exception(error)
            else:
                future.set_result(result)

    def _spawn(self) -> tuple[BaseProcess, Connection]:
        ours, theirs = _SPAWN.Pipe()
        process = _SPAWN.Process(target=_work, args=(theirs, self._directory))
        with theirs, _PROCESSES:
            if not self._open:
                raise RunError("the workers were shut down")
            _start(process)
            self._processes.add(process)
        return process, ours

    def _ask(self, process: BaseProcess, pipe: Connection, call: Callable[[], Any]) -> Any:
        try:
            pipe.send(call)
            return pipe.recv()
        except (EOFError, OSError):
            with _PROCESSES:
                process.join(1)
                process.kill()
                process.join()
                self._processes.discard(process)
            raise WorkerLost(describe_exit(process.exitcode or 0)) from None
