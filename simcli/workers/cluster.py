"""The workers of a Dask cluster. Importing this module needs the `cluster` extra."""

import asyncio
import contextlib
import functools
import importlib
import logging
import pickle
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar

from distributed import Client, KilledWorker
from distributed.comm.core import CommClosedError

from simcli.base import values
from simcli.base.errors import RunError
from simcli.workers.pool import WorkerLost, Workers

T = TypeVar("T")
Versions = Callable[[], Mapping[str, object]]  # a worker plays only if they are the same there

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 30  # for a scheduler that has answered before
_FIRST_WORKER_SECONDS = 5
_NEXT_WORKER_SECONDS = 30  # once all are lost: time enough to be started again
_LOOK_SECONDS = 1
_CLOSE_SECONDS = 0.5


def _gate(versions: Versions) -> Callable[[bytes | None], tuple[str | None, bytes]]:
    """What runs on a worker: it makes a pickled call, or says why the worker must not play.

    Being local, it travels as code. So the scheduler needs no battlesim, and a worker with none,
    or with another version, can say so before it unpickles anything.
    """
    ours, module, name = versions(), versions.__module__, versions.__name__

    def gate(call: bytes | None) -> tuple[str | None, bytes]:
        from distributed import get_worker

        worker = f"the worker at {get_worker().address}" if call else "it"
        try:
            theirs = getattr(importlib.import_module(module), name)()
        except Exception as error:
            return f"{worker} cannot load battlesim {ours['version']}: {error}", b""
        for key, value in ours.items():
            if theirs.get(key) != value:
                return f"{worker} has {key} {theirs.get(key)}, and this battlesim {value}", b""
        return None, pickle.dumps(pickle.loads(call)() if call else None)

    return gate


@contextlib.contextmanager
def _quiet_dask() -> Iterator[None]:
    """It would log a traceback for each trouble that is raised here as an error."""
    logs = list(
        map(logging.getLogger, ("distributed", "distributed.client", "tornado.application"))
    )
    levels = [log.level for log in logs]
    for log in logs:
        log.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for log, level in zip(logs, levels, strict=True):
            log.setLevel(level)


class ClusterWorkers(Workers):
    """Workers may come and go. Dask itself plays a lost worker's chunks again, a few times."""

    chunk_seconds = 0.5

    def __init__(self, address: str, versions: Versions) -> None:
        self._address, self._gate, self._exit = address, _gate(versions), contextlib.ExitStack()
        self._threads, self._looked, self._staffed = 0, 0.0, time.monotonic()
        try:
            self._exit.enter_context(_quiet_dask())
            with self._talking("cannot reach"):
                self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._exit.callback(self._close)
            self._await_workers()
        except BaseException:
            self.shutdown()
            raise

    def count(self) -> int:
        if time.monotonic() - self._looked > _LOOK_SECONDS:
            self._look(_NEXT_WORKER_SECONDS)
        return max(1, self._threads)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        call = pickle.dumps(functools.partial(fn, *args, **kwargs))
        with self._talking("lost"):
            sent = self._client.submit(self._gate, call, pure=False)
            self._client.loop.add_callback(self._relay, sent, future)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._exit.close()

    def _close(self) -> None:
        """The scheduler then drops this client's work."""
        with contextlib.suppress(OSError):
            self._client.close(timeout=_CLOSE_SECONDS)

    @contextlib.contextmanager
    def _talking(self, failed: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Dask has no common class for these
            cause = error.__cause__ or error
            detail = values.printable(str(cause).rpartition(">: ")[2])[:200] or "no answer"
            raise RunError(f"{failed} the Dask scheduler at {self._address} ({detail})") from None

    def _ask(self, question: Callable[..., Any], *arguments: object, **options: object) -> Any:
        """Dask's own calls would wait for ever."""
        with self._talking("lost"):
            return self._client.sync(
                question, *arguments, callback_timeout=_ANSWER_SECONDS, **options
            )

    def _look(self, patience: float) -> None:
        self._threads = sum(self._ask(self._client.nthreads).values())
        self._looked = time.monotonic()
        if self._threads:
            self._staffed = self._looked
        elif self._looked - self._staffed > patience:
            raise RunError(
                f"the Dask scheduler at {self._address} has had no workers for {patience} s; "
                f"start some with `dask worker {self._address}`"
            )

    def _await_workers(self) -> None:
        self._staffed = time.monotonic()
        self._look(_FIRST_WORKER_SECONDS)
        while not self._threads:
            time.sleep(0.1)
            self._look(_FIRST_WORKER_SECONDS)
        answers = self._ask(self._client.run, self._gate, None, on_error="ignore")
        for worker, (refusal, _) in sorted(answers.items()):
            if refusal:
                raise RunError(f"the worker at {worker} cannot play: {refusal}")

    async def _relay(self, sent: Awaitable[tuple[str | None, bytes]], future: Future[Any]) -> None:
        """Dask's own Executor leaves a future pending for ever if its result cannot be fetched."""
        try:
            refusal, result = await sent
            if refusal:
                raise RunError(refusal)
            future.set_result(pickle.loads(result))
        except KilledWorker as error:
            future.set_exception(WorkerLost(f"died at {error.last_worker.address}"))
        except (CancelledError, asyncio.CancelledError, CommClosedError):
            future.set_exception(RunError(f"lost the Dask scheduler at {self._address}"))
        except RunError as error:
            future.set_exception(error)
        except Exception as error:
            future.set_exception(RunError(f"a worker of the cluster failed: {error!r}"))
