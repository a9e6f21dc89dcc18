"""The clock that one bot is timed by.

It stands still while the bot waits for a core, where the system tells of that, while battlesim sets
something up inside the bot's process, and while the whole run is stopped, as by Ctrl-Z.
"""

import contextlib
import os
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

_LONGEST_LOOK, _SHORTEST_LOOK = 0.05, 0.002
_LONGEST_GAP = 0.3  # between looks; in a longer one the run itself was stopped
_MOST_EXCUSED = 3.0  # seconds in all, since a bot could claim that its own work is battlesim's


class _Thread(NamedTuple):
    ran: float = 0.0
    waited: float = 0.0  # for a core; a wait is added only once it is over
    runnable: bool = False


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(1024)


def _thread(folder: str) -> _Thread:
    try:
        ran, waited, _ = _read(f"{folder}/schedstat").split()
        state = _read(f"{folder}/stat").rpartition(b") ")[2][:1]
    except (OSError, ValueError):
        return _Thread()
    return _Thread(int(ran) / 1e9, int(waited) / 1e9, state == b"R")


class Clock:
    """Times some processes by sampling them.

    Between two samples it runs as the wall clock does, so it may step back a little.
    """

    def __init__(self, processes: Callable[[], Iterable[str]], finest: float) -> None:
        """`processes` gives their folders in /proc. `finest` is the shortest limit to be judged."""
        self.period = min(_LONGEST_LOOK, max(_SHORTEST_LOOK, finest / 10))
        self.excused: Callable[[], bool] = lambda: False  # asked of the time since it last was
        self._processes, self._threads = processes, dict[str, _Thread]()
        self._charged, self._excused, self._looked = 0.0, 0.0, time.perf_counter()
        self._own_wait = _thread("/proc/thread-self").waited

    def now(self) -> float:
        passed = time.perf_counter() - self._looked
        return self._charged + passed if passed < self.period else self._look()

    def is_past(self, deadline: float) -> bool:
        return self.now() >= deadline and self._look() >= deadline

    def _look(self) -> float:
        before, self._threads = self._threads, {}
        for process in self._processes():
            with contextlib.suppress(OSError), os.scandir(f"{process}/task") as threads:
                self._threads |= {it.path: _thread(it.path) for it in threads}
        own_before, self._own_wait = self._own_wait, _thread("/proc/thread-self").waited
        looked, self._looked = self._looked, time.perf_counter()
        passed = min(self._looked - looked, _LONGEST_GAP)
        pairs = [(now, before.get(folder, _Thread())) for folder, now in self._threads.items()]
        ran = [max(0.0, now.ran - then.ran) for now, then in pairs]
        # A bot that crowds the cores with threads of its own is still charged for their work.
        charge = max([*ran, min(passed, sum(ran))])
        if not any(now.runnable for now, _ in pairs):
            waited = max((now.waited - then.waited for now, then in pairs), default=0.0)
            charge = max(charge, passed - max(0.0, waited) - max(0.0, self._own_wait - own_before))
        if self.excused() and self._excused < _MOST_EXCUSED:
            self._excused += charge
        else:
            self._charged += charge
        return self._charged
