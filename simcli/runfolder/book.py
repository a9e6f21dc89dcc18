"""What the writer needs to know of a run or of a contest: its records, counts and files."""

import abc
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcli.base.tables import Row
from simcli.runfolder.extents import Lines
from simcli.stats.duels import DuelTally
from simcli.stats.tally import Tally
from simcli.workers.batch import Batch

AnyTally = Tally | DuelTally


class Book(abc.ABC):
    main: str  # the file with a row for each game or duel
    record: np.dtype[Any]  # of a unit

    @abc.abstractmethod
    def empty_tally(self) -> AnyTally: ...

    @abc.abstractmethod
    def forfeit(self, records: NDArray[Any], side: int) -> None:
        """Marks that side's forfeit in blank records, which are [game or duel, side]."""

    @abc.abstractmethod
    def lines(self, batch: Batch) -> Lines:
        """For the files that grow."""

    @abc.abstractmethod
    def summaries(self, tally: Any) -> Iterator[tuple[str, Iterable[Row]]]:
        """The other files. The last tells a reader that the folder is in good order."""
