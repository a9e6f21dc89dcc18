"""What a schedule needs of its workers, whether they are on this machine or on a cluster."""

import abc
import os
from concurrent.futures import Executor


class WorkerLost(Exception):
    """A future's outcome when its worker died. The message says how. The other workers go on."""


class Workers(Executor, abc.ABC):
    """Shutting down, as on leaving a `with` block, does not wait for the work in progress."""

    chunk_seconds: float  # of play, beside which handing a chunk over costs little

    @abc.abstractmethod
    def count(self) -> int:
        """The chunks that can be in play at once. Raises RunError if no more can be played."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
