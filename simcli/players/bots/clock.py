"""The clock that bots are timed by."""

import threading
import time

# Whoever waits on a bot looks at the clock at least this often.
LOOK_SECONDS = 0.1


class _Clock(threading.local):
    """Leaves out long gaps between looks. In those the run itself was stopped, as by Ctrl-Z."""

    def __init__(self) -> None:
        self._last, self._elapsed = time.monotonic(), 0.0

    def __call__(self) -> float:
        before, self._last = self._last, time.monotonic()
        self._elapsed += min(self._last - before, 3 * LOOK_SECONDS)
        return self._elapsed


now = _Clock()
