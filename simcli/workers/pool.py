"""What a schedule needs of its workers, whether they are on this machine or on a cluster."""

import abc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from typing import TypeVar

T = TypeVar("T")

KILLS_WORKERS = "it keeps killing workers"

_TRIES = 4  # when a call's worker dies, which need not be its doing
_LOOK_SECONDS = 0.5


class WorkerLost(Exception):
    """A future's outcome when its worker died. The message says how. The other workers go on."""


class Workers(Executor, abc.ABC):
    """Shutting down, as on leaving a `with` block, does not wait for the work in progress."""

    chunk_seconds: float  # of play, beside which handing a chunk over costs little

    @abc.abstractmethod
    def count(self) -> int:
        """The chunks that can be in play at once. Raises RunError if no more can be played."""

    def submit_reporting(
        self, fn: Callable[..., T], argument: object, report: Callable[[T], None]
    ) -> Future[T]:
        """Calls `fn(argument)`. Workers that can pass on early results give `fn` a second argument,
        a function whose calls come to `report` on another thread."""
        return self.submit(fn, argument)

    def answers(self, calls: Sequence[Callable[[], T]], deadly: T) -> Iterator[T]:
        """Makes the calls side by side, and gives their results in order.

        `deadly` stands for that of a call whose worker dies each time.
        """

        def answer(call: Callable[[], T], future: Future[T], tries: int) -> T:
            while wait([future], _LOOK_SECONDS).not_done:
                self.count()  # raises if no answer can come
            try:
                return future.result()
            except WorkerLost:
                return answer(call, self.submit(call), tries - 1) if tries > 1 else deadly

        futures = [(call, self.submit(call)) for call in calls]
        return (answer(call, future, _TRIES) for call, future in futures)
