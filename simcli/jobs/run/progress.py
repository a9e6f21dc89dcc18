"""What a person is told while the games are played: a bar, and whose timeouts hold it up."""

import logging
import sys
import threading
import time
from collections import Counter

from tqdm import tqdm

from simcli.base.words import counted
from simcli.players.notes import Fault
from simcli.settings.config import Config
from simcli.workers.batch import Batch

# Timeouts are named once they are this many, and took this share of the time; then each time that
# they have grown so many times more.
_FEWEST_TIMEOUTS, _LEAST_SHARE, _GROWTH = 3, 0.25, 5

_log = logging.getLogger(__name__)


class _Bar(tqdm):  # type: ignore[type-arg]
    _lock = threading.RLock()  # its own would fix the caller's multiprocessing start method


class Onlooker:
    def __init__(self, config: Config, start: int) -> None:
        self._config, self._began = config, time.monotonic()
        self._lanes, self._timeouts, self._named = config.lanes, Counter[str](), Counter[str]()
        self._bar = _Bar(
            initial=start * len(self._lanes),
            total=config.games * len(self._lanes),
            unit=" games",
            unit_scale=True,
            miniters=0,
            leave=False,
            dynamic_ncols=True,
            disable=config.quiet or not (sys.stderr and sys.stderr.isatty()),
        )

    def see(self, batch: Batch) -> None:
        ahead = sum(len(lead.units) for _, lead in batch.leads)
        self._bar.update(max(0, batch.units.stop * len(self._lanes) + ahead - self._bar.n))
        for lane, fault in batch.noted(Fault):
            if fault.kind == "timeout" and not self._config.max_faults:
                self._count_timeout(self._lanes[lane][fault.side].name)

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
