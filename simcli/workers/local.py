"""Worker processes on this machine.

Each has a pipe and a thread of its own, so a death costs one call; ProcessPoolExecutor would give
up on all its work. They are plain subprocesses: multiprocessing cannot start any inside a Pool,
fixes its caller's start method, and imports the caller's script and from the caller's folder.
"""

import contextlib
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from simcli.base.errors import RunError, reason
from simcli.base.values import describe_exit
from simcli.system.portable import Connection, keep_to_core, start_worker
from simcli.workers.pool import WorkerLost, Workers
from simcli.workers.worker import EarlyResult, send_report

T = TypeVar("T")
Process = subprocess.Popen[bytes]
Listener = Callable[[Any], None]

# -P keeps the current folder, where a bot may be called select.py, off sys.path.
_WORKER = (
    *(sys.executable, "-P", "-c"),
    "import sys; sys.path.append(sys.argv[1]); "
    "from simcli.workers.worker import work; work(int(sys.argv[2]))",
    str(Path(__file__).parents[2]),
)


def usable_cores() -> int:
    """Returns the number of cores that the affinity and any container's quota allow."""
    from loky import cpu_count

    return int(cpu_count())


class LocalWorkers(Workers):
    """Processes start when there is work for them, in `directory`.

    Those `for_bots` keep to a core each once all have work. Others would only get in the way of the
    process that writes their games.
    """

    chunk_seconds = 0.1

    def __init__(self, count: int, directory: Path = Path(), for_bots: bool = False) -> None:
        self._count, self._directory, self._for_bots = count, directory, for_bots
        self._calls: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any], Listener] | None]
        self._calls = queue.SimpleQueue()
        self._unfinished: set[Future[Any]] = set()
        self._processes: set[Process] = set()
        self._lock = threading.Lock()  # held to start a process, or to end them all
        self._threads, self._open = 0, True

    def count(self) -> int:
        return self._count

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._queue(partial(fn, *args, **kwargs), lambda _: None)

    def submit_reporting(
        self, fn: Callable[..., T], argument: object, report: Callable[[T], None]
    ) -> Future[T]:
        return self._queue(partial(fn, argument, send_report), report)

    def _queue(self, call: Callable[[], T], report: Listener) -> Future[T]:
        future: Future[T] = Future()
        self._unfinished.add(future)
        self._calls.put((future, call, report))
        if self._threads < min(self._count, len(self._unfinished)):
            self._threads += 1
            threading.Thread(target=self._serve, args=[self._threads - 1], daemon=True).start()
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._open = False
        for _ in range(self._threads):
            self._calls.put(None)
        with self._lock:
            for process in self._processes:
                process.kill()
            for process in self._processes:
                process.wait()

    def _serve(self, place: int) -> None:
        """Hands calls to one process, and to its successors."""
        worker = settled = None
        while (task := self._calls.get()) and self._open:
            future, call, report = task
            try:
                worker = worker or self._spawn()
                if self._for_bots and worker is not settled and self._threads == self._count:
                    settled = worker
                    self._ask(*worker, partial(keep_to_core, place, self._count), report)
                result, error = self._ask(*worker, call, report)
            except Exception as failure:
                worker, result, error = None, None, failure
            self._unfinished.discard(future)
            if error:
                future.set_exception(error)
            else:
                future.set_result(result)

    def _spawn(self) -> tuple[Process, Connection]:
        with self._lock:
            if not self._open:
                raise RunError("the workers were shut down")
            try:
                process, pipe = start_worker(_WORKER, self._directory)
            except OSError as error:
                raise RunError(f"cannot start a worker: {reason(error)}") from None
            self._processes.add(process)
        return process, pipe

    def _ask(
        self, process: Process, pipe: Connection, call: Callable[[], Any], report: Listener
    ) -> Any:
        try:
            pipe.send(call)
            while isinstance(message := pipe.recv(), EarlyResult):
                report(message.value)
            return message
        except (EOFError, OSError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1)
            process.kill()
            raise WorkerLost(describe_exit(process.wait())) from None
