"""What Ctrl-C and SIGTERM do. They do the same."""

import os
import signal
import sys
import time
from collections.abc import Callable

from simcli.commands import exits

# `timeout` signals a command and then its group, and people press Ctrl-C twice. The second must not
# cut short the summing up, though a later one may.
_BURST_SECONDS = 2
_RETRY_SECONDS = 0.01


def _handle(handler: Callable[..., None]) -> None:
    signal.signal(signal.SIGTERM, handler)
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is in a script's background job
        signal.signal(signal.SIGINT, handler)


def exit_on_interrupt() -> None:
    """For before and after a command, when there is nothing to put away."""
    _handle(lambda *_: os._exit(exits.INTERRUPTED))


class Interrupts:
    """In its `with` block a signal raises KeyboardInterrupt, and a burst of them raises it once."""

    def __enter__(self) -> None:
        self._raised: float | None = None
        self._report, sys.unraisablehook = sys.unraisablehook, self._retry
        _handle(self._interrupt)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        sys.unraisablehook = self._report
        # A library that is interrupted as it loads may raise an error of its own in its place.
        if self._raised is not None and isinstance(error, Exception):
            raise KeyboardInterrupt

    def _interrupt(self, *_: object) -> None:
        if self._raised is None or time.monotonic() > self._raised + _BURST_SECONDS:
            self._raised = time.monotonic()
            raise KeyboardInterrupt

    def _retry(self, lost: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised in a finaliser, and every import runs one."""
        if lost.exc_type is not KeyboardInterrupt:
            self._report(lost)
            return
        self._raised = None
        signal.signal(signal.SIGALRM, self._interrupt)
        signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS)
