"""A thread for slow work, which the screen awaits."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

Result = TypeVar("Result")


class Background:
    """Runs jobs one at a time, in order.

    A call into the engine cannot be interrupted. ThreadPoolExecutor would make the program wait
    for it at exit, and this does not.
    """

    def __init__(self) -> None:
        self._jobs = queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        future = Future[Result]()
        self._jobs.put((job, future))
        return future

    def close(self) -> None:
        """The thread ends once the jobs so far are done."""
        self._jobs.put(None)

    def _work(self) -> None:
        for job, future in iter(self._jobs.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)
