"""A thread for slow work, so that the main thread stays free to draw, or to handle a signal."""

import contextlib
import functools
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# A signal that the system hands to another thread does not wake the main one.
_POLL_SECONDS = 0.1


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

    def call(self, job: Callable[[], Result]) -> Result:
        """Waits for the job in a way that Ctrl-C can end."""
        future = self.submit(job)
        while not future.done():
            wait([future], _POLL_SECONDS)
        return future.result()

    def close(self) -> None:
        """Ends the thread once the jobs so far are done."""
        self._jobs.put(None)

    def _work(self) -> None:
        for job, future in iter(self._jobs.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)


def interruptible(
    call: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Makes a long call into the engine so that Ctrl-C need not wait for it.

    An interrupted call runs on in the background until its budget ends, so its arguments must not
    be used again. It costs a thread: a bot's or a worker's loop calls the engine directly.
    """
    if threading.current_thread() is not threading.main_thread():
        return call(*args, **kwargs)
    with contextlib.closing(Background()) as thread:
        return thread.call(functools.partial(call, *args, **kwargs))
