"""Worker processes on this machine, behind the standard Executor interface."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import types
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Worker(SpawnProcess):
    def start(self) -> None:
        # A spawned process first imports its parent's main module, which would run a user's script
        # a second time. Workers need nothing from it, so it is hidden while they start.
        main = sys.modules["__main__"]
        sys.modules["__main__"] = types.ModuleType("__main__")
        # Ctrl-C reaches every process on the terminal. Workers inherit this mask and never see it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            super().start()
        finally:
            sys.modules["__main__"] = main
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Context(SpawnContext):
    """Keeps hold of its processes: an executor has no public way to stop work in progress."""

    def __init__(self) -> None:
        self.workers: list[_Worker] = []

    def Process(self, *args: Any, **kwargs: Any) -> _Worker:  # type: ignore[override]
        self.workers.append(_Worker(*args, **kwargs))
        return self.workers[-1]


def _exit_with_parent() -> None:
    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def local_workers(count: int) -> Iterator[Executor]:
    """Leaving the block ends the workers at once, even in the middle of a chunk."""
    context = _Context()
    executor = ProcessPoolExecutor(count, context, initializer=_exit_with_parent)
    try:
        yield executor
    finally:
        for worker in context.workers:
            if worker.pid is not None:
                worker.kill()
        executor.shutdown(cancel_futures=True)
