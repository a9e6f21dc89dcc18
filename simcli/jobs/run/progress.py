"""Shows progress while the games are played: a bar, and whose timeouts hold it up."""

import logging
import sys
import threading
import time
from collections import Counter
from collections.abc import Mapping

from simcli.base.values import counted
from simcli.players.notes import Fault
from simcli.settings.config import BaseConfig
from simcli.store.checkpoint import Progress
from simcli.workers.records import Records


class Bar:
    """The progress bar. Its library is slow to load, so that waits until it is shown."""

    def __init__(self, config: BaseConfig, total: int, done: int = 0) -> None:
        self.done, self._shown = done, None
        if config.quiet or not (sys.stderr and sys.stderr.isatty()):
            return
        from tqdm import tqdm

        class Shown(tqdm):  # type: ignore[type-arg]
            _lock = threading.RLock()  # its own would fix the caller's multiprocessing start method

        self._shown = Shown(
            initial=done,
            total=total,
            unit=f" {config.game_noun}s",
            unit_scale=True,
            miniters=0,
            leave=False,
            dynamic_ncols=True,
        )

    def update(self, more: int) -> None:
        self.done += more
        if self._shown is not None:
            self._shown.update(more)

    def clear(self) -> None:
        if self._shown is not None:
            self._shown.clear()

    def close(self) -> None:
        if self._shown is not None:
            self._shown.close()


# Timeouts are named once they are this many, and took this share of the time; then each time that
# they have grown so many times more.
_FEWEST_TIMEOUTS, _LEAST_SHARE, _GROWTH = 3, 0.25, 5

_log = logging.getLogger(__name__)


class ProgressDisplay:
    def __init__(self, config: BaseConfig, start: Progress, taken: Mapping[int, int]) -> None:
        """`taken` has the units that are taken over, by lane."""
        self._config, self._began = config, time.monotonic()
        self._timeouts, self._named = Counter[str](), Counter[str]()
        self._round, done = len(config.lanes) * config.unit_size, start.tally.units
        self._total = config.units * self._round
        ahead = sum(len(range(max(done, r.units.start), r.units.stop)) for _, r in start.leads)
        ahead += sum(max(0, units - done) for units in taken.values())
        reached = done * self._round + ahead * config.unit_size
        self._bar = Bar(config, self._total, min(reached, self._total))

    def see(self, lane: int, records: Records) -> None:
        games = len(records.units) * self._config.unit_size
        self._bar.update(min(games, self._total - self._bar.done))
        for note in () if self._config.max_faults else records.notes:
            if isinstance(note, Fault) and note.kind == "timeout":
                self._count_timeout(self._config.lanes[lane][note.side].name)

    def reach(self, units: int) -> None:
        """Forfeits are not played, and so are not seen."""
        self._bar.update(max(0, units * self._round - self._bar.done))

    def close(self) -> None:
        self._bar.close()

    def _count_timeout(self, name: str) -> None:
        self._timeouts[name] = count = self._timeouts[name] + 1
        lost = count * self._config.limits.finest
        due = count >= max(_FEWEST_TIMEOUTS, _GROWTH * self._named[name])
        if due and lost >= _LEAST_SHARE * (time.monotonic() - self._began):
            self._named[name] = count
            self._bar.clear()
            _log.warning(
                "%s has had %s, which took at least %.3g s; with --max-faults N, which --resume "
                "takes too, a bot forfeits the rest after N faults",
                *(name, counted(count, "timeout"), lost),
            )
