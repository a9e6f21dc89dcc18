"""The workers of a Dask cluster. Importing this module needs the `cluster` extra."""

import asyncio
import contextlib
import functools
import inspect
import logging
import pickle
import sys
import threading
import time
import uuid
import warnings
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import CancelledError, Future
from typing import Any, NamedTuple, TypeVar

from distributed import Client, KilledWorker
from distributed.comm.core import CommClosedError
from distributed.versions import VersionMismatchWarning

from simcli.base import values
from simcli.base.errors import RunError
from simcli.workers import gate
from simcli.workers.pool import WorkerLost, Workers

T = TypeVar("T")
Versions = Callable[[], Mapping[str, object]]  # a worker plays only if they are the same there
SetUp = Callable[[], contextlib.ExitStack]  # closing its result undoes it

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 30  # for a scheduler that has answered before
_FIRST_WORKER_SECONDS = 5
_NEXT_WORKER_SECONDS = 30  # once all are lost: time enough to be started again
_LOOK_SECONDS = 1
_CLOSE_SECONDS = 0.5
_SILENT_SECONDS = 10  # without a heartbeat, which comes at least every five
_OVERDUE_SECONDS = 3  # for a call that no worker in good health is making
_UNUSED_SECONDS = 60

_GATE = inspect.getsource(gate)

_log = logging.getLogger(__name__)


def _gated(call: bytes | None, versions: Versions) -> Callable[[], tuple[str | None, bytes]]:
    """It pickles as built-in functions and plain data."""
    python, named = "{}.{}".format(*sys.version_info), (versions.__module__, versions.__name__)
    scope = {"code": _GATE, "arguments": (call, python, named, dict(versions()))}
    return functools.partial(eval, "exec(code, globals()) or gate(*arguments)", scope)


@contextlib.contextmanager
def _quiet_dask() -> Iterator[None]:
    """It would log a traceback for each trouble that is raised here as an error."""
    names = "distributed", "distributed.client", "tornado.application"
    logs = list(map(logging.getLogger, names))
    levels = [log.level for log in logs]
    for log in logs:
        log.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            warnings.filterwarnings("ignore", "Sending large graph")  # the bots' files
            yield
    finally:
        for log, level in zip(logs, levels, strict=True):
            log.setLevel(level)


class _Unprepared:
    """The result of a call that reached a worker before the run's set-up did."""


_prepared: dict[str, contextlib.ExitStack] = {}  # in a worker: each run's set-up, by its token
_calls = Counter[str]()  # in play, by token
_last_used: dict[str, float] = {}
_preparing = threading.Lock()


def _prepared_call(token: str, set_up: SetUp | None, call: bytes) -> object:
    """Runs on a worker. A new run's set-up first removes those that are long out of use."""
    with _preparing:
        if token not in _prepared:
            if not set_up:
                return _Unprepared()
            for old, when in list(_last_used.items()):
                if not _calls[old] and time.monotonic() - when > _UNUSED_SECONDS:
                    del _last_used[old]
                    _prepared.pop(old).close()
            _prepared[token] = set_up()
        _calls[token] += 1
    try:
        return pickle.loads(call)()
    finally:
        with _preparing:
            _calls[token] -= 1
            _last_used[token] = time.monotonic()


class _Sent(NamedTuple):
    call: bytes
    key: str
    when: float


class ClusterWorkers(Workers):
    """Workers may come and go. Dask itself plays a lost worker's chunks again, a few times.

    It waits minutes for one that has only fallen silent, so those chunks are sent again from here.
    """

    chunk_seconds = 0.5

    def __init__(self, address: str, versions: Versions, set_up: SetUp | None = None) -> None:
        """Each worker calls `set_up` before its first call. It is sent only to those that ask."""
        self._set_up, self._token = set_up, str(uuid.uuid4())
        self._address, self._versions, self._exit = address, versions, contextlib.ExitStack()
        self._heard: dict[str, tuple[float, float]] = {}  # by worker: its last heartbeat, and when
        self._silent: set[str] = set()
        self._sent: dict[Future[Any], _Sent] = {}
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
        self._sent = {it: sent for it, sent in list(self._sent.items()) if not it.done()}
        self._send(pickle.dumps(functools.partial(fn, *args, **kwargs)), future)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._exit.close()

    def _send(self, call: bytes, future: Future[Any], set_up: SetUp | None = None) -> None:
        prepared = pickle.dumps(functools.partial(_prepared_call, self._token, set_up, call))
        healthy = {"workers": list(self._heard.keys() - self._silent), "allow_other_workers": True}
        with self._talking("lost"):
            gated = _gated(prepared if self._set_up else call, self._versions)
            where = healthy if self._silent else {}
            sent = self._client.submit(gated, key=f"battlesim-{uuid.uuid4()}", **where)
            self._client.loop.add_callback(self._relay, sent, call, future)
        self._sent[future] = _Sent(call, sent.key, time.monotonic())

    def _send_overdue(self) -> None:
        processing = self._ask(self._client.scheduler.processing)
        safe = {key for at, keys in processing.items() if at not in self._silent for key in keys}
        for future, (call, key, when) in list(self._sent.items()):
            if not future.done() and key not in safe and self._looked - when > _OVERDUE_SECONDS:
                self._send(call, future)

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
        workers = self._ask(self._client.scheduler.identity, n_workers=-1)["workers"]
        self._looked = now = time.monotonic()
        heard, self._heard = self._heard, {}
        for at, worker in workers.items():
            is_new = at not in heard or worker["last_seen"] > heard[at][0]
            self._heard[at] = (worker["last_seen"], now) if is_new else heard[at]
        silent = {at for at, (_, when) in self._heard.items() if now - when > _SILENT_SECONDS}
        for address in sorted(silent - self._silent):
            _log.warning("the worker at %s has fallen silent; others play its games", address)
        self._silent = silent
        self._threads = sum(workers[at]["nthreads"] for at in workers.keys() - silent)
        if self._threads:
            self._staffed = now
            if silent:
                self._send_overdue()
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
        answers, trial = {}, _gated(None, self._versions)
        # Each call is gated too, so a worker that does not answer here need not be waited for.
        with self._talking("lost"), contextlib.suppress(TimeoutError):
            answers = self._client.sync(
                self._client.run, trial, on_error="ignore", callback_timeout=_FIRST_WORKER_SECONDS
            )
        for worker, (refusal, _) in sorted(answers.items()):
            if refusal:
                raise RunError(f"the worker at {worker} cannot play: {refusal}")

    async def _relay(
        self, sent: Awaitable[tuple[str | None, bytes]], call: bytes, future: Future[Any]
    ) -> None:
        """Dask's own Executor leaves a future pending for ever if its result cannot be fetched."""
        failure: Exception | None = None
        try:
            refusal, result = await sent
            failure = RunError(refusal) if refusal else None
            outcome = None if refusal else pickle.loads(result)
            if isinstance(outcome, _Unprepared):
                return self._send(call, future, self._set_up)
        except KilledWorker as error:
            failure = WorkerLost(f"died at {error.last_worker.address}")
        except (CancelledError, asyncio.CancelledError, CommClosedError):
            failure = RunError(f"lost the Dask scheduler at {self._address}")
        except Exception as error:
            failure = RunError(f"a worker of the cluster failed: {error!r}")
        if future.done():  # it was sent twice
            return
        if failure:
            future.set_exception(failure)
        else:
            future.set_result(outcome)
