"""What a schedule needs of its workers, whether they are on this machine or on a cluster."""

import abc
from concurrent.futures import Executor


class WorkerLost(Exception):
    """A future's outcome when its worker died. The message says how. The other workers go on."""


class Workers(Executor, abc.ABC):
    """Shutting down, as on leaving a `with` block, does not wait for the work in progress."""

    chunk_seconds: float  # of play, beside which handing a chunk over costs little

    @abc.abstractmethod
    def count(self) -> int:
        """The chunks that can be in play at once. Raises RunError if no more can be played."""
